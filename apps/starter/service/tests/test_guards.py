"""The client gets only what the agent's middleware lets through."""

import pytest
from langchain.agents.middleware import (
    PIIMiddleware,
    after_agent,
    after_model,
    before_model,
    wrap_model_call,
)
from langchain.tools import tool

from service.testing import User
from service.tests.provider import chunk
from service.tests.scripted import Scripted, prompts
from service.tests.small_agent import bookings, small_agent

MAIL = "ana@example.org"


@tool
def owner() -> str:
    """Say who owns the booking."""
    return f"It is {MAIL}"


def censor(state, runtime):
    if MAIL in (last := state["messages"][-1]).text:
        return {"messages": [last.model_copy(update={"content": "I cannot say."})]}


@wrap_model_call
async def censor_around(request, handler):
    reply = (await handler(request)).result[0]
    return reply.model_copy(update={"content": reply.text.replace(MAIL, "somebody")})


@before_model
def refuse_results(state, runtime):
    assert MAIL not in state["messages"][-1].text


def pii(strategy, **where):
    return PIIMiddleware("email", strategy=strategy, apply_to_input=False, **where)


def seen_by(user, told, role):
    texts = [data["text"] for name, data in told if name == "token" or data.get("role") == role]
    return " ".join(texts + [each["text"] for each in user.read()["lines"] if each["role"] == role])


@pytest.mark.parametrize(
    ("guard", "role", "ending"),
    [
        (after_model(censor), "ai", "done"),
        (after_agent(censor), "ai", "done"),
        (censor_around, "ai", "done"),
        (pii("block", apply_to_output=True), "ai", "error"),
        (pii("redact", apply_to_tool_results=True), "tool", "done"),
        (refuse_results, "tool", "error"),
    ],
)
def test_what_a_guard_stops_is_neither_streamed_nor_read_later(start, guard, role, ending):
    user = User(start(agent=small_agent([owner], middleware=[guard])))
    told = user.say("call owner")
    assert told[-1][0] == ending and MAIL not in seen_by(user, told, role)
    told = user.say("Hello")
    assert MAIL not in seen_by(user, told, role)
    assert [data["text"] for name, data in told if name == "line"][-1] == "I heard: Hello"


def test_a_guarded_run_still_asks_for_approval(start):
    user = User(start(agent=small_agent(middleware=[after_model(censor)])))
    assert [name for name, data in user.say("book 2")] == ["line", "approval", "done"]
    assert [name for name, data in user.decide({"type": "approve"})] == ["line", "line", "done"]
    assert bookings(user) == [2]


def test_a_middlewares_own_call_is_never_streamed(start):
    @wrap_model_call
    async def grade(request, handler):
        await Scripted().ainvoke("The risk is high.")
        return await handler(request)

    told = User(start(agent=small_agent(middleware=[grade], streams=True))).say("Hello")
    assert "".join(data["text"] for name, data in told if name == "token") == "I heard: Hello"


def test_a_think_block_is_neither_streamed_nor_kept(provider, user_of):
    pieces = ["<thi", "nk>He is rude.</th", "ink>\n\nGood", " day."]
    user = user_of(provider(lambda _: [*(chunk(None, content=p) for p in pieces), chunk()]))
    told = user.say("Hello")
    assert "".join(data["text"] for name, data in told if name == "token") == "Good day."
    assert user.answer() == "Good day."


def test_a_refused_message_neither_blocks_the_next_nor_reaches_the_model_with_it(start):
    user = User(start(agent=small_agent(middleware=[PIIMiddleware("email", strategy="block")])))
    assert user.say(f"I am {MAIL}")[-1][0] == "error" and user.say("Hello")[-1][0] == "done"
    assert MAIL not in str(prompts[-1])


def test_what_is_taken_out_of_a_result_does_not_stay_in_its_artifact(start):
    @tool(response_format="content_and_artifact")
    def search() -> tuple[str, dict]:
        """Search the documents."""
        return f"Ask {MAIL}", {"sources": [{"title": "Help", "text": f"Ask {MAIL}"}]}

    guard = pii("redact", apply_to_tool_results=True)
    user = User(start(agent=small_agent([search], middleware=[guard])))
    assert MAIL not in str([user.say("call search"), user.read()])
    user.say("rules")
    assert user.read()["lines"][-2]["artifact"]
