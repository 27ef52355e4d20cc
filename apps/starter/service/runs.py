"""One run of the agent on a thread, as events for the client."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Iterator
from typing import Any
from uuid import UUID

from fastapi import HTTPException
from fastapi.sse import ServerSentEvent as Event
from langchain.messages import AIMessageChunk
from langgraph.types import Interrupt, StateSnapshot

from service.graph import ModelFailed
from service.seam import Context
from service.settings import Settings
from service.threads import Threads

log = logging.getLogger("uvicorn.error")
running: set[asyncio.Task] = set()  # The event loop keeps only weak references.


class Run:
    def __init__(self, agent: Any, settings: Settings, threads: Threads, thread: UUID) -> None:
        self.agent, self.settings, self.threads, self.thread = agent, settings, threads, thread
        self.config = {"configurable": {"thread_id": str(thread)}}
        self.queue: asyncio.Queue[Event] = asyncio.Queue()

    async def start(self, input_for: Callable[[StateSnapshot], Any]) -> "Run":
        """Take the thread and begin, or raise the HTTP error that says why not."""
        self.lease = await self.threads.claim(self.thread)
        try:
            state = await self.agent.aget_state(self.config)
            given, length = input_for(state), len(state.values.get("messages", []))
            if isinstance(given, dict) and length >= self.settings.max_messages:
                raise HTTPException(413, "This conversation is full. Start a new one.")
        except Exception:
            await self.threads.release(self.thread, self.lease)
            raise
        self.work = asyncio.create_task(self._work(given))
        # Apart from the request, so that it can tidy up after a client has gone.
        running.add(watcher := asyncio.create_task(self._watch()))
        watcher.add_done_callback(running.discard)
        return self

    async def events(self) -> AsyncIterator[Event]:
        """The last is `done`, which confirms that the turn is saved, or else `error`."""
        while (event := await self.queue.get()).event not in ("done", "error"):
            yield event
        yield event

    def stop(self) -> None:
        if not self.work.cancelling():  # A second cancel would interrupt the saving of its state.
            self.work.cancel()

    async def _work(self, given: Any) -> None:
        # A decision is saved before its action runs. A message needs only one write, at the end.
        durability = "exit" if isinstance(given, dict) else "sync"
        options = {"stream_mode": ["messages", "updates"], "durability": durability}
        context = Context(self.threads.user)
        async with asyncio.timeout(self.settings.timeout_seconds):
            parts = self.agent.astream(given, self.config, context=context, version="v2", **options)
            async for part in parts:
                for name, data in _events(part):
                    self.queue.put_nowait(Event(event=name, data=data))

    async def _watch(self) -> None:
        problem = None
        try:
            await self._hold_the_lease()
            self.work.result()
        except ModelFailed as error:
            log.warning("%s", problem := str(error))
        except (TimeoutError, asyncio.CancelledError):
            problem = "The run took too long, or was stopped."
        except Exception:
            log.exception("A run failed")
            problem = "The service failed. Its log says why."
        ending = Event(event="error", data={"detail": problem})
        self.queue.put_nowait(ending if problem else Event(event="done", data={}))

    async def _hold_the_lease(self) -> None:
        try:
            while True:
                done, _ = await asyncio.wait([self.work], timeout=self.threads.lease_seconds / 3)
                if done or not await self.threads.renew(self.thread, self.lease):
                    return  # If it was lost, another worker may have the thread by now.
        finally:
            self.stop()
            await asyncio.wait([self.work])
            await self.threads.release(self.thread, self.lease)


def line(message: Any) -> dict[str, Any]:
    calls = [{"name": c["name"], "args": c["args"]} for c in getattr(message, "tool_calls", [])]
    return {"role": message.type, "text": str(message.text), "calls": calls}


def approval(waiting: Interrupt) -> dict[str, Any]:
    actions = [{"name": a["name"], "args": a["args"]} for a in waiting.value["action_requests"]]
    return {"id": waiting.id, "actions": actions}


def _events(part: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    if part["type"] == "messages":
        chunk, where = part["data"]
        if isinstance(chunk, AIMessageChunk) and chunk.text and where["langgraph_node"] == "model":
            yield "token", {"text": str(chunk.text)}
        return
    for node, update in part["data"].items():
        if node == "__interrupt__":
            yield "approval", approval(update[0])
        elif isinstance(update, dict):
            # The approval step repeats the model's message, which the client has already.
            is_new = not node.endswith(".after_model")
            messages = [m for m in update.get("messages", []) if is_new or m.type == "tool"]
            yield from (("line", line(message)) for message in messages)
