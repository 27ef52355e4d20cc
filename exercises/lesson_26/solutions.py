# %% 26.tokens_by_node
# Every span inside a node carries the node's name, however deep it is, so there is no need to
# climb the tree.
import json


def tokens_by_node(spans: list) -> dict[str, int]:
    totals: dict[str, int] = {}
    for span in spans:
        about = span.attributes
        if about["openinference.span.kind"] == "LLM":
            node = json.loads(about["metadata"])["langgraph_node"]
            read = about.get("llm.token_count.prompt", 0)
            totals[node] = totals.get(node, 0) + read + about.get("llm.token_count.completion", 0)
    return totals


# %% 26.origins
# This also finds an error that a caller caught, which no log of the run's result would show. Spans
# are told apart by id, since one step may run many times under the same name.
def origins(spans: list) -> list[str]:
    failed = sorted((span for span in spans if not span.status.is_ok), key=lambda s: s.start_time)
    passed_through = {span.parent.span_id for span in failed if span.parent}
    return [span.name for span in failed if span.context.span_id not in passed_through]


# %% 26.build_checkout
# A runnable that is invoked inside a node becomes a child of the node's span, with its input and
# its output. Do this for any step whose result you may one day need to see.
from collections.abc import Callable
from typing import Any, TypedDict

from langchain_core.runnables import chain
from langgraph.graph import START, StateGraph


class Basket(TypedDict):
    order: list[str]
    total: float


def build_checkout(find: Callable, price: Callable) -> Any:
    find_step: Any = chain(find).with_config(run_name="find")
    price_step: Any = chain(price).with_config(run_name="price")

    def add_up(state: Basket) -> dict:
        names = [find_step.invoke(word) for word in state["order"]]
        return {"total": sum(price_step.invoke(name) for name in names if name)}

    return StateGraph(Basket).add_node(add_up).add_edge(START, "add_up").compile()
