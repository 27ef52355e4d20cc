# %% 27.own_namespace
# An empty namespace is a search of the whole store, so it is refused too. Compare the whole first
# part: "al" must not be able to read what belongs to "alice".
from typing import Any

from langgraph_sdk import Auth


async def own_namespace(ctx: Any, value: Any) -> None:
    namespace = value["namespace"]
    if not namespace or namespace[0] != ctx.user.identity:
        raise Auth.exceptions.HTTPException(403)


# %% 27.handle_event
# The event's id is the thread's id, so the checkpointer is the record of which events we have seen.
# A paused thread also has a next node, so look for interrupts first.
from typing import Any


def handle_event(graph: Any, event_id: str, data: dict) -> None:
    thread = {"configurable": {"thread_id": event_id}}
    state = graph.get_state(thread)
    if not state.values:
        graph.invoke(data, thread)
    elif state.next and not state.interrupts:
        graph.invoke(None, thread)


# %% 27.build_version_2
# The old node's name and the old key both stay for as long as a thread may be paused on them. New
# runs never reach `ask`. When no paused thread is left, a later version can remove both.
from typing import Any, TypedDict

from langgraph.graph import START, StateGraph
from langgraph.types import interrupt


class Basket(TypedDict):
    product: str  # Only in threads from version 1.
    products: list[str]
    ordered: list[str]


def build_version_2(checkpointer: Any) -> Any:
    def confirm(state: Basket) -> dict:
        products = state["products"] if "products" in state else [state["product"]]
        return {"ordered": products if interrupt("Order it?") == "yes" else []}

    builder = StateGraph(Basket).add_node(confirm).add_node("ask", confirm)
    return builder.add_edge(START, "confirm").compile(checkpointer)
