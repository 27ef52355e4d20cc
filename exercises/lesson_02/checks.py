from collections.abc import Callable
from functools import partial
from typing import Any, TypedDict

from langgraph.graph import END, START, MessagesState, StateGraph

from helpers.exercises import expect

from ..scripted import ScriptedModel


class Kettle(TypedDict):
    degrees: int


class Silver(TypedDict):
    pieces: list[str]
    polished: int


def check_visited(visited: Callable) -> None:
    """The path is read from the stream, including its loops."""
    builder = StateGraph(Kettle)
    builder.add_node("heat", lambda state: {"degrees": state["degrees"] + 40})
    builder.add_node("pour", lambda state: None)
    builder.add_edge(START, "heat")
    builder.add_conditional_edges("heat", lambda s: "heat" if s["degrees"] < 100 else "pour")
    builder.add_edge("pour", END)

    def judge(degrees: int, path: list, hint: str) -> None:
        expect(
            f"a graph that heats water from {degrees} degrees, 40 at a time, and then pours it",
            partial(visited, builder.compile(), {"degrees": degrees}),
            path,
            hint,
        )

    judge(
        degrees=70,
        path=["heat", "pour"],
        hint='With "updates" and version="v2", part["data"] has node names.',
    )
    judge(
        degrees=0,
        path=["heat", "heat", "heat", "pour"],
        hint="A node that runs three times appears three times.",
    )


def check_polish(polish: Callable) -> None:
    """Progress goes to the stream, and the result goes to the state."""
    builder = StateGraph(Silver)
    builder.add_node("polish", lambda state: polish(state))
    builder.add_edge(START, "polish")
    graph: Any = builder.compile()

    def streamed(pieces: list[str], mode: str) -> list:
        return list(graph.stream({"pieces": pieces}, stream_mode=mode))

    for pieces in (["fork", "ladle", "fork"], ["teapot"], []):
        expect(
            f'pieces={pieces}, streamed in "custom" mode',
            partial(streamed, pieces, "custom"),
            [{"done": done + 1, "of": len(pieces)} for done in range(len(pieces))],
            "Call the writer from get_stream_writer() once for each piece, counting from 1.",
        )
        expect(
            f'pieces={pieces}, streamed in "updates" mode',
            partial(streamed, pieces, "updates"),
            [{"polish": {"polished": len(pieces)}}],
            "What the writer gets never reaches the state. Return the update as well.",
        )


def check_spoken(spoken: Callable) -> None:
    """Only the chosen node's text comes out, piece by piece. The model was a scripted one."""

    def start(node: str) -> tuple[Any, list[str]]:
        model = ScriptedModel(replies=["He is late.", "Do come in.\n"])
        finished: list[str] = []
        builder = StateGraph(MessagesState)
        builder.add_node("think", lambda state: {"messages": [model.invoke("Think.")]})
        builder.add_node("greet", lambda state: {"messages": [model.invoke("Speak.")]})
        builder.add_node("bow", lambda state: finished.append("bow"))
        for source, target in [(START, "think"), ("think", "greet"), ("greet", "bow")]:
            builder.add_edge(source, target)
        return spoken(builder.compile(), {"messages": []}, node), finished

    def heard(node: str) -> list:
        return list(start(node)[0])

    def finished_before_first_piece() -> bool:
        pieces, finished = start("think")
        next(iter(pieces))
        return bool(finished)

    scene = "a graph whose scripted nodes `think` and `greet` say 'He is late.' and 'Do come in.'"
    hint = 'Compare metadata["langgraph_node"] with `node`; yield each token\'s text unless empty.'
    expect(
        f"node='greet', in {scene}", partial(heard, "greet"), ["Do", " come", " in.", "\n"], hint
    )
    expect(f"node='think', in {scene}", partial(heard, "think"), ["He", " is", " late."], hint)
    expect(
        "had the graph already finished when the first piece came out?",
        finished_before_first_piece,
        False,
        "Yield each piece as it comes. If you collect them first, the reader waits for them all.",
    )
