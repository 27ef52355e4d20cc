import operator
import threading
from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Annotated, TypedDict

from langgraph.graph import START, StateGraph
from langgraph.types import Send

from helpers.exercises import expect

from ..graph_errors import hint_for_string_end


def check_in_batches(in_batches: Callable) -> None:
    """Every page is sent once, in batches of the right size."""

    def run(pages: list[str], size: int) -> list:
        return [(send.node, send.arg) for send in in_batches({"pages": pages}, size)]

    def judge(pages: str, size: int, batches: list, hint: str) -> None:
        expected = [("read", {"pages": [*batch]}) for batch in batches]
        expect(f"pages {[*pages]}, size {size}", partial(run, [*pages], size), expected, hint)

    judge(
        pages="abcd",
        size=2,
        batches=["ab", "cd"],
        hint='Each input is {"pages": a slice}, and slices do not overlap.',
    )
    judge(pages="abcde", size=3, batches=["abc", "de"], hint="The last batch may be shorter.")
    judge(pages="", size=3, batches=[], hint="With no pages, return an empty list.")


class Cellar(TypedDict):
    counts: Annotated[list, operator.add]


@hint_for_string_end
def check_second_opinion(second_opinion: Callable) -> None:
    """It asks both in parallel, and works as a node of a larger graph."""

    def run(first: Callable, second: Callable, texts: list[str]) -> list:
        pages = [SimpleNamespace(number=n, text=text) for n, text in enumerate(texts, start=1)]
        parent = StateGraph(Cellar).add_node("read", second_opinion(first, second))
        parent.add_conditional_edges(START, lambda _: [Send("read", {"page": p}) for p in pages])
        return sorted(map(tuple, parent.compile().invoke({"counts": []})["counts"]))

    given = "the functions int and len, and pages that say '1' and '7'"
    hint = "Report a number only if both agree. Give each branch a key of its own."
    expect(given, partial(run, int, len, ["1", "7"]), [(1, 1), (2, None)], hint)
    together = _waits_for_another_call()
    given = "a page that says '0', and two functions that each wait until the other has started"
    hint = "Give START an edge to each. If both return 0, report 0."
    expect(given, partial(run, together, together, ["0"]), [(1, 0)], hint)


def _waits_for_another_call() -> Callable:
    both = threading.Barrier(2, timeout=2)

    def count(text: str) -> int:
        both.wait()
        return int(text)

    return count


@hint_for_string_end
def check_tolerant_stocktaker(tolerant_stocktaker: Callable) -> None:
    """It reads in parallel, and reports what it could not read."""

    def run(count: Callable, pages: list[str]) -> dict:
        state = tolerant_stocktaker(count).invoke({"pages": pages})
        return {key: state.get(key) for key in ("total", "unread")}

    def judge(pages: list[str], total: int, unread: list[int], hint: str) -> None:
        expected = {"total": total, "unread": unread}
        expect(f"count=int, pages {pages}", partial(run, int, pages), expected, hint)

    judge(pages=["3", "4"], total=7, unread=[], hint="End with both `total` and `unread`.")
    judge(
        pages=["?", "3", "0", "?"],
        total=3,
        unread=[1, 4],
        hint="Number pages from 1. A page that says 0 was read.",
    )
    judge(
        pages=["?"] * 11,
        total=0,
        unread=[*range(1, 12)],
        hint="List the numbers in order, even if no page is read.",
    )
    judge(
        pages=[],
        total=0,
        unread=[],
        hint="With no Send, nothing leads to the last node. Return its name instead.",
    )

    def second_total() -> int:
        graph = tolerant_stocktaker(int)
        return [graph.invoke({"pages": ["3"]})["total"] for _ in range(2)][1]

    given = "pages ['3'], twice on the same graph: the second total"
    expect(given, second_total, 3, "Keep the results in the state, where each run has its own.")

    def with_a_bug() -> str:
        try:
            return f"returned {run(abs, ['3'])}"
        except TypeError:
            return "raised TypeError"

    given = "a `count` that raises TypeError"
    expect(given, with_a_bug, "raised TypeError", "Catch only ValueError.")

    given = "two pages, and a `count` that waits until both are being read"
    attempt = partial(run, _waits_for_another_call(), ["1", "2"])
    expect(
        given, attempt, {"total": 3, "unread": []}, "Use Send, so that pages are read in parallel."
    )
