# %% 02.visited
# Each "updates" part is a dict from a node's name to what it returned, so iterating over it gives
# the name. This is the quickest way to see which way a conditional edge went.
from langgraph.graph.state import CompiledStateGraph


def visited(graph: CompiledStateGraph, inputs: dict) -> list[str]:
    parts = graph.stream(inputs, stream_mode="updates", version="v2")
    return [node for part in parts if part["type"] == "updates" for node in part["data"]]


# %% 02.polish
# The node sends results to two places. The writer is for whoever is watching now, and the return
# value is for the nodes that come later. Under `invoke` the writer does nothing, so the node works
# there too.
from langgraph.config import get_stream_writer


def polish(state: dict) -> dict:
    write = get_stream_writer()
    total = len(state["pieces"])
    for done in range(1, total + 1):
        write({"done": done, "of": total})
    return {"polished": total}


# %% 02.spoken
# A generator passes each piece on before it asks for the next, so the graph is still running while
# the reader reads. The empty pieces carry only facts about the reply, such as why it stopped.
from collections.abc import Iterator

from langgraph.graph.state import CompiledStateGraph


def spoken(graph: CompiledStateGraph, inputs: dict, node: str) -> Iterator[str]:
    for part in graph.stream(inputs, stream_mode="messages", version="v2"):
        if part["type"] == "messages":
            token, metadata = part["data"]
            if metadata["langgraph_node"] == node and token.text:
                yield token.text
