"""The database under many users, over many turns, and after a deletion."""

import asyncio
import os
import sqlite3
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated

import pytest
from langchain.agents import AgentState
from langchain.agents.middleware import before_model
from langgraph.channels.delta import DeltaChannel
from pydantic import BaseModel
from sqlalchemy import event, text

from service.testing import Customer, User
from service.tests.small_agent import bookings, small_agent

on_sqlite = pytest.mark.skipif("TEST_DATABASE_URL" in os.environ, reason="it reads SQLite's files")


def test_ten_users_book_at_once_on_two_workers(start):
    workers = [start(), start()]

    def book_five_times(number):
        user = Customer(workers[number % 2])
        for seats in range(1, 6):
            user.say(f"book {seats}")
            user.decide({"type": "approve"})
        return bookings(user)

    with ThreadPoolExecutor(10) as pool:
        assert list(pool.map(book_five_times, range(10))) == [[1, 2, 3, 4, 5]] * 10


def test_a_read_and_a_write_in_one_batch_wait_for_other_writers(start):
    def read_and_write(service):
        async def batches(store):
            for number in range(100):
                await asyncio.gather(store.asearch(("a",)), store.aput(("a",), "b", {"n": number}))
            return (await store.aget(("a",), "b")).value

        return service.wait_for(batches(service.storage.store))

    with ThreadPoolExecutor() as pool:
        assert {"n": 99} in list(pool.map(read_and_write, [start(), start()]))


def size_of(user, folder):
    """The bytes of SQLite's files, or of this conversation's rows in PostgreSQL."""
    service = user.service

    async def measure():
        await service.app.state.worker.finish()
        if service.storage.engine.name == "sqlite":
            await service.storage.execute(text("PRAGMA wal_checkpoint(TRUNCATE)"))
            return sum(path.stat().st_size for path in folder.iterdir())
        total, thread = 0, user.path.rpartition("/")[2]
        for table in ("checkpoints", "checkpoint_blobs", "checkpoint_writes"):
            rows = f"SELECT sum(length(t::text)) FROM {table} t WHERE thread_id = '{thread}'"
            total += (await service.storage.execute(text(rows))).scalar() or 0
        return total

    return service.wait_for(measure())


def test_the_database_grows_in_step_with_the_conversation(start, tmp_path):
    user, sizes = Customer(start()), {}
    for turn in range(1, 201):
        user.say(f"This is turn {turn}. " * 10)
        if turn in (20, 200):
            sizes[turn] = size_of(user, tmp_path)
    print(f"From 20 turns to 200, it grew {sizes[200] / sizes[20]:.1f} times: {sizes}")
    assert sizes[200] <= 12 * sizes[20] and len(user.texts()) == 400


def test_a_state_that_is_kept_as_changes_is_not_pruned(start):
    def extend(notes, batches):
        return [*notes, *(note for batch in batches for note in batch)]

    class State(AgentState):
        notes: Annotated[list, DeltaChannel(extend)]

    seen = []

    @before_model(state_schema=State)
    async def note(state, runtime):
        seen[:] = state["notes"]
        return {"notes": [state["messages"][-1].text]}

    user = Customer(start(agent=small_agent(middleware=[note])))
    for word in ("one", "two", "three", "four"):
        user.say(word)
    assert seen == ["one", "two", "three"]


class Visits(BaseModel):
    count: int = 0


def test_a_class_in_the_agents_state_comes_back(start):
    class State(AgentState):
        visits: Visits

    seen = []

    @before_model(state_schema=State)
    async def count(state, runtime):
        seen.append(state.get("visits", Visits()))
        return {"visits": Visits(count=seen[-1].count + 1)}

    user = Customer(start(agent=small_agent(middleware=[count])))
    user.say("Hello")
    user.say("Again")
    assert seen[-1] == Visits(count=1)


def test_no_other_class_is_loaded_from_a_checkpoint(monkeypatch):
    monkeypatch.delenv("LANGGRAPH_STRICT_MSGPACK")
    program = """
import service
from pydantic import BaseModel
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
class Stranger(BaseModel):
    name: str
serializer = JsonPlusSerializer()
print(type(serializer.loads_typed(serializer.dumps_typed(Stranger(name="x")))).__name__)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "dict"


@on_sqlite
def test_what_is_deleted_is_gone_from_the_files(start, tmp_path):
    def is_in_the_files(word):
        return any(word.encode() in path.read_bytes() for path in tmp_path.iterdir())

    user, other = User(start()), User(start())
    user.path = "/threads/" + user.http.post("/threads", json={"title": "marzipan"}).json()["id"]
    for said in ("marzipan " * 800, "remember I like nougat", "book 2"):
        user.say(said)
        other.say("Hello")
    assert is_in_the_files("marzipan")
    user.http.delete(user.path)
    assert not is_in_the_files("marzipan") and is_in_the_files("nougat")
    user.http.delete("/memories/" + next(iter(user.http.get("/memories").json())))
    assert not is_in_the_files("nougat") and len(other.texts()) == 6


@on_sqlite
@pytest.mark.skipif(os.name == "nt", reason="Windows has other permissions")
@pytest.mark.parametrize("was_there", [False, True])
def test_only_the_owner_can_read_the_files(start, tmp_path, was_there):
    if was_there:
        (tmp_path / "agent.sqlite").touch(mode=0o644)
    User(start()).say("Hello")
    files = [tmp_path / f"agent.sqlite{ending}" for ending in ("", "-wal", "-shm")]
    assert [stat.S_IMODE(path.stat().st_mode) for path in files] == [0o600] * 3


@on_sqlite
def test_what_could_not_be_erased_for_want_of_room_can_be_deleted_again(user, tmp_path):
    def no_room(connection, cursor, statement, *details):
        if statement == "VACUUM":
            raise sqlite3.OperationalError("database or disk is full")

    user.say("remember I like nougat")
    paths = [user.path, "/memories/" + next(iter(user.http.get("/memories").json()))]
    engine = user.service.storage.engine.sync_engine
    event.listen(engine, "before_cursor_execute", no_room)
    assert [user.http.delete(path).status_code for path in paths] == [507, 507]
    event.remove(engine, "before_cursor_execute", no_room)
    assert [user.http.delete(path).status_code for path in paths] == [204, 204]
    assert not any(b"nougat" in path.read_bytes() for path in tmp_path.iterdir())
