"""A client may hang up, and a worker may die, at any moment."""

import asyncio
import contextlib
import itertools
import os
import socket
import subprocess
import sys
import threading

import httpx
import pytest
from langchain.agents.middleware import before_model
from langchain.tools import tool

from service.testing import User, events, until
from service.tests import scripted
from service.tests.small_agent import bookings, small_agent

APPROVE = {"type": "approve"}


class Steps:
    """Counts a worker's reads and writes, and calls `before` with the number of each."""

    def __init__(self, service, with_store=True):
        self.watch(None)
        saver, store = service.app.state.worker.graph.checkpointer, service.storage.store
        for name in ("aget_tuple", "aput", "aput_writes"):
            setattr(saver, name, self.counted(getattr(saver, name)))
        if with_store:
            store.abatch = self.counted(store.abatch)

    def watch(self, before):
        self.before, self.numbers = before, itertools.count()

    def counted(self, method):
        async def step(*arguments, **options):
            if self.before:
                await self.before(next(self.numbers))
            return await method(*arguments, **options)

        return step


def request_of(user, route):
    """Start a conversation, and return the body of a request that takes it towards a booking."""
    user.new_conversation()
    if route == "messages":
        return {"text": "book 2"}
    user.say("book 2")
    return {"id": user.read()["approval"]["id"], "decisions": [APPROVE]}


def assert_it_ends_in_one_booking(user):
    until(lambda: not user.read()["busy"])
    if not user.texts():
        user.say("book 2")
    for _ in range(3):
        if user.read()["unfinished"]:
            assert events(user.post("resume"))[-1][0] == "done"
        if user.read()["approval"]:
            user.decide(APPROVE)
    assert user.say("Hello")[-1][0] == "done"
    booked = "Booked 2 in the hall."
    assert user.texts() == ["book 2", "", booked, f"I heard: {booked}", "Hello", "I heard: Hello"]
    assert bookings(user) == [2]


def hang_up_at(moment, user, steps, route):
    """Whether the run had that many steps."""
    body, reached, gone = request_of(user, route), threading.Event(), threading.Event()

    async def pause(number):
        if number == moment:
            reached.set()
            await asyncio.to_thread(gone.wait, 60)

    steps.watch(pause)
    request = user.http.build_request("POST", f"{user.path}/{route}", json=body)
    head = [f"POST {request.url.path} HTTP/1.1", *map(": ".join, request.headers.items())]
    with socket.create_connection((request.url.host, request.url.port)) as client:
        client.sendall("\r\n".join([*head, "", request.content.decode()]).encode())
        client.settimeout(0.01)
        received = b""
        while not reached.is_set() and b"event: done" not in received:
            with contextlib.suppress(TimeoutError):
                received += client.recv(65536)
    user.http.get("/health")  # By its end, the worker has seen that the client is gone.
    steps.watch(None)
    gone.set()
    return reached.is_set()


@pytest.mark.parametrize("route", ["messages", "approval"])
def test_after_a_hang_up_at_any_step_the_conversation_goes_on(start, route):
    service = start()
    steps = Steps(service)
    for moment in itertools.count():
        user = User(service)
        was_cut = hang_up_at(moment, user, steps, route)
        assert_it_ends_in_one_booking(user)
        if not was_cut:
            break
    assert moment > 5


def lose_the_database_at(moment, user, steps, route):
    """Save nothing from that step on, as when a worker dies. Whether there was such a step."""
    body, lost = request_of(user, route), []

    async def fail(number):
        if number >= moment:
            lost.append(number)
            raise ConnectionError

    steps.watch(fail)
    user.http.post(f"{user.path}/{route}", json=body, headers={"Connection": "close"})
    steps.watch(None)
    return bool(lost)


