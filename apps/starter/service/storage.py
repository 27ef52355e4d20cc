"""One database, SQLite or PostgreSQL, for the checkpointer, the store and our own tables."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import aiosqlite
from fastapi import HTTPException
from filelock import AsyncFileLock
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.store.base import BaseStore
from langgraph.store.postgres.aio import AsyncPostgresStore
from psycopg import AsyncConnection, IsolationLevel
from psycopg_pool import AsyncConnectionPool
from sqlalchemy import (
    JSON,
    Column,
    CursorResult,
    Double,
    Executable,
    Integer,
    MetaData,
    Table,
    Text,
    inspect,
    make_url,
    text,
)
from sqlalchemy.exc import OperationalError
from sqlalchemy.ext.asyncio import create_async_engine

from service import sqlite
from service.redaction import log

WAIT_TO_WRITE = 30  # Seconds. SQLite has one writer at a time.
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
    Column("problem", Text),  # Why the last run did not finish.
)
memberships = Table("memberships", schema, Column("digest", Text, index=True), Column("name", Text))
usage = Table(
    "token_usage",  # A row for each run. It holds no text, and outlives the conversation.
    schema,
    Column("owner", Text),
    Column("thread", Text),
    Column("ended", Double),
    *(Column(name, Integer) for name in ("calls", "uncounted", "input_tokens", "output_tokens")),
)
thumbs = Table(
    "thumbs",
    schema,
    Column("thread", Text, primary_key=True),
    Column("message", Text, primary_key=True),
    Column("thumb", Text),
    Column("given", Double),
    Column("turn", JSON),  # What a draft case needs.
)
NO_ROOM = "The disk is too full to erase that. Ask for room to be made, and then delete it again."


@dataclass
class Storage:
    saver: BaseCheckpointSaver
    store: BaseStore
    engine: Any
    erasing: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def execute(self, statement: Executable) -> CursorResult:
        async with self.engine.connect() as connection:
            return await connection.execute(statement)

    async def erase_deleted(self) -> None:
        """Rewrite SQLite's files, whose log and half-empty pages still hold the deleted text."""
        if self.engine.name != "sqlite":
            return
        async with self.erasing:
            try:
                await self.execute(text("VACUUM"))
            except OperationalError as error:
                log.error("Deleted text is not erased: that needs room for a copy. %s", error.orig)
                raise HTTPException(507, NO_ROOM) from None
            finally:
                await self._empty_the_log()  # After a failure, it holds all the room that was left.

    async def _empty_the_log(self) -> None:
        for _ in range(5):
            with suppress(OperationalError):
                if not (await self.execute(text("PRAGMA wal_checkpoint(TRUNCATE)"))).scalar():
                    return
            await asyncio.sleep(0.2)
        log.warning("Deleted text stays in SQLite's log for now: it is in use, or has no room.")


def connect(url: str) -> AbstractAsyncContextManager[Storage]:
    return _sqlite(url) if url.startswith("sqlite") else _postgres(url)


@asynccontextmanager
async def _sqlite(url: str) -> AsyncIterator[Storage]:
    path = Path(url.removeprefix("sqlite:///"))
    sqlite.create_private(path)
    # The checkpointer's writes must each be whole or absent. The store begins its own transactions.
    first = aiosqlite.connect(path, timeout=WAIT_TO_WRITE, isolation_level="IMMEDIATE")
    second = aiosqlite.connect(path, timeout=WAIT_TO_WRITE, isolation_level=None)
    engine = _engine(url, "sqlite+aiosqlite", timeout=WAIT_TO_WRITE)
    async with first, second:
        storage = Storage(sqlite.Saver(first), sqlite.Store(second), engine)
        async with _ready(storage, AsyncFileLock(f"{path}.lock")):
            yield storage


@asynccontextmanager
async def _postgres(url: str) -> AsyncIterator[Storage]:
    # A pooler such as PgBouncer gives each transaction another session. So nothing here may belong
    # to a session: no prepared statement, and no lock that outlasts its transaction.
    options: dict[str, Any] = {"prepare_threshold": None}

    @asynccontextmanager
    async def turn() -> AsyncIterator[None]:
        async with await AsyncConnection.connect(url, **options) as holder:
            # Building an index waits for every older snapshot. So this polls, and holds none.
            await holder.set_isolation_level(IsolationLevel.READ_COMMITTED)
            claim = "SELECT 1 WHERE pg_try_advisory_xact_lock(hashtext('agent tables'))"
            while not await (await holder.execute(claim)).fetchone():
                await holder.rollback()
                await asyncio.sleep(0.1)
            yield

    check = AsyncConnectionPool.check_connection  # So that a restart of the database is survived.
    pool: Any = AsyncConnectionPool(
        url, min_size=2, timeout=10, open=False, check=check, kwargs={"autocommit": True, **options}
    )
    engine = _engine(url, "postgresql+psycopg", **options)
    storage = Storage(AsyncPostgresSaver(pool), AsyncPostgresStore(pool), engine)
    async with pool, _ready(storage, turn()):
        yield storage


def _engine(url: str, driver: str, **options: Any) -> Any:
    return create_async_engine(
        make_url(url).set(drivername=driver),
        isolation_level="AUTOCOMMIT",
        pool_pre_ping=True,
        max_overflow=0,
        connect_args=options,
    )


@asynccontextmanager
async def _ready(storage: Any, turn: AbstractAsyncContextManager) -> AsyncIterator[None]:
    try:
        async with turn:  # Workers that start together take turns.
            await storage.saver.setup()
            await storage.store.setup()
            async with storage.engine.connect() as connection:
                await connection.run_sync(_migrate)
        yield
    finally:
        await storage.engine.dispose()


def _migrate(connection: Any) -> None:
    schema.create_all(connection)
    if "problem" not in [column["name"] for column in inspect(connection).get_columns("threads")]:
        connection.execute(text("ALTER TABLE threads ADD COLUMN problem TEXT"))
