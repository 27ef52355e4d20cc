"""Stops a run without cancelling the graph.

A graph that is cancelled between two writes can save half a step. So only the slow parts, the
model and the tools, are cancelled, and the graph then comes to its end in the ordinary way.
"""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from contextvars import ContextVar
from typing import Any

from langchain.agents.middleware import AgentMiddleware
from langchain.messages import ToolMessage

from service.middleware.tool_results import failure
from service.notices import CUT_SHORT, NOT_STARTED


class Stopped(Exception):
    """The run was told to stop."""


class Brake:
    """Cancels whatever is being awaited through `run`, and refuses whatever comes later."""

    def __init__(self) -> None:
        self.pulled = False
        self.waits: set[asyncio.Timeout] = set()

    def pull(self) -> None:
        if not self.pulled:
            self.pulled = True
            for wait in self.waits:
                wait.reschedule(0)

    async def run(self, handler: Callable[[Any], Awaitable[Any]], request: Any) -> Any:
        if self.pulled:
            raise Stopped(NOT_STARTED)
        try:
            async with asyncio.timeout(None) as wait:
                self.waits.add(wait)
                try:
                    return await handler(request)
                finally:
                    self.waits.discard(wait)
        except TimeoutError:
            if wait.expired():
                raise Stopped(CUT_SHORT) from None
            raise


class Brakes:
    def __init__(self) -> None:
        self.thinking = Brake()  # For the model, and the tools that only read.
        self.acting = Brake()  # For approved actions, which finish even if the user has gone.


brakes: ContextVar[Brakes | None] = ContextVar("brakes", default=None)


class Stopping(AgentMiddleware):
    def __init__(self, acting: Collection[str]) -> None:
        self.acting = acting

    async def awrap_model_call(self, request: Any, handler: Any) -> Any:
        return await (brakes.get() or Brakes()).thinking.run(handler, request)

    async def awrap_tool_call(self, request: Any, handler: Any) -> ToolMessage:
        both = brakes.get() or Brakes()
        brake = both.acting if request.tool_call["name"] in self.acting else both.thinking
        try:
            return await brake.run(handler, request)
        except Stopped as stop:  # Every call needs a result, or no message could follow it.
            return failure(request.tool_call, str(stop))
