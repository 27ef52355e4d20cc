"""One database, SQLite or PostgreSQL, for the checkpointer, the store and our own two tables."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from pathlib import Path
from typing import Any, NamedTuple

import aiosqlite
from filelock import AsyncFileLock
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.store.base import BaseStore
from langgraph.store.postgres.aio import AsyncPostgresStore
from langgraph.store.sqlite.aio import AsyncSqliteStore
from psycopg import AsyncConnection
from psycopg_pool import AsyncConnectionPool
from sqlalchemy import Column, CursorResult, Double, Executable, MetaData, Table, Text, make_url
from sqlalchemy.ext.asyncio import create_async_engine

schema = MetaData()
tokens = Table("tokens", schema, Column("digest", Text, primary_key=True), Column("owner", Text))
threads = Table(
    "threads",
    schema,
    Column("id", Text, primary_key=True),
    Column("owner", Text, index=True),
    Column("title", Text),
    Column("created", Double),
    Column("lease", Text),
    Column("leased_until", Double, default=0),
)


class Storage(NamedTuple):
    saver: BaseCheckpointSaver
    store: BaseStore
    engine: Any

    async def execute(self, statement: Executable) -> CursorResult:
        async with self.engine.connect() as connection:
            return await connection.execute(statement)


def connect(url: str) -> AbstractAsyncContextManager[Storage]:
    return _sqlite(url) if url.startswith("sqlite") else _postgres(url)


@asynccontextmanager
async def _sqlite(url: str) -> AsyncIterator[Storage]:
    path = Path(url.removeprefix("sqlite:///"))
    path.parent.mkdir(parents=True, exist_ok=True)
    sqlite3.connect(path).close()  # Fail here, and not in one of aiosqlite's threads.
    # Without autocommit, a write that times out leaves a transaction open for ever.
    first, second = (aiosqlite.connect(path, isolation_level=None) for _ in range(2))
    async with first, second:
        parts = AsyncSqliteSaver(first), AsyncSqliteStore(second)
        async with _storage(
            url, "sqlite+aiosqlite", AsyncFileLock(f"{path}.lock"), *parts
        ) as ready:
            yield ready


@asynccontextmanager
async def _postgres(url: str) -> AsyncIterator[Storage]:
    @asynccontextmanager
    async def turn() -> AsyncIterator[None]:
        async with await AsyncConnection.connect(url, autocommit=True) as holder:
            # It polls, because building an index would wait for ever for a waiting query.
            claim = "SELECT 1 WHERE pg_try_advisory_lock(hashtext('agent setup'))"
            while not await (await holder.execute(claim)).fetchone():
                await asyncio.sleep(0.1)
            yield

    check = AsyncConnectionPool.check_connection  # So that a restart of the database is survived.
    pool: Any = AsyncConnectionPool(
        url, min_size=2, timeout=10, open=False, check=check, kwargs={"autocommit": True}
    )
    parts = AsyncPostgresSaver(pool), AsyncPostgresStore(pool)
    async with pool, _storage(url, "postgresql+psycopg", turn(), *parts) as ready:
        yield ready


@asynccontextmanager
async def _storage(url: str, driver: str, turn: Any, *parts: Any) -> AsyncIterator[Storage]:
    address = make_url(url).set(drivername=driver)
    engine = create_async_engine(
        address, isolation_level="AUTOCOMMIT", pool_pre_ping=True, max_overflow=0
    )
    try:
        async with turn, engine.connect() as connection:  # Workers that start together take turns.
            for part in parts:
                await part.setup()
            await connection.run_sync(schema.create_all)
        yield Storage(parts[0], parts[1], engine)
    finally:
        await engine.dispose()
