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

    judge(failures=[], price="58", attempts=1, hint="Give the node an edge from START.")
    given = "the input {'item': 'goose'}: the items that `enquire` was asked about"
    expect(given, items.copy, ["goose"], "Use Enquiry, which has both keys, as the graph's state.")
    # Read from the policy, because a clock would also measure jitter and the machine's speed.
    given = "your retry policy's first wait, if it is not 0.01"
    expect(given, other_first_waits, [], "Give the RetryPolicy initial_interval=0.01.")
    judge(
        failures=[429, 429],
        price="58",
        attempts=3,
        hint="The default policy does not retry a 429. Pass retry_on.",
    )
    judge(
        failures=[429, 429, 429],
        price="unknown",
        attempts=3,
        hint="After three attempts, an error_handler sets the price.",
    )
    judge(
        failures=[401], price="unknown", attempts=1, hint="Another attempt cannot fix a wrong key."
    )
    for failure in (503, "no connection"):
        judge(
            failures=[failure],
            price="unknown",
            attempts=1,
            hint="Try again after a timeout or a 429, and after nothing else.",
        )
    judge(
        failures=["no reply"],
        price="58",
        attempts=2,
        hint="Set the node's timeout, and retry a NodeTimeoutError.",
    )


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

    def judge(before: str, ran: list, hint: str) -> None:
        expected = {"returned": {"item": "large goose"}, "ran": ran}
        expect(f"choose -> order, on a thread {before}", partial(run, before), expected, hint)

    judge(before="that is new", ran=["choose", "order"], hint="A new thread needs the inputs.")
    judge(before="that failed in order", ran=["order"], hint="Resume by passing None.")
    judge(
        before="that has finished",
        ran=[],
        hint="A finished thread has no `next` either. Look at its values.",
    )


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

    def judge(calls: list, expected: list, hint: str) -> None:
        given = f"the calls {calls}; we list what each gave, then what was placed"
        expect(given, partial(run, calls), expected, hint)

    judge(
        calls=["a goose", "a goose"],
        expected=[[1, 1], one],
        hint="For a known key, return the first result.",
    )
    judge(
        calls=["a goose", "b goose"],
        expected=[[1, 2], two],
        hint="A new key is a new order, even of the same item.",
    )
    judge(
        calls=["a goose fails", "a goose"],
        expected=[["ConnectionError", 1], one],
        hint="Record only a success.",
    )
    judge(
        calls=["a goose", "a ham"],
        expected=[[1, "ValueError"], one],
        hint="Keep the item too, and compare it.",
    )
    judge(
        calls=["a goose", "restart", "a goose"],
        expected=[[1, 1], one],
        hint="Keep everything in `book`.",
    )
    judge(
        calls=["a goose", "restart", "a ham"],
        expected=[[1, "ValueError"], one],
        hint="Keep the item in `book` too.",
    )
    judge(
        calls=["a goose", "b goose", "a goose"],
        expected=[[1, 2, 1], two],
        hint="Remember every key, not only the last.",
    )
    judge(
        calls=["a ham fails", "a goose"],
        expected=[["ConnectionError", 1], one],
        hint="After a failure the key is new.",
    )
    judge(
        calls=["a salt", "a salt"],
        expected=[[None, None], ["salt"]],
        hint="A result may be None. Test `key in book`.",
    )
