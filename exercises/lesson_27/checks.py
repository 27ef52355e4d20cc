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

    def judge(user: str, namespace: tuple | None, expected: str | int, hint: str) -> None:
        given = f"the user {user!r} and the namespace {namespace}"
        expect(given, partial(run, user, namespace), expected, hint)

    judge(
        user="alice",
        namespace=("alice", "facts"),
        expected="allowed",
        hint="Return None if the first part is the user.",
    )
    judge(user="bob", namespace=("bob",), expected="allowed", hint="The user is ctx.user.identity.")
    judge(
        user="bob",
        namespace=("alice", "facts"),
        expected=403,
        hint="Raise Auth.exceptions.HTTPException(403).",
    )
    judge(user="bob", namespace=("alice", "bob"), expected=403, hint="Only the first part counts.")
    judge(user="al", namespace=("alice",), expected=403, hint="Compare the whole name.")
    judge(
        user="bob", namespace=(), expected=403, hint="An empty namespace would search everyone's."
    )
    judge(user="bob", namespace=None, expected=403, hint="The namespace may be None.")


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

    def judge(events: list[str], trouble: str, steps: list[str], hint: str) -> None:
        given = f"the events {events}, and a graph of two nodes whose second {trouble}"
        expect(given, partial(run, events, trouble), steps, hint)

    once = ["note tea", "order tea"]
    judge(
        events=["1", "2"],
        trouble="works",
        steps=once * 2,
        hint="Start each new event on a thread with the event's id.",
    )
    judge(
        events=["1", "1"],
        trouble="works",
        steps=once,
        hint="A thread that has values and no next node is finished.",
    )
    judge(
        events=["1", "1", "1"],
        trouble="crashes once",
        steps=[*once, "order tea"],
        hint="Resume with None as the input.",
    )
    judge(
        events=["1", "1"],
        trouble="pauses",
        steps=once,
        hint="Leave a thread alone if it has interrupts.",
    )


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
        asked = [each.value for each in first.invoke(given, thread, version="v2").interrupts]
        paused = first.get_state(thread).next
        ordered = new.invoke(Command(resume=answer), thread).get("ordered")
        return {"paused": (*paused, *asked), "ordered": ordered, "next": new.get_state(thread).next}

    def judge(given: dict, answer: str, ordered: list[str], hint: str) -> None:
        version, node = (1, "ask") if "product" in given else (2, "confirm")
        expected = {"paused": (node, "Order it?"), "ordered": ordered, "next": ()}
        described = f"{given}, started on version {version} and resumed on yours with {answer!r}"
        expect(described, partial(run, given, answer), expected, hint)

    two = ["tea", "honey"]
    judge(
        given={"products": two},
        answer="yes",
        ordered=two,
        hint="A new run pauses once, in the node `confirm`.",
    )
    judge(given={"products": two}, answer="later", ordered=[], hint='Only "yes" orders.')
    judge(
        given={"products": []}, answer="yes", ordered=[], hint="An empty list is not a missing key."
    )
    judge(
        given={"product": "tea"},
        answer="yes",
        ordered=["tea"],
        hint="Keep a node called `ask`, and the key `product`.",
    )
    judge(
        given={"product": "tea"}, answer="no", ordered=[], hint="An old thread can be refused too."
    )
