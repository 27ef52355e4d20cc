"""One run of the agent on a thread, from taking the thread to letting it go."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from fastapi import HTTPException
from fastapi.sse import ServerSentEvent as Event
from langgraph.channels.delta import DeltaChannel
from langgraph.channels.transcript import TranscriptChannel
from langgraph.channels.untracked_value import UntrackedValue
from langgraph.graph import START
from langgraph.types import Command, StateSnapshot

from service import guards
from service.events import Events, Narrator
from service.graph import Traits
from service.middleware.replies import ModelFailed
from service.middleware.stopping import Brakes, Stopped, brakes
from service.redaction import log
from service.seam import Context
from service.settings import Settings
from service.threads import Threads
from service.usage import Meter

STOPPED, TOO_SLOW = "The run was stopped.", "The run took too long."


@dataclass
class Worker:
    """What all the runs in one process share."""

    graph: Any
    agent: Traits
    settings: Settings
    running: set[asyncio.Task] = field(default_factory=set)  # The loop keeps only weak references.

    async def finish(self) -> None:
        """Wait for the runs whose clients have gone, so that their work is saved."""
        await asyncio.gather(*self.running, return_exceptions=True)

    async def prune(self, thread: UUID) -> None:
        """Keep only the last checkpoint. Each holds the whole conversation up to its time."""
        channels = self.graph.channels.values()
        if any(isinstance(each, DeltaChannel | TranscriptChannel) for each in channels):
            return  # These rebuild their values from the earlier checkpoints.
        try:
            await self.graph.checkpointer.aprune([str(thread)])
        except Exception as error:  # Nothing is lost, and the next run tries again.
            log.warning("Old checkpoints were not deleted: %r", error)


class Run:
    def __init__(self, worker: Worker, threads: Threads, thread: UUID, caller: Context) -> None:
        self.worker, self.threads, self.thread, self.caller = worker, threads, thread, caller
        self.config = {"configurable": {"thread_id": str(thread)}}
        self.queue: asyncio.Queue[Event] = asyncio.Queue()
        self.brakes, self.meter = Brakes(), Meter()

    async def start(self, input_for: Callable[[StateSnapshot, Traits], Any]) -> "Run":
        """Take the thread and begin, or raise the HTTP error that says why not."""
        graph = self.worker.graph
        self.lease = await self.threads.claim(self.thread)
        try:
            state = await graph.aget_state(self.config)
            given = input_for(state, self.worker.agent)
            self.narrator = Narrator(guards.checked(state, self.worker.agent.guards))
            if isinstance(given, dict):
                if len(state.values.get("messages", [])) >= self.worker.settings.max_messages:
                    raise HTTPException(413, "This conversation is full. Start a new one.")
                await graph.aupdate_state(self.config, given, as_node=START)
        except Exception:
            await self.threads.release(self.thread, self.lease)
            raise
        self.work = asyncio.create_task(self._work(given))
        # Apart from the request, so that it can tidy up after a client has gone.
        self.worker.running.add(watcher := asyncio.create_task(self._watch()))
        watcher.add_done_callback(self.worker.running.discard)
        return self

    async def events(self) -> AsyncIterator[Event]:
        """The last is `done`, which confirms that the turn is saved, or else `error`."""
        while (event := await self.queue.get()).event not in ("done", "error"):
            yield event
        yield event

    def stop(self) -> None:
        self.brakes.thinking.pull()

    async def _work(self, given: Any) -> None:
        """A call is saved before it runs, so that a resume repeats it with the same key. Up to the
        first call nothing can act, so those steps are saved only at their end, which is quicker."""
        brakes.set(self.brakes)
        if isinstance(given, dict):  # A message, which is saved already.
            written = await self._stream(None, durability="exit", interrupt_before=["tools"])
            if written.get("__interrupt__") != ():  # Only the stop before the tools is empty.
                return
            # No checkpoint keeps these, such as the counts for a run's limits.
            channels = self.worker.graph.channels
            unsaved = [key for key in written if isinstance(channels.get(key), UntrackedValue)]
            given = Command(update={key: written[key] for key in unsaved}) if unsaved else None
        await self._stream(given, durability="sync")

    async def _stream(self, given: Any, **options: Any) -> dict[str, Any]:
        """Run the graph until it stops, and return the last value that it wrote under each key."""
        written: dict[str, Any] = {}
        config = {**self.config, "callbacks": [self.meter]}
        options |= {"context": self.caller, "stream_mode": ["messages", "updates"], "version": "v2"}
        async for part in self.worker.graph.astream(given, config, **options):
            for node, update in part["data"].items() if part["type"] == "updates" else []:
                written |= update if isinstance(update, dict) else {node: update}
            if not self.worker.agent.guards:
                self._tell(self.narrator.events(part))
        return written

    def _tell(self, events: Events) -> None:
        for name, data in events:
            self.queue.put_nowait(Event(event=name, data=data))

    async def _watch(self) -> None:
        await self._hold_the_lease()
        problem = self._problem()
        try:
            if self.worker.agent.guards:
                await self._tell_what_was_held_back()
            await self.threads.release(self.thread, self.lease, problem=problem)
        except Exception:
            log.exception("A conversation stays busy until its lease runs out")
        ending = Event(event="error", data={"detail": problem})
        self.queue.put_nowait(ending if problem else Event(event="done", data={}))
        await self.worker.prune(self.thread)
        try:
            await self.meter.save(self.threads.storage, self.caller.user, str(self.thread))
        except Exception:
            log.exception("A run's tokens were not kept: %s", dict(self.meter.counts))

    async def _tell_what_was_held_back(self) -> None:
        state = await self.worker.graph.aget_state(self.config)
        self._tell(self.narrator.lines(guards.checked(state, self.worker.agent.guards)))
        self._tell(self.narrator.question(state.interrupts))

    async def _hold_the_lease(self) -> None:
        """Renew it until the work ends, and end the work if it is late or the lease is lost."""
        deadline = time.monotonic() + self.worker.settings.timeout_seconds
        lease_seconds = self.threads.lease_seconds
        while not self.work.done():
            left = deadline - time.monotonic()
            if left <= 0:
                self.brakes.thinking.pull()
                self.brakes.acting.pull()
            if left <= -lease_seconds and not self.work.cancelling():
                self.work.cancel()  # A middleware hangs, where no brake can reach it.
            pause = lease_seconds / 3
            await asyncio.wait([self.work], timeout=min(pause, left) if left > 0 else pause)
            if not self.work.done() and not await self._renew():
                self.stop()  # Another worker may have the thread by now.

    async def _renew(self) -> bool:
        try:
            return await self.threads.renew(self.thread, self.lease)
        except Exception:
            log.exception("A lease could not be renewed")
            return False

    def _problem(self) -> str | None:
        try:
            self.work.result()
        except ModelFailed as error:
            log.warning("%s", error, exc_info=error.__cause__)
            return str(error)
        except (Stopped, asyncio.CancelledError):
            return TOO_SLOW if self.brakes.acting.pulled else STOPPED
        except Exception:
            log.exception("A run failed")
            return "The service failed. Its log says why."
        return None
