"""Conversations in a checkpointer: a thread for each session, a checkpoint for each turn.

A checkpoint holds its own turn and no other, and is written once the turn is complete. Nothing is
ever overwritten, so turns that finish together need no lock, on however many machines.

A session moves to a new thread each time that it is deleted. So a turn that was under way can
never bring a deleted conversation back, nor join the next one that has the same id.
"""

import asyncio
from hashlib import sha256

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver, empty_checkpoint
from langgraph.graph import StateGraph

from . import database
from .graph import Chat, Turn


class Deleted(Exception):
    """The session was deleted during the turn, so the turn was not kept."""


class Sessions:
    def __init__(self, builder: StateGraph, saver: BaseCheckpointSaver) -> None:
        self.graph = builder.compile(checkpointer=saver)
        self.saver = saver

    async def read(self, session_id: int | str) -> list[Chat]:
        """The whole conversation, oldest line first."""
        return await self._chats(await self._current_thread(session_id))

    async def begin(self, line: Chat, turns: int) -> Turn:
        """A turn that begins with this line, and knows the last few turns before it."""
        thread = await self._current_thread(line["session_id"])
        return {"thread": thread, "earlier": await self._chats(thread, turns), "line": line}

    async def add(self, turn: Turn) -> None:
        # Shielded, so that a client that hangs up cannot stop a write half-way.
        if not await asyncio.shield(self._save(turn)):
            raise Deleted

    async def delete(self, session_id: int | str) -> None:
        deletions = await self._deletions(session_id)
        thread = _thread(session_id, deletions)
        await database.erase(self.saver, thread)  # First, so that a failure can be tried again.
        mark = empty_checkpoint()
        mark["id"] = f"{deletions + 1:020}"  # A checkpointer's latest is the one that sorts last.
        await self.saver.aput(_config(_marks(session_id)), mark, {}, {})
        if await self.saver.aget(_config(thread)):  # A turn was saved between those two steps.
            await database.erase(self.saver, thread)

    async def _save(self, turn: Turn) -> bool:
        thread = turn["thread"]
        await self.graph.aupdate_state(_config(thread), {"chats": turn["chats"]}, as_node="chef")
        # Checked after the write, since a deletion could come between a check and the write.
        if thread == await self._current_thread(turn["line"]["session_id"]):
            return True
        await database.erase(self.saver, thread)
        return False

    async def _chats(self, thread: str, turns: int | None = None) -> list[Chat]:
        saved = [each async for each in self.saver.alist(_config(thread), limit=turns)]
        return [chat for each in saved[::-1] for chat in each.checkpoint["channel_values"]["chats"]]

    async def _current_thread(self, session_id: int | str) -> str:
        return _thread(session_id, await self._deletions(session_id))

    async def _deletions(self, session_id: int | str) -> int:
        mark = await self.saver.aget(_config(_marks(session_id)))
        return int(mark["id"]) if mark else 0


# No session's id may hold a tab, so these names cannot be taken by another session.
def _thread(session_id: int | str, deletions: int) -> str:
    return f"{session_id}\t{deletions}" if deletions else str(session_id)


def _marks(session_id: int | str) -> str:
    """The thread that counts a session's deletions. It has a digest, as an id may be a name."""
    return f"\tdeleted {sha256(str(session_id).encode()).hexdigest()}"


def _config(thread: str) -> RunnableConfig:
    return {"configurable": {"thread_id": thread, "checkpoint_ns": ""}}
