"""Lets a synchronous middleware run in the service, whose graph is asynchronous."""

import asyncio
import contextvars
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from typing import Any

from langchain.agents.middleware import AgentMiddleware

from service.executor import OwnThreads

HOOKS = ("before_agent", "before_model", "after_model", "after_agent")
WRAPPERS = ("wrap_model_call", "wrap_tool_call")


def has(middleware: AgentMiddleware[Any, Any], hook: str) -> bool:
    return getattr(type(middleware), hook) is not getattr(AgentMiddleware, hook)


def make_asynchronous(middleware: AgentMiddleware[Any, Any]) -> None:
    """Add the asynchronous twin of each hook that lacks one."""
    kind = type(middleware)
    names = (*HOOKS, *WRAPPERS)
    missing = [name for name in names if has(middleware, name) and not has(middleware, f"a{name}")]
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
    context = contextvars.copy_context()
    return await asyncio.wrap_future(OwnThreads().submit(context.run, function, *arguments))
