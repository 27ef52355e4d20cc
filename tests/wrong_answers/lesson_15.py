from .mistake import Mistake

WRONG_ANSWERS = {
    "15.remember": [
        Mistake(right=' and topic == "allergy"', wrong="", hint="Only allergies"),
        Mistake(right="facts if fact in facts else ", wrong="", hint="there already"),
        Mistake(right="if fact in facts", wrong='if fact in "".join(facts)', hint="whole lines"),
        Mistake(right="if earlier and", wrong="if", hint="`get` returns None"),
    ],
    "15.forget_guest": [
        Mistake(right="while items :=", wrong="if items :=", hint="ten items"),
        Mistake(
            right='search(("guests", name))',
            wrong='search(("guests",))',
            hint="this guest's items only",
        ),
        Mistake(
            right='while items := store.search(("guests", name))',
            wrong='if items := store.search(("guests", name), limit=1000)',
            hint="No limit",
        ),
        Mistake(
            right='(("guests", name))', wrong='(("guests", name), offset=deleted)', hint="no offset"
        ),
        Mistake(right="deleted += len", wrong="deleted = len", hint="total number"),
    ],
    "15.briefing": [
        Mistake(right="limit=k + 1", wrong="limit=k", hint="search for k + 1"),
        Mistake(right=", limit=k + 1", wrong="", hint="ten items by default"),
        Mistake(right="[:k]", wrong="", hint="at most k"),
        Mistake(right="query=question, ", wrong="", hint="query=question"),
        Mistake(right=' if item.key != "allergy"', wrong="", hint="find the allergy too"),
        Mistake(
            right='store.get(("guests", name), "allergy")',
            wrong='next((i for i in store.search(("guests", name)) if i.key == "allergy"), None)',
            hint="by its key",
        ),
        Mistake(right=" if allergy else others", wrong="", hint="no allergy"),
    ],
}

EQUIVALENT = {
    "15.forget_guest": {"reverse items": "All of them are deleted."},
    "15.briefing": {"1 -> 2": "The extra result is cut off."},
}
