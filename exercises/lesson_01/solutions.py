# %% 01.next_step
# A router reads the state and names a node; it changes nothing. That makes it a plain function,
# which you can test on a dict without building a graph.
def next_step(state: dict) -> str:
    short = state["needed"] - state["eggs"]
    if short <= 0:
        return "cook"
    return "borrow" if short <= 2 else "shop"


# %% 01.add_quantities
# Copy, then add. A reducer that changed `old` in place would also change states that LangGraph has
# already returned. To use it, declare the key as `Annotated[dict, add_quantities]`.
def add_quantities(old: dict[str, int], new: dict[str, int]) -> dict[str, int]:
    merged = dict(old)
    for item, quantity in new.items():
        merged[item] = merged.get(item, 0) + quantity
    return merged


# %% 01.build_doorman
# With `operator.add` as its reducer, `turns` starts at 0 and the node returns only what to add,
# which is 1. The checkpointer saves every key of the state, so it saves the count too. Without a
# reducer, returning `state.get("turns", 0) + 1` also works.
import operator
from typing import Annotated

from langchain_core.language_models import BaseChatModel
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.graph.state import CompiledStateGraph


class Visit(MessagesState):
    turns: Annotated[int, operator.add]


def build_doorman(model: BaseChatModel) -> CompiledStateGraph:
    def answer(state: Visit) -> dict:
        return {"messages": [model.invoke(state["messages"])], "turns": 1}

    builder = StateGraph(Visit)
    builder.add_node(answer)
    builder.add_edge(START, "answer")
    builder.add_edge("answer", END)
    return builder.compile(checkpointer=InMemorySaver())
