# %% 14.in_batches
# The input of a Send can be anything. Slicing past the end of a list is safe, so the short last
# batch needs no special case.
from langgraph.types import Send


def in_batches(state: dict, size: int) -> list:
    pages = state["pages"]
    return [Send("read", {"pages": pages[n : n + size]}) for n in range(0, len(pages), size)]


# %% 14.second_opinion
# Each branch writes a key of its own, so no reducer is needed. The parent's state has neither key,
# so a hundred copies of this graph can run in parallel without a conflict.
from collections.abc import Callable
from typing import Any, TypedDict

from langgraph.graph import START, StateGraph


class Opinions(TypedDict):
    page: Any
    one: int
    other: int
    counts: list


def second_opinion(first: Callable, second: Callable) -> Any:
    def compare(state: Opinions) -> dict:
        agreed = state["one"] if state["one"] == state["other"] else None
        return {"counts": [(state["page"].number, agreed)]}

    builder = StateGraph(Opinions).add_node(compare)
    builder.add_node("first", lambda state: {"one": first(state["page"].text)})
    builder.add_node("second", lambda state: {"other": second(state["page"].text)})
    builder.add_edge(START, "first").add_edge(START, "second")
    return builder.add_edge(["first", "second"], "compare").compile()


# %% 14.tolerant_stocktaker
# A failure becomes a result, with its page number. If we silently counted it as 0, the total would
# look right and be wrong. With no pages there is no Send, so the edge goes directly to `add_up`.
import operator
from collections.abc import Callable
from typing import Annotated, Any, TypedDict

from langgraph.graph import START, StateGraph
from langgraph.types import Send


class Stocktaking(TypedDict):
    pages: list[str]
    results: Annotated[list, operator.add]
    total: int
    unread: list[int]


def tolerant_stocktaker(count: Callable) -> Any:
    def hand_out(state: Stocktaking) -> list[Send] | str:
        return [Send("read", page) for page in enumerate(state["pages"], start=1)] or "add_up"

    def read(state: Any) -> dict:
        number, text = state
        try:
            return {"results": [(number, count(text))]}
        except ValueError:
            return {"results": [(number, None)]}

    def add_up(state: Stocktaking) -> dict:
        unread = sorted(number for number, bottles in state["results"] if bottles is None)
        return {"total": sum(bottles or 0 for _, bottles in state["results"]), "unread": unread}

    builder = StateGraph(Stocktaking).add_node(read).add_node(add_up).add_edge("read", "add_up")
    return builder.add_conditional_edges(START, hand_out, ["read", "add_up"]).compile()
