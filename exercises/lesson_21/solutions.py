# %% 21.in_order
# `in` consumes an iterator up to the first match, so each search starts where the last one ended.
def in_order(required: list[str], ran: list[str]) -> bool:
    remaining = iter(ran)
    return all(name in remaining for name in required)


# %% 21.wilson
# A score of 20 out of 20 gives 84% to 100%. To claim 99%, you need nearly four hundred cases
# without a mistake.
from math import sqrt


def wilson(right: int, n: int) -> tuple[float, float]:
    p, z = right / n, 1.96
    centre = p + z**2 / (2 * n)
    reach = z * sqrt(p * (1 - p) / n + z**2 / (4 * n**2))
    scale = 1 + z**2 / n
    return (centre - reach) / scale, (centre + reach) / scale


# %% 21.test_route
# Each part of the rule gets a case, and so does each position: the order first, the order last, and
# an order in an earlier message. Judging tests by the bugs that they catch is called mutation
# testing.
from collections.abc import Callable

from langchain_core.messages import AIMessage
from langgraph.graph import END


def test_route(route: Callable) -> None:
    def asks_for(*names: str) -> AIMessage:
        return AIMessage("", tool_calls=[{"name": n, "args": {}, "id": n} for n in names])

    assert route({"messages": [asks_for()]}) == END
    assert route({"messages": [asks_for("count")]}) == "tools"
    assert route({"messages": [asks_for("order", "count")]}) == "approve"
    assert route({"messages": [asks_for("count", "order")]}) == "approve"
    assert route({"messages": [asks_for("order"), asks_for()]}) == END
