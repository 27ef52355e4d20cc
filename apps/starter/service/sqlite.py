"""LangGraph's SQLite checkpointer and store, made fit for many users at once."""

import asyncio
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import aiosqlite
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.store.base import Op, Result
from langgraph.store.sqlite.aio import AsyncSqliteStore

# A namespace with a colon is one finished call of a subgraph. Any other is a subgraph's own memory.
OLD = """
    DELETE FROM {table} WHERE thread_id = :thread
    AND (checkpoint_ns = '' OR instr(checkpoint_ns, ':'))
    AND checkpoint_id < (
        SELECT max(checkpoint_id) FROM checkpoints WHERE thread_id = :thread AND checkpoint_ns = ''
    )
"""


def create_private(path: Path) -> None:
    """Only the owner may read the database. SQLite gives its other files the same permissions."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.touch(mode=0o600)
    sqlite3.connect(path).close()  # Fail here, and not in one of aiosqlite's threads.
    for each in (path, Path(f"{path}-wal"), Path(f"{path}-shm")):
        with suppress(FileNotFoundError, PermissionError):  # Only its owner can change a file's.
            each.chmod(0o600)


class RollingBack(asyncio.Lock):
    """The checkpointer's lock. A write that failed must not keep the database locked."""

    def __init__(self, connection: aiosqlite.Connection) -> None:
        super().__init__()
        self.connection = connection

    async def __aexit__(self, kind: Any, error: Any, traceback: Any) -> None:
        try:
            if error:
                await self.connection.rollback()
        finally:
            self.release()


class Saver(AsyncSqliteSaver):
    def __init__(self, connection: aiosqlite.Connection) -> None:
        super().__init__(connection)
        self.lock = RollingBack(connection)

    async def aprune(self, thread_ids: Sequence[str], *, strategy: str = "keep_latest") -> None:
        """Keep each thread's last checkpoint. The library has this only for PostgreSQL."""
        if strategy != "keep_latest":
            raise ValueError(f"Unknown prune strategy: {strategy!r}")
        async with self.lock:
            for thread in thread_ids:
                for table in ("writes", "checkpoints"):
                    await self.conn.execute(OLD.format(table=table), {"thread": thread})
            await self.conn.commit()


class Store(AsyncSqliteStore):
    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        """One transaction for each operation. One that reads and then writes cannot wait for its
        turn: it fails at once if another connection has written in between."""
        results = []
        for op in ops:
            results += await super().abatch([op])
        return results
