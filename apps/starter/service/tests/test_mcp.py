"""Tools from a real MCP server."""

import socket
import threading
from contextlib import asynccontextmanager, contextmanager
from dataclasses import replace
from typing import Annotated

import pytest
import uvicorn
from langchain.agents.middleware import wrap_tool_call
from langchain.mcp import MCPAdapter
from langgraph.errors import GraphBubbleUp
from mcp.server import MCPServer
from mcp.server.mcpserver import Elicit, Resolve
from pydantic import BaseModel

from service import Parts, mcp
from service.testing import User, until
from service.tests.small_agent import small_agent

APPROVE = {"type": "approve"}


class Size(BaseModel):
    inches: int


def ask_size():
    return Elicit("Which size?", Size)


@pytest.fixture
def desk():
    server = MCPServer("desk")
    server.done = []

    @server.tool()
    def unlock(user: str, idempotency_key: str, minutes: int = 5) -> str:
        """Unlock an account."""
        server.done.append((user, idempotency_key))
        return "Unlocked."

    @server.tool()
    def reboot() -> str:
        """Restart the printer."""
        server.done.append("reboot")
        return "Restarted."

    @server.tool()
    def order(size: Annotated[Size, Resolve(ask_size)]) -> str:
        """Order a screen."""
        return f"Ordered {size.inches} inches."

    return server


def agent_with(target, *middleware):
    @asynccontextmanager
    async def start(model):
        async with mcp.open_mcp(target) as server:
            yield Parts("Be brief.", [], server.tools("unlock", "reboot", "order"), middleware)

    return replace(small_agent(), start=start)


def crashing(times):
    """Ends the run just after the tool has acted, with no result saved, as a killed worker does."""
    crashes = iter(range(times, 0, -1))

    @wrap_tool_call
    async def crash(request, handler):
        result = await handler(request)
        if next(crashes, 0):
            raise Crash
        return result

    return crash


class Crash(GraphBubbleUp):
    pass


def test_a_tool_gets_the_user_and_after_a_crash_the_same_key(start, desk):
    user = User(start(agent=agent_with(desk, crashing(1))))
    schema = user.service.app.state.worker.agent.acting["unlock"].args
    assert [*schema] == ["minutes"]
    user.say("call unlock")
    user.decide({"type": "edit", "args": {"minutes": 9}})
    user.post("resume")
    assert "Unlocked." in user.answer()
    assert len(desk.done) == 2 and set(desk.done) == {(user.name, desk.done[0][1])}


@pytest.mark.parametrize("is_ours", [True, False])
def test_a_tool_with_no_key_asks_before_each_repeat(start, desk, is_ours):
    @asynccontextmanager
    async def with_the_librarys_adapter(model):
        async with MCPAdapter(desk) as adapter:
            yield Parts("Be brief.", [], await adapter.list_tools(), [crashing(2)])

    agent = agent_with(desk, crashing(2))
    user = User(start(agent=agent if is_ours else replace(agent, start=with_the_librarys_adapter)))
    user.say("call reboot")
    for count in (1, 2):
        user.decide(APPROVE)
        user.post("resume")
        assert "run it again?" in str(user.read()["approval"]) and len(desk.done) == count
    user.decide({"type": "reject"})
    assert "not repeated" in user.texts()[2] and len(desk.done) == 2


def test_a_servers_question_is_a_form(start, desk):
    user = User(start(agent=agent_with(desk)))
    user.say("call order")
    user.decide(APPROVE)
    form = user.read()["approval"]
    assert form["actions"] == [
        {"name": "order", "args": {"inches": None}, "question": "Which size?"}
    ]
    assert user.post("approval", id=form["id"], decisions=[APPROVE]).status_code == 422
    user.decide({"type": "edit", "args": {"inches": 27}})
    assert user.answer() == "I heard: Ordered 27 inches."
    user.say("call order")
    user.decide(APPROVE)
    assert user.decide({"type": "reject"})[-1][0] == "done" and not user.read()["approval"]


@contextmanager
def serving(desk, listener):
    server = uvicorn.Server(uvicorn.Config(desk.streamable_http_app(), log_config=None))
    (thread := threading.Thread(target=server.run, args=[[listener]])).start()
    try:
        yield until(lambda: server.started)
    finally:
        server.should_exit = True
        thread.join()


def test_the_service_starts_while_the_server_is_down_and_uses_it_later(start, desk, monkeypatch):
    monkeypatch.setattr(mcp, "PAUSE", 0.1)
    (listener := socket.socket()).bind(("127.0.0.1", 0))
    user = User(start(agent=agent_with(f"http://127.0.0.1:{listener.getsockname()[1]}/mcp")))
    user.say("call reboot")
    user.decide(APPROVE)
    assert "cannot be reached" in user.answer()
    with serving(desk, listener):
        until(lambda: user.service.app.state.worker.agent.acting["reboot"].metadata)
        user.say("call reboot")
        user.decide(APPROVE)
    assert desk.done == ["reboot"]
