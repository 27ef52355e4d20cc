WRONG_ANSWERS = {
    "15.remember": [
        (' and topic == "allergy"', "", "Only allergies"),
        ("facts if fact in facts else ", "", "there already"),
        ("if fact in facts", 'if fact in "".join(facts)', "whole lines"),
        ("if earlier and", "if", "`get` returns None"),
    ],
    "15.forget_guest": [
        ("while items :=", "if items :=", "ten items"),
        ('search(("guests", name))', 'search(("guests",))', "this guest's items only"),
        (
            'while items := store.search(("guests", name))',
            'if items := store.search(("guests", name), limit=1000)',
            "No limit",
        ),
        ('(("guests", name))', '(("guests", name), offset=deleted)', "no offset"),
        ("deleted += len", "deleted = len", "total number"),
    ],
    "15.briefing": [
        ("limit=k + 1", "limit=k", "search for k + 1"),
        (", limit=k + 1", "", "ten items by default"),
        ("[:k]", "", "at most k"),
        ("query=question, ", "", "query=question"),
        (' if item.key != "allergy"', "", "find the allergy too"),
        (
            'store.get(("guests", name), "allergy")',
            'next((i for i in store.search(("guests", name)) if i.key == "allergy"), None)',
            "by its key",
        ),
        (" if allergy else others", "", "no allergy"),
    ],
}

EQUIVALENT = {
    "15.forget_guest": {"reverse items": "All of them are deleted."},
    "15.briefing": {"1 -> 2": "The extra result is cut off."},
}
