"""Opening the checkpointer that CHEF_DATABASE_URL names, and erasing a thread from it."""

import asyncio
import os
import sqlite3
import time
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import aiosqlite
import psycopg
from filelock import AsyncFileLock
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from psycopg_pool import AsyncConnectionPool

from helpers import CourseError

ERRORS = (sqlite3.Error, psycopg.Error)
# By default, reading a checkpoint calls whatever class it names, so a database could run code.
PLAIN_DATA = JsonPlusSerializer(allowed_msgpack_modules=None)


def url() -> str:
    return os.environ.get("CHEF_DATABASE_URL", "").strip() or "sqlite:///chef.sqlite"


def connect(url: str) -> AbstractAsyncContextManager[BaseCheckpointSaver]:
    if url.startswith(("postgresql://", "postgres://")):
        return _postgres(url)
    if url.startswith("sqlite:///") and (path := url.removeprefix("sqlite:///")):
        return _sqlite(Path(path).expanduser())
    raise CourseError("CHEF_DATABASE_URL must be sqlite:///path or postgresql://host/database.")


async def erase(saver: BaseCheckpointSaver, thread: str) -> None:
    """Delete a thread. With SQLite, its text is then in none of the database's files."""
    await saver.adelete_thread(thread)
    if not isinstance(saver, AsyncSqliteSaver):
        return
    async with saver.lock:  # Even `secure_delete` would leave copies of rows that had been moved.
        await saver.conn.execute_fetchall("VACUUM")
    # The write-ahead log keeps old pages until it is emptied, which one worker can do at a time.
    give_up = time.monotonic() + 5
    while time.monotonic() < give_up:
        async with saver.lock:
            [(busy, _, _)] = await saver.conn.execute_fetchall("PRAGMA wal_checkpoint(TRUNCATE)")
        if not busy:
            return
        await asyncio.sleep(0.05)
    raise sqlite3.OperationalError("another reader keeps the write-ahead log from being emptied")


def _make_private(path: Path) -> None:
    if not path.exists():
        path.touch(0o600)  # SQLite gives its other two files the same permissions.
    for file in (path, Path(f"{path}-wal"), Path(f"{path}-shm")):
        with suppress(FileNotFoundError, PermissionError):  # It is gone, or another user owns it.
            if file.is_file():
                file.chmod(file.stat().st_mode & 0o700)


@asynccontextmanager
async def _sqlite(path: Path) -> AsyncIterator[BaseCheckpointSaver]:
    path.parent.mkdir(parents=True, exist_ok=True)
    _make_private(path)
    # Without autocommit, a write that times out leaves a transaction open for ever.
    async with aiosqlite.connect(path, isolation_level=None) as connection:
        saver = AsyncSqliteSaver(connection, serde=PLAIN_DATA)
        async with AsyncFileLock(f"{path}.lock"):  # Workers that start together take turns.
            await saver.setup()
        yield saver


@asynccontextmanager
async def _postgres(url: str) -> AsyncIterator[BaseCheckpointSaver]:
    # Behind PgBouncer, each transaction may get another connection. So nothing may outlive one:
    # no prepared statement, and no lock.
    options: dict[str, Any] = {"autocommit": True, "prepare_threshold": None}
    # The saver makes one query at a time. The pool is here to replace a lost connection.
    pool: Any = AsyncConnectionPool(
        url,
        min_size=1,
        timeout=5,
        open=False,
        check=AsyncConnectionPool.check_connection,
        kwargs=options,
    )
    guard = await psycopg.AsyncConnection.connect(url, **options)
    async with pool:
        saver = AsyncPostgresSaver(pool, serde=PLAIN_DATA)
        async with guard:
            await _set_up_alone(saver, guard)
        yield saver


async def _set_up_alone(saver: AsyncPostgresSaver, guard: psycopg.AsyncConnection) -> None:
    # Workers that start together take turns. They poll, because setup builds its indexes
    # concurrently, which would wait for ever for a query that waits for this lock.
    claim = "SELECT pg_try_advisory_xact_lock(hashtext('chef setup'))"
    while True:
        async with guard.transaction():
            # At a stricter level, setup would wait for this transaction too.
            await guard.execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
            if await (await guard.execute(claim)).fetchone() == (True,):
                return await saver.setup()
        await asyncio.sleep(0.1)
