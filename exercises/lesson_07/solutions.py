# %% 07.build_bill
# The keys of one `assign` are computed in parallel and cannot see each other, so `total` needs a
# second `assign`. The fallback wraps only the step that can fail.
from langchain_core.runnables import Runnable, RunnablePassthrough


def build_bill(live_price: Runnable, list_price: Runnable) -> Runnable:
    price = live_price.with_fallbacks([list_price])
    priced = RunnablePassthrough.assign(price=price)
    return priced.assign(total=lambda order: order["price"] * order["guests"])


# %% 07.sentences
# The generator keeps only the unfinished sentence. Try `(describe | sentences).stream(...)`.
# Real text would need more care: this splits "Mr. Fox" in two.
from collections.abc import Iterator


def sentences(pieces: Iterator[str]) -> Iterator[str]:
    unfinished = ""
    for piece in pieces:
        unfinished += piece
        while "." in unfinished:
            sentence, _, unfinished = unfinished.partition(".")
            yield sentence.strip() + "."
    if unfinished.strip():
        yield unfinished.strip()


# %% 07.build_editor
# A chain returns a string, and a node must return an update. `RunnableParallel` puts the string
# under a key, and a second branch can count the attempts. The chains do the work, and the graph
# adds only what they cannot do: it decides, and it loops.
from typing import TypedDict

from langchain_core.runnables import Runnable, RunnableParallel
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph


class Draft(TypedDict):
    dish: str
    text: str
    attempts: int


def build_editor(describe: Runnable, shorten: Runnable, limit: int) -> CompiledStateGraph:
    def route(draft: Draft) -> str:
        return "shorten" if len(draft["text"]) > limit and draft["attempts"] < 2 else END

    builder = StateGraph(Draft)
    builder.add_node("write", RunnableParallel(text=describe, attempts=lambda draft: 0))
    builder.add_node(
        "shorten", RunnableParallel(text=shorten, attempts=lambda draft: draft["attempts"] + 1)
    )
    builder.add_edge(START, "write")
    builder.add_conditional_edges("write", route)
    builder.add_conditional_edges("shorten", route)
    return builder.compile()
