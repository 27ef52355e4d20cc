from collections.abc import Callable, Iterator
from functools import partial
from itertools import zip_longest
from typing import Any

from langchain_core.runnables import RunnableLambda

from helpers.exercises import expect

from ..graph_errors import hint_for, hint_for_string_end


def check_build_bill(build_bill: Callable) -> None:
    """It keeps the order's keys, asks for the price once, and falls back to the list price."""
    asked, looked_up = [], []

    def live_price(order: dict) -> int:
        asked.append(order["dish"])
        if order["dish"] == "truffles":
            raise ConnectionError("No answer.")
        if order["dish"] == "oysters":
            raise KeyError("oysters")
        return 7

    def list_price(order: dict) -> int:
        looked_up.append(order["dish"])
        return 40

    bill: Any = build_bill(RunnableLambda(live_price), RunnableLambda(list_price))

    def judge(order: dict, price: int, hint: str) -> None:
        expect(
            f"{order}; the live price is 7 for soup, or else raises; the list price is 40",
            partial(lambda order: bill.invoke(order), order),
            {**order, "price": price, "total": price * order["guests"]},
            hint,
        )

    judge(
        order={"dish": "soup", "guests": 3},
        price=7,
        hint="Use assign twice: the total needs the price.",
    )
    judge(
        order={"dish": "truffles", "guests": 2},
        price=40,
        hint="Give live_price a fallback, with_fallbacks.",
    )
    judge(
        order={"dish": "oysters", "guests": 5}, price=40, hint="Fall back after any kind of error."
    )
    expect(
        "the dishes that live_price was asked about",
        asked.copy,
        ["soup", "truffles", "oysters"],
        "Ask once, and calculate the total from the `price` key.",
    )
    expect(
        "the dishes that list_price was asked about",
        looked_up.copy,
        ["truffles", "oysters"],
        "Use list_price only if live_price raises.",
    )


def check_sentences(sentences: Callable) -> None:
    """Each sentence comes out whole, and as early as it can."""

    def judge(pieces: list, wanted: list, hint: str) -> None:
        expect(repr(pieces), partial(lambda p: list(sentences(iter(p))), pieces), wanted, hint)

    judge(
        pieces=["Soup", " is", " hot."],
        wanted=["Soup is hot."],
        hint='Keep the "." and yield nothing empty.',
    )
    judge(
        pieces=["Hot", ". Eat", " it."],
        wanted=["Hot.", "Eat it."],
        hint='Keep what follows the ".".',
    )
    judge(
        pieces=["A. B. C."],
        wanted=["A.", "B.", "C."],
        hint="One piece may finish several sentences.",
    )
    judge(
        pieces=["Hot.", " Enjoy"],
        wanted=["Hot.", "Enjoy"],
        hint="Yield the remainder after the last piece.",
    )
    judge(
        pieces=["Hot.", " "],
        wanted=["Hot."],
        hint="A remainder of nothing but spaces is not a sentence.",
    )

    def pieces_read_for_one_sentence() -> int:
        read = []

        def source() -> Iterator[str]:
            for piece in ["Hot", ".", " Eat", "."]:
                read.append(piece)
                yield piece

        next(iter(sentences(source())))
        return len(read)

    expect(
        "how many of ['Hot', '.', ' Eat', '.'] were read before the first sentence came out?",
        pieces_read_for_one_sentence,
        2,
        "Yield inside the loop. Joining all the pieces first stops the stream.",
    )


@hint_for_string_end
@hint_for("InvalidUpdateError", "A chain returns a string, but a node must return a dict.")
def check_build_editor(build_editor: Callable) -> None:
    """It shortens only a text that is too long, and at most twice. The chains were fakes."""
    calls: list[str] = []

    def describe(order: dict) -> str:
        calls.append("describe")
        return f"{order['dish']} with fresh bread"

    def shorten(order: dict) -> str:
        calls.append("shorten")
        return order["text"].rpartition(" ")[0]

    def build(limit: int) -> Any:
        calls.clear()
        return build_editor(RunnableLambda(describe), RunnableLambda(shorten), limit)

    def run(limit: int) -> tuple[str, list[str]]:
        return build(limit).invoke({"dish": "Soup"}, {"recursion_limit": 25})["text"], calls.copy()

    def has_a_step_for_each_call() -> bool:
        return len([*build(5).stream({"dish": "Soup"}, stream_mode="updates")]) >= len(calls)

    def two_at_once() -> list[str]:
        graph = build(5)
        runs = [graph.stream({"dish": dish}, stream_mode="values") for dish in ("Soup", "Stew")]
        latest = {}
        for states in zip_longest(*runs):  # The runs take turns, one step each.
            latest.update({run: state for run, state in enumerate(states) if state})
        return [state["text"] for state in latest.values()]

    scene = "`describe` gives 'Soup with fresh bread', and `shorten` removes the last word"
    counting = "Stop after two attempts. Declare a counter in the state, and update it in a node."

    def judge(limit: int, text: str, attempts: int, hint: str) -> None:
        expect(
            f"limit={limit}; {scene}: (the final text, the calls)",
            partial(run, limit),
            (text, ["describe", *["shorten"] * attempts]),
            hint,
        )

    judge(
        limit=80,
        text="Soup with fresh bread",
        attempts=0,
        hint="Compile the graph. Give `describe` a dict.",
    )
    judge(
        limit=21,
        text="Soup with fresh bread",
        attempts=0,
        hint="A text of exactly `limit` characters fits.",
    )
    judge(
        limit=20,
        text="Soup with fresh",
        attempts=1,
        hint="Give `shorten` a dict, and then measure the text it returns.",
    )
    judge(
        limit=15,
        text="Soup with fresh",
        attempts=1,
        hint="A text of exactly `limit` characters fits.",
    )
    judge(
        limit=10,
        text="Soup with",
        attempts=2,
        hint="Give `shorten` the latest text, and let it try twice.",
    )
    judge(limit=5, text="Soup with", attempts=2, hint=counting)
    wordy = RunnableLambda[dict, str](lambda order: order["text"] + "!")
    expect(
        "limit=5, and a `shorten` that only adds '!': the final text",
        lambda: build_editor(RunnableLambda(describe), wordy, 5).invoke({"dish": "Soup"})["text"],
        "Soup with fresh bread!!",
        "Keep the latest text, whatever its length.",
    )
    expect(
        "limit=5: is each call to a chain a step of the graph?",
        has_a_step_for_each_call,
        True,
        "Build a StateGraph, and make the loop with a conditional edge, not with `for` or `while`.",
    )
    expect(
        "limit=5, and one graph that works on 'Soup' and 'Stew' at once: the final texts",
        two_at_once,
        ["Soup with", "Stew with"],
        "Keep the counter in the state. A variable outside it is shared by every run.",
    )
