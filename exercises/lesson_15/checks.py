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

    def judge(calls: list, facts: dict, hint: str) -> None:
        expected = {topic: {"fact": fact} for topic, fact in facts.items()}
        expect(f"{calls}, and then a look at ann's notes", partial(run, calls), expected, hint)

    judge(
        calls=[nuts],
        facts={"allergy": "nuts"},
        hint='Put {"fact": fact} in ("guests", name), with the topic as its key. '
        "For a new key, `get` returns None.",
    )
    judge(
        calls=[nuts, eggs],
        facts={"allergy": "nuts\neggs"},
        hint="Read the old text, and add a line at its end.",
    )
    judge(
        calls=[nuts, nuts],
        facts={"allergy": "nuts"},
        hint="Do not add a fact that is there already.",
    )
    judge(
        calls=[nuts, eggs, nuts],
        facts={"allergy": "nuts\neggs"},
        hint="If any line has the fact, keep all as they are.",
    )
    judge(
        calls=[peanuts, eggs, nuts],
        facts={"allergy": "peanuts\neggs\nnuts"},
        hint='Compare whole lines: "nuts" is in the string "peanuts", but it is a new fact.',
    )
    judge(
        calls=[tea, gin],
        facts={"drink": "gin"},
        hint="Only allergies are added. Other facts are replaced.",
    )
    judge(
        calls=[nuts, tea],
        facts={"allergy": "nuts", "drink": "tea"},
        hint="Each topic has its own key.",
    )
    judge(
        calls=[nuts, ("bob", "allergy", "eggs")],
        facts={"allergy": "nuts"},
        hint="Each guest has a namespace.",
    )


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

    def judge(namespace: tuple, notes: int, hint: str) -> None:
        given = f"{notes} note(s) in {namespace}, one about anna, and the name 'ann'"
        count = partial(run, namespace, notes)
        expect(f"{given}: how many of ann's are left?", partial(count, "ann"), 0, hint)
        hint = "Delete this guest's items only."
        expect(f"{given}: how many of anna's are left?", partial(count, "anna"), 1, hint)
        hint = "Return the total number that you deleted."
        expect(f"{given}: what is returned?", partial(count, "returned"), notes, hint)

    judge(namespace=ann, notes=2, hint="Search the guest's namespace, and delete each item.")
    judge(namespace=ann, notes=0, hint="A guest may have no notes.")
    judge(namespace=(*ann, "trips"), notes=1, hint="Delete each item from its own namespace.")
    judge(namespace=ann, notes=25, hint=f"`search` returns ten items by default. {again}")
    judge(namespace=ann, notes=1001, hint=f"No limit is always large enough. {again}")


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

    judge(name="ann", question="3 pets?", k=2, others=["4 dogs", "1 cat"])
    one_more = "The allergy may be one of the results, so search for k + 1 and then leave it out."
    judge(name="ann", question="19 snacks?", k=1, others=["9 hens"], too_few=one_more)
    judge(name="bob", question="9 pets?", k=1, others=["8 mice"])
    judge(name="bob", question="1 pet?", k=5, others=["2 fish", "8 mice"])
    judge(name="di", question="1 pet?", k=2, others=[])
    judge(name="cy", question="0 days?", k=1, others=["1 days"])
    past_ten = "`search` returns ten items by default. Give it a limit that is large enough for k."
    judge(
        name="cy",
        question="16 days?",
        k=12,
        others=[f"{n} days" for n in range(15, 3, -1)],
        too_few=past_ten,
    )
