from collections.abc import Callable
from functools import partial
from math import cos, sin
from typing import Any

from langgraph.store.memory import InMemoryStore

from helpers.exercises import expect


def check_remember(remember: Callable) -> None:
    """A new allergy is added to the old ones, and other facts are replaced."""

    def run(calls: list[tuple[str, str, str]]) -> dict:
        store = InMemoryStore()
        for call in calls:
            remember(store, *call)
        return {item.key: item.value for item in store.search(("guests", "ann"))}

    nuts, eggs, peanuts = (("ann", "allergy", food) for food in ("nuts", "eggs", "peanuts"))
    tea, gin = ("ann", "drink", "tea"), ("ann", "drink", "gin")
    for calls, facts, hint in [
        (
            [nuts],
            {"allergy": "nuts"},
            'Put {"fact": fact} in ("guests", name), with the topic as its key. '
            "For a new key, `get` returns None.",
        ),
        ([nuts, eggs], {"allergy": "nuts\neggs"}, "Read the old text, and add a line at its end."),
        ([nuts, nuts], {"allergy": "nuts"}, "Do not add a fact that is there already."),
        (
            [nuts, eggs, nuts],
            {"allergy": "nuts\neggs"},
            "If any line has the fact, keep all as they are.",
        ),
        (
            [peanuts, eggs, nuts],
            {"allergy": "peanuts\neggs\nnuts"},
            'Compare whole lines: "nuts" is in the string "peanuts", but it is a new fact.',
        ),
        ([tea, gin], {"drink": "gin"}, "Only allergies are added. Other facts are replaced."),
        ([nuts, tea], {"allergy": "nuts", "drink": "tea"}, "Each topic has its own key."),
        ([nuts, ("bob", "allergy", "eggs")], {"allergy": "nuts"}, "Each guest has a namespace."),
    ]:
        expected = {topic: {"fact": fact} for topic, fact in facts.items()}
        expect(f"{calls}, and then a look at ann's notes", partial(run, calls), expected, hint)


def check_forget_guest(forget_guest: Callable) -> None:
    """Everything about one guest is deleted, and nothing about another."""

    def run(namespace: tuple[str, ...], notes: int, part: str) -> int:
        store = InMemoryStore()
        store.put(("guests", "anna"), "0", {"fact": "Keep me."})
        for number in range(notes):
            store.put(namespace, str(number), {"fact": "Forget me."})
        returned = forget_guest(store, "ann")
        return returned if part == "returned" else len(store.search(("guests", part), limit=2000))

    ann = ("guests", "ann")
    again = "Search again until nothing is left. Use no offset: deleted items leave the results."
    for namespace, notes, hint in [
        (ann, 2, "Search the guest's namespace, and delete each item."),
        (ann, 0, "A guest may have no notes."),
        ((*ann, "trips"), 1, "Delete each item from its own namespace."),
        (ann, 25, f"`search` returns ten items by default. {again}"),
        (ann, 1001, f"No limit is always large enough. {again}"),
    ]:
        given = f"{notes} note(s) in {namespace}, one about anna, and the name 'ann'"
        for question, part, expected, advice in [
            ("how many of ann's are left?", "ann", 0, hint),
            ("how many of anna's are left?", "anna", 1, "Delete this guest's items only."),
            ("what is returned?", "returned", notes, "Return the total number that you deleted."),
        ]:
            expect(f"{given}: {question}", partial(run, namespace, notes, part), expected, advice)


def _embed(texts: list[str]) -> list[list[float]]:
    """Two texts are close if the numbers that they start with are close."""
    angles = [int(text.split()[0]) / 20 for text in texts]
    return [[cos(angle), sin(angle)] for angle in angles]


def check_briefing(briefing: Callable) -> None:
    """The allergy always comes first, and only once, followed by the k closest other facts."""
    index: Any = {"embed": _embed, "dims": 2, "fields": ["fact"]}
    store = InMemoryStore(index=index)
    pets = {"cats": "1 cat", "dogs": "4 dogs", "hens": "9 hens"}
    notes = {
        "ann": {**pets, "allergy": "20 nuts"},
        "bob": {"fish": "2 fish", "mice": "8 mice"},
        "cy": {**{f"trip {n}": f"{n} days" for n in range(1, 16)}, "allergy": "20 nuts"},
        "di": {},
    }
    for name, facts in notes.items():
        for key, fact in facts.items():
            store.put(("guests", name), key, {"fact": fact})

    def judge(name: str, question: str, k: int, others: list[str], too_few: str = "") -> None:
        result = partial(briefing, store, name, question, k)
        given = f"the notes {notes[name]}, the question {question!r} and k={k}"
        given += " (in this store, texts are close if their numbers are close)"
        allergy = [fact for key, fact in notes[name].items() if key == "allergy"]
        expected = allergy + others
        expect(
            f"{given}: does the list start with the allergy, if there is one?",
            lambda: result()[: len(allergy)] == allergy,
            True,
            'Get the allergy by its key, since a search may miss it, and use its .value["fact"]. '
            "If the guest has no allergy, `get` returns None.",
        )
        got = result()
        if got.count("20 nuts") > 1:
            hint = "The search can find the allergy too. Leave it out of the search's results."
        elif len(got) > len(expected):
            hint = "After the allergy, keep at most k facts, and only from this guest's namespace."
        elif len(got) < len(expected):
            hint = too_few or "After the allergy, return k other facts, or all if there are fewer."
        else:
            hint = "Search with query=question, and keep the facts in the order of the results."
        expect(given, result, expected, hint)

    judge("ann", "3 pets?", 2, ["4 dogs", "1 cat"])
    one_more = "The allergy may be one of the results, so search for k + 1 and then leave it out."
    judge("ann", "19 snacks?", 1, ["9 hens"], too_few=one_more)
    judge("bob", "9 pets?", 1, ["8 mice"])
    judge("bob", "1 pet?", 5, ["2 fish", "8 mice"])
    judge("di", "1 pet?", 2, [])
    judge("cy", "0 days?", 1, ["1 days"])
    past_ten = "`search` returns ten items by default. Give it a limit that is large enough for k."
    judge("cy", "16 days?", 12, [f"{n} days" for n in range(15, 3, -1)], too_few=past_ten)