@pytest.mark.parametrize("route", ["messages", "approval"])
def test_whichever_checkpoint_was_the_last_the_conversation_goes_on(start, route):
    service = start()
    steps = Steps(service, with_store=False)
    for moment in itertools.count():
        user = User(service)
        was_cut = lose_the_database_at(moment, user, steps, route)
        assert_it_ends_in_one_booking(user)
        if not was_cut:
            break
    assert moment > 4


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def send_to_a_doomed_worker(user, database_url, route, body):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    settings = {"AGENT_DATABASE_URL": database_url, "AGENT_LEASE_SECONDS": "1"}
    command = [sys.executable, "-m", "service.tests.doomed", str(port)]
    worker = subprocess.Popen(command, env=os.environ | settings)
    try:
        until(lambda: is_listening(port))
        with pytest.raises(httpx.TransportError):
            user.http.post(f"http://127.0.0.1:{port}{user.path}/{route}", json=body)
    finally:
        worker.kill()
    until(lambda: user.read()["unfinished"])
    assert "service stopped" in user.read()["problem"]


def test_a_message_survives_kill_9(user, database_url):
    send_to_a_doomed_worker(user, database_url, "messages", {"text": "Hello"})
    user.post("resume")
    assert user.texts() == ["Hello", "I heard: Hello"] and user.read()["problem"] is None


def test_an_action_happens_once_across_kill_9(user, database_url):
    body = request_of(user, "approval")
    send_to_a_doomed_worker(user, database_url, "approval", body)
    assert bookings(user) == [2]
    assert user.post("approval", **body).status_code == 409
    assert user.post("messages", text="Hello").status_code == 409
    assert_it_ends_in_one_booking(user)


def test_hanging_up_stops_the_model_and_keeps_the_question(user):
    with user.http.stream("POST", f"{user.path}/messages", json={"text": "wait"}) as response:
        assert next(response.iter_lines()) == "event: token"
    until(lambda: user.read()["unfinished"])
    assert user.read()["problem"] == "The run was stopped."
    scripted.may_finish.set()
    user.post("resume")
    assert user.texts() == ["wait", "I heard: wait"]


began = threading.Event()


@tool
async def slow() -> str:
    """Take a long time."""
    began.set()
    while not scripted.may_finish.is_set():
        await asyncio.sleep(0.01)
    return "Finished."


def hang_up_during_the_tool(user, route, **body):
    began.clear()
    with user.http.stream("POST", f"{user.path}/{route}", json=body):
        assert began.wait(60)


def test_hanging_up_stops_a_tool_that_reads(start):
    user = User(start(agent=small_agent(reading=[slow])))
    hang_up_during_the_tool(user, "messages", text="call slow")
    until(lambda: user.read()["unfinished"])
    assert "stopped" in user.answer() and user.say("Hello")[-1][0] == "done"


def test_an_approved_action_finishes_although_the_client_has_gone(start):
    user = User(start(agent=small_agent(acting=[slow])))
    user.say("call slow")
    hang_up_during_the_tool(user, "approval", id=user.read()["approval"]["id"], decisions=[APPROVE])
    assert user.read()["busy"]
    scripted.may_finish.set()
    until(lambda: not user.read()["busy"])
    assert "Finished." in user.texts()


def test_an_action_that_never_ends_blocks_nothing(start):
    user = User(start(agent=small_agent(acting=[slow]), timeout_seconds=2))
    user.say("call slow")
    assert user.decide(APPROVE)[-1] == ("error", {"detail": "The run took too long."})
    assert "perhaps after it had acted" in user.answer() and user.say("Hello")[-1][0] == "done"


def test_a_middleware_that_never_ends_blocks_nothing(start):
    @before_model
    async def hang(state, runtime):
        if state["messages"][-1].text == "hang":
            await asyncio.Event().wait()

    user = User(start(agent=small_agent(middleware=[hang]), timeout_seconds=2, lease_seconds=1))
    assert user.say("hang")[-1] == ("error", {"detail": "The run took too long."})
    assert user.say("Hello")[-1][0] == "done" and user.texts()[0] == "hang"
