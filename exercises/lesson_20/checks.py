import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypedDict

import httpx
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph

from helpers.exercises import expect

from ..concurrency import finish
from ..graph_errors import hint_for_string_end


@hint_for_string_end
def check_sturdy(sturdy: Callable) -> None:
    """It retries what it should, and always ends with a price. The failures were simulated."""
    items: list = []

    def run(failures: Any) -> dict:
        async def enquire(state: Any) -> dict:
            failure = [*failures, 200][len(items)]
            items.append(state.get("item"))
            if failure == "no reply":
                await asyncio.sleep(3)
                return {"price": "too late"}
            if failure == "no connection":
                raise ConnectionError
            request = httpx.Request("GET", "https://butcher.example")
            httpx.Response(failure, request=request).raise_for_status()
            return {"price": "58"}

        items.clear()
        state = finish(sturdy(enquire, 0.5).ainvoke({"item": "goose"}))
        return {"price": state.get("price"), "attempts": len(items)}

    def judge(failures: list, price: str, attempts: int, hint: str) -> None:
        expected = {"price": price, "attempts": attempts}
        expect(f"seconds=0.5 and the failures {failures}", partial(run, failures), expected, hint)

    def other_first_waits() -> list[float]:
        async def enquire(state: Any) -> None: ...

        policies = [
            p for node in sturdy(enquire, 0.5).nodes.values() for p in node.retry_policy or ()
        ]
        return [policy.initial_interval for policy in policies if policy.initial_interval != 0.01]

    judge([], "58", 1, "Give the node an edge from START.")
    given = "the input {'item': 'goose'}: the items that `enquire` was asked about"
    expect(given, items.copy, ["goose"], "Use Enquiry, which has both keys, as the graph's state.")
    # Read from the policy, because a clock would also measure jitter and the machine's speed.
    given = "your retry policy's first wait, if it is not 0.01"
    expect(given, other_first_waits, [], "Give the RetryPolicy initial_interval=0.01.")
    judge([429, 429], "58", 3, "The default policy does not retry a 429. Pass retry_on.")
    judge([429, 429, 429], "unknown", 3, "After three attempts, an error_handler sets the price.")
    judge([401], "unknown", 1, "Another attempt cannot fix a wrong key.")
    for failure in (503, "no connection"):
        judge(
            [failure], "unknown", 1, "Try again after a timeout or a 429, and after nothing else."
        )
    judge(["no reply"], "58", 2, "Set the node's timeout, and retry a NodeTimeoutError.")


class Errand(TypedDict):
    item: str


def check_start_or_resume(start_or_resume: Callable) -> None:
    """It starts, resumes or does nothing, as the thread requires."""

    def run(before: str) -> dict:
        ran: list[str] = []
        failing = before == "that failed in order"

        def choose(state: Errand) -> dict:
            ran.append("choose")
            return {"item": f"large {state['item']}"}

        def order(state: Errand) -> None:
            ran.append("order")
            if failing:
                raise ConnectionError

        builder = StateGraph(Errand).add_sequence([choose, order]).add_edge(START, "choose")
        graph: Any = builder.compile(checkpointer=InMemorySaver())
        config = {"configurable": {"thread_id": "1"}}
        if before != "that is new":
            with suppress(ConnectionError):
                graph.invoke({"item": "goose"}, config)
        failing = False
        ran.clear()
        return {"returned": start_or_resume(graph, {"item": "goose"}, config), "ran": ran}

    for before, ran, hint in [
        ("that is new", ["choose", "order"], "A new thread needs the inputs."),
        ("that failed in order", ["order"], "Resume by passing None."),
        ("that has finished", [], "A finished thread has no `next` either. Look at its values."),
    ]:
        expected = {"returned": {"item": "large goose"}, "ran": ran}
        expect(f"choose -> order, on a thread {before}", partial(run, before), expected, hint)


def check_idempotent(idempotent: Callable) -> None:
    """Each key places one order, even after failures and restarts."""

    def run(calls: list[str]) -> list:
        book: dict = {}
        placed: list[str] = []
        seen: list = []

        def place(item: str) -> int | None:
            if fails:
                raise ConnectionError
            placed.append(item)
            return None if item == "salt" else len(placed)

        once = idempotent(place, book)
        for call in calls:
            if call == "restart":
                once = idempotent(place, book)
                continue
            key, item, *fails = call.split()
            try:
                seen.append(once(key, item))
            except (ConnectionError, ValueError) as error:
                seen.append(type(error).__name__)
        return [seen, placed]

    one, two = ["goose"], ["goose", "goose"]
    for calls, expected, hint in [
        (["a goose", "a goose"], [[1, 1], one], "For a known key, return the first result."),
        (["a goose", "b goose"], [[1, 2], two], "A new key is a new order, even of the same item."),
        (["a goose fails", "a goose"], [["ConnectionError", 1], one], "Record only a success."),
        (["a goose", "a ham"], [[1, "ValueError"], one], "Keep the item too, and compare it."),
        (["a goose", "restart", "a goose"], [[1, 1], one], "Keep everything in `book`."),
        (["a goose", "restart", "a ham"], [[1, "ValueError"], one], "Keep the item in `book` too."),
        (
            ["a goose", "b goose", "a goose"],
            [[1, 2, 1], two],
            "Remember every key, not only the last.",
        ),
        (
            ["a ham fails", "a goose"],
            [["ConnectionError", 1], one],
            "After a failure the key is new.",
        ),
        (
            ["a salt", "a salt"],
            [[None, None], ["salt"]],
            "A result may be None. Test `key in book`.",
        ),
    ]:
        given = f"the calls {calls}; we list what each gave, then what was placed"
        expect(given, partial(run, calls), expected, hint)
