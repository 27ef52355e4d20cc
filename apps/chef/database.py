"""Opening the checkpointer that CHEF_DATABASE_URL names."""

import asyncio
import os
import sqlite3
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from pathlib import Path
from typing import Any

import aiosqlite
import psycopg
from filelock import AsyncFileLock
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from psycopg_pool import AsyncConnectionPool

from helpers import CourseError

ERRORS = (sqlite3.Error, psycopg.Error)


def url() -> str:
    return os.environ.get("CHEF_DATABASE_URL", "").strip() or "sqlite:///chef.sqlite"


def connect(url: str) -> AbstractAsyncContextManager[BaseCheckpointSaver]:
    if url.startswith(("postgresql://", "postgres://")):
        return _postgres(url)
    if url.startswith("sqlite:///") and (path := url.removeprefix("sqlite:///")):
        return _sqlite(Path(path).expanduser())
    raise CourseError("CHEF_DATABASE_URL must be sqlite:///path or postgresql://host/database.")


@asynccontextmanager
async def _sqlite(path: Path) -> AsyncIterator[BaseCheckpointSaver]:
    path.parent.mkdir(parents=True, exist_ok=True)
    # Without autocommit, a write that times out leaves a transaction open for ever.
    async with aiosqlite.connect(path, isolation_level=None) as connection:
        saver = AsyncSqliteSaver(connection)
        async with AsyncFileLock(f"{path}.lock"):  # Workers that start together take turns.
            await saver.setup()
        yield saver


@asynccontextmanager
async def _postgres(url: str) -> AsyncIterator[BaseCheckpointSaver]:
    async with AsyncPostgresSaver.from_conn_string(url) as first:
        # Workers that start together take turns. They poll, because setup builds its indexes
        # concurrently, which would wait for ever for a query that waits for this lock.
        connection: Any = first.conn
        claim = "SELECT pg_try_advisory_lock(hashtext('chef setup')) AS mine"
        while not (await (await connection.execute(claim)).fetchone())["mine"]:
            await asyncio.sleep(0.1)
        await first.setup()
    # The saver makes one query at a time. The pool is here to replace a lost connection.
    pool: Any = AsyncConnectionPool(
        url,
        min_size=1,
        timeout=5,
        open=False,
        check=AsyncConnectionPool.check_connection,
        kwargs={"autocommit": True},
    )
    async with pool:
        yield AsyncPostgresSaver(pool)
