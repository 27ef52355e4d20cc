import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from types import SimpleNamespace
from typing import Any, TypedDict

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt
from langgraph_sdk import Auth

from helpers.exercises import expect

from ..graph_errors import hint_for_string_end


class Order(TypedDict):
    product: str


def check_own_namespace(own_namespace: Callable) -> None:
    """Each user reaches only their own part of the store."""

    def run(user: str, namespace: tuple | None) -> Any:
        ctx = SimpleNamespace(user=SimpleNamespace(identity=user))
        try:
            with ThreadPoolExecutor(1) as pool:  # A notebook's own event loop is running already.
                result = pool.submit(asyncio.run, own_namespace(ctx, {"namespace": namespace}))
                return "allowed" if result.result() in (None, True) else result.result()
        except Auth.exceptions.HTTPException as error:
            return error.status_code

    for user, namespace, expected, hint in [
        ("alice", ("alice", "facts"), "allowed", "Return None if the first part is the user."),
        ("bob", ("bob",), "allowed", "The user is ctx.user.identity."),
        ("bob", ("alice", "facts"), 403, "Raise Auth.exceptions.HTTPException(403)."),
        ("bob", ("alice", "bob"), 403, "Only the first part counts."),
        ("al", ("alice",), 403, "Compare the whole name."),
        ("bob", (), 403, "An empty namespace would search everyone's."),
        ("bob", None, 403, "The namespace may be None."),
    ]:
        given = f"the user {user!r} and the namespace {namespace}"
        expect(given, partial(run, user, namespace), expected, hint)


def check_handle_event(handle_event: Callable) -> None:
    """However often an event comes, its work is done once."""

    def run(events: list[str], trouble: str) -> list[str]:
        steps: list[str] = []

        def note(state: Order) -> None:
            steps.append(f"note {state['product']}")

        def order(state: Order) -> None:
            steps.append(f"order {state['product']}")
            if trouble == "pauses":
                interrupt("Order it?")
            if trouble == "crashes once" and len(steps) == 2:
                raise ConnectionError

        builder = StateGraph(Order).add_sequence([note, order]).add_edge(START, "note")
        graph = builder.compile(InMemorySaver())
        for event_id in events:
            with suppress(ConnectionError):
                handle_event(graph, event_id, {"product": "tea"})
        return steps

    once = ["note tea", "order tea"]
    for events, trouble, expected, hint in [
        (["1", "2"], "works", once * 2, "Start each new event on a thread with the event's id."),
        (["1", "1"], "works", once, "A thread that has values and no next node is finished."),
        (["1", "1", "1"], "crashes once", [*once, once[1]], "Resume with None as the input."),
        (["1", "1"], "pauses", once, "Leave a thread alone if it has interrupts."),
    ]:
        given = f"the events {events}, and a graph of two nodes whose second {trouble}"
        expect(given, partial(run, events, trouble), expected, hint)


@hint_for_string_end
def check_build_version_2(build_version_2: Callable) -> None:
    """New orders work, and so do the ones that version 1 left waiting."""

    def ask(state: Order) -> None:
        interrupt("Order it?")

    def run(given: dict, answer: str) -> dict:
        saver, thread = InMemorySaver(), {"configurable": {"thread_id": "1"}}
        old: Any = StateGraph(Order).add_node(ask).add_edge(START, "ask").compile(saver)
        new = build_version_2(saver)
        first = old if "product" in given else new
        asked = [each.value for each in first.invoke(given, thread)["__interrupt__"]]
        paused = first.get_state(thread).next
        ordered = new.invoke(Command(resume=answer), thread).get("ordered")
        return {"paused": (*paused, *asked), "ordered": ordered, "next": new.get_state(thread).next}

    two = ["tea", "honey"]
    cases: list[tuple[dict, str, list[str], str]] = [
        ({"products": two}, "yes", two, "A new run pauses once, in the node `confirm`."),
        ({"products": two}, "later", [], 'Only "yes" orders.'),
        ({"products": []}, "yes", [], "An empty list is not a missing key."),
        ({"product": "tea"}, "yes", ["tea"], "Keep a node called `ask`, and the key `product`."),
        ({"product": "tea"}, "no", [], "An old thread can be refused too."),
    ]
    for given, answer, ordered, hint in cases:
        version, node = (1, "ask") if "product" in given else (2, "confirm")
        expected = {"paused": (node, "Order it?"), "ordered": ordered, "next": ()}
        described = f"{given}, started on version {version} and resumed on yours with {answer!r}"
        expect(described, partial(run, given, answer), expected, hint)
