# %% 20.sturdy
# The three options work together. The timeout turns a call that never returns into an exception,
# the policy decides which exceptions get another attempt, and the handler deals with the rest.
from collections.abc import Callable
from typing import Any, TypedDict

import httpx
from langgraph.errors import NodeTimeoutError
from langgraph.graph import START, StateGraph
from langgraph.types import RetryPolicy


class Enquiry(TypedDict, total=False):
    item: str
    price: str


def sturdy(enquire: Callable, seconds: float) -> Any:
    def is_temporary(error: Exception) -> bool:
        if isinstance(error, httpx.HTTPStatusError):
            return error.response.status_code == 429
        return isinstance(error, NodeTimeoutError)

    def give_up(state: Enquiry) -> dict:
        return {"price": "unknown"}

    retry = RetryPolicy(max_attempts=3, initial_interval=0.01, jitter=False, retry_on=is_temporary)
    builder = StateGraph(Enquiry)
    builder.add_node("ask", enquire, retry_policy=retry, timeout=seconds, error_handler=give_up)
    return builder.add_edge(START, "ask").compile()


# %% 20.start_or_resume
# A new thread and a finished one both have no `next`. Only the finished one has a checkpoint, and
# `created_at` is None without one. Passing `None` to a finished thread runs nothing.
from typing import Any


def start_or_resume(graph: Any, inputs: dict, config: dict) -> dict:
    has_started = graph.get_state(config).created_at is not None
    return graph.invoke(None if has_started else inputs, config, durability="sync")


# %% 20.idempotent
# The entry is written only after `place` returns, so after a failure the key is still new. A crash
# between the two is still possible, which is the gap that this lesson is about. A real butcher
# closes it by writing the order and the key in one transaction. He can do that because both are in
# his own database.
from collections.abc import Callable
from typing import Any


def idempotent(place: Callable, book: dict) -> Callable:
    def once(key: str, item: str) -> Any:
        if key not in book:
            book[key] = (item, place(item))
        first_item, result = book[key]
        if item != first_item:
            raise ValueError(f"The key {key!r} was used for {first_item!r}.")
        return result

    return once
