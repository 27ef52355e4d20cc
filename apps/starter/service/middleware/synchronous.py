"""Lets a synchronous middleware run in the service, whose graph is asynchronous."""

import asyncio
import contextvars
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from typing import Any

from langchain.agents.middleware import AgentMiddleware

HOOKS = ("before_agent", "before_model", "after_model", "after_agent")
WRAPPERS = ("wrap_model_call", "wrap_tool_call")


def make_asynchronous(middleware: AgentMiddleware[Any, Any]) -> None:
    """Add the asynchronous twin of each hook that lacks one."""
    kind = type(middleware)

    def has(name: str) -> bool:
        return getattr(kind, name) is not getattr(AgentMiddleware, name)

    missing = [name for name in (*HOOKS, *WRAPPERS) if has(name) and not has(f"a{name}")]
    twins = {f"a{name}": (hook if name in HOOKS else wrapper)(name) for name in missing}
    if twins:  # `create_agent` looks for hooks on the class.
        middleware.__class__ = type(kind.__name__, (kind,), twins)


def hook(name: str) -> Callable[..., Any]:
    async def twin(self: Any, state: Any, runtime: Any) -> Any:
        return await in_own_thread(getattr(self, name), state, runtime)

    return twin


def wrapper(name: str) -> Callable[..., Any]:
    async def twin(self: Any, request: Any, handler: Any) -> Any:
        loop, finished = asyncio.get_running_loop(), False
        calls: list[Future] = []

        async def call(request: Any) -> Any:
            if finished:  # The run was stopped, but a thread cannot be.
                raise CancelledError
            return await handler(request)

        def wait_for_call(request: Any) -> Any:
            calls.append(future := asyncio.run_coroutine_threadsafe(call(request), loop))
            return future.result()

        try:
            return await in_own_thread(getattr(self, name), request, wait_for_call)
        finally:
            finished = True
            for future in calls:
                future.cancel()

    return twin


async def in_own_thread(function: Callable[..., Any], *arguments: Any) -> Any:
    # Not in the shared pool: hooks that wait for the model would fill it, and stop every run.
    pool = ThreadPoolExecutor(1)
    try:
        return await asyncio.wrap_future(
            pool.submit(contextvars.copy_context().run, function, *arguments)
        )
    finally:
        pool.shutdown(wait=False)
