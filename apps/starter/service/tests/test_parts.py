"""The tools and middleware that an agent may bring."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import date

import pytest
from fastapi import APIRouter
from langchain.agents import middleware as library
from langchain.messages import AIMessage, RemoveMessage, ToolMessage
from langchain.tools import ToolException, ToolRuntime, tool
from langchain_core.tools import StructuredTool
from langgraph.types import Command, interrupt

from service import Context, Parts, graph
from service.settings import Settings
from service.testing import User, until
from service.tests import scripted
from service.tests.small_agent import bookings, small_agent

APPROVE = {"type": "approve"}


@pytest.fixture
def user_with(start):
    return lambda **parts: User(start(agent=small_agent(**parts)))


def test_a_plain_function_is_a_tool_and_can_wait_for_approval(user_with):
    def peek() -> str:
        """Look in the hall."""
        return "Empty."

    async def sweep(minutes: int = 1) -> str:
        """Sweep the hall."""
        return f"Swept for {minutes} minutes."

    user = user_with(reading=[peek], acting=[sweep])
    user.say("call peek")
    assert "Empty." in user.answer()
    user.say("call sweep")
    user.decide({"type": "edit", "args": {"minutes": 5}})
    assert "Swept for 5" in user.answer()


@pytest.mark.parametrize("names", [["peek", "peek"], ["remember"]])
def test_no_tool_is_lost_to_another_with_its_name(names):
    tools = [tool(name, description="Look.")(lambda: "Empty.") for name in names]
    with pytest.raises(ValueError, match=f"Two tools are named {names[0]}"):
        graph.build(scripted.Scripted(), Parts("Be brief.", tools), Settings())


def test_an_agent_may_go_without_the_tool_that_remembers():
    assert list(graph.tools_by_name(Parts("Be brief."))) == ["remember"]
    assert graph.tools_by_name(Parts("Be brief.", remembers=False)) == {}


def test_an_agent_with_no_tools_answers(start):
    @asynccontextmanager
    async def bare(model):
        yield Parts("Be brief.", remembers=False)

    assert User(start(agent=replace(small_agent(), start=bare))).say("Hello")[-1][0] == "done"


def test_start_up_shut_down_and_routes(start):
    happened, routes = [], APIRouter()
    routes.get("/opening")(lambda: happened)

    @asynccontextmanager
    async def open_and_close(model):
        happened.append("opened")
        yield Parts("Be brief.")
        happened.append("closed")

    user = User(start(agent=replace(small_agent(), start=open_and_close, routes=routes)))
    assert user.http.get("/opening").json() == ["opened"]
    assert user.http.get("/opening", headers={"Authorization": "Bearer guess"}).status_code == 401
    user.service.stop()
    assert happened == ["opened", "closed"]


def test_the_model_gets_a_tool_exception_and_only_the_log_gets_other_errors(user_with, caplog):
    @tool
    def polite() -> str:
        """Fail with a message for the model."""
        raise ToolException("The hall is closed on Sundays.")

    @tool
    def broken() -> str:
        """Fail."""
        raise OSError("No reply from postgresql://ana:hunter2@db/ or /find?api_key=a1b2c3d4")

    user = user_with(reading=[polite, broken])
    user.say("call polite")
    assert user.answer() == "I heard: The hall is closed on Sundays."
    user.say("call broken")
    assert "The tool failed" in user.answer() and "No reply" not in user.answer()
    assert "OSError: No reply from postgresql://ana:[secret]@db/" in caplog.text
    assert "api_key=[secret]" in caplog.text


def test_an_artifact_is_in_the_events_and_the_history(user):
    streamed = [data["artifact"] for name, data in user.say("rules") if name == "line"]
    kept = [line["artifact"] for line in user.read()["lines"][1:]]
    assert streamed == kept and kept[1]["sources"][0]["title"] == "rules.md"


@pytest.mark.parametrize(
    ("artifact", "sent"), [(date(2026, 1, 2), "2026-01-02"), (object(), None), (10**30, None)]
)
def test_no_artifact_can_block_an_action(user_with, artifact, sent):
    @tool(response_format="content_and_artifact")
    def odd() -> tuple:
        """Return an odd artifact."""
        return "Done.", artifact

    user = user_with(acting=[odd])
    user.say("call odd")
    assert user.decide(APPROVE)[-1][0] == "done"
    assert user.read()["lines"][2]["artifact"] == sent and user.answer() == "I heard: Done."


def test_a_tool_with_a_json_schema_as_mcp_has_can_be_edited(user_with):
    schema = {"type": "object", "properties": {"lights": {"type": "integer"}}}
    switch = StructuredTool(
        name="switch", description="Switch.", args_schema=schema, func=lambda lights: f"{lights} on"
    )
    user = user_with(acting=[switch])
    user.say("call switch")
    for args in ({"lights": "many"}, {"lamps": 3}):
        decisions = [{"type": "edit", "args": args}]
        refused = user.post("approval", id=user.read()["approval"]["id"], decisions=decisions)
        assert refused.status_code == 422 and next(iter(args)) in refused.json()["detail"]
    user.decide({"type": "edit", "args": {"lights": 3}})
    assert user.answer().endswith("3 on")


def test_each_of_a_tools_own_interrupts_is_a_question_with_its_own_id(user_with):
    @tool
    def careful() -> str:
        """Ask twice."""
        return f"{interrupt('Sure?')} {interrupt('Really?')}"

    user = user_with(reading=[careful])
    user.say("call careful")
    first = user.read()["approval"]
    assert first["actions"] == [{"name": "confirm", "args": {"question": "Sure?"}}]
    user.decide(APPROVE)
    assert user.post("approval", id=first["id"], decisions=[APPROVE]).status_code == 409
    user.decide({"type": "reject"})
    assert user.answer() == "I heard: True False"


def test_synchronous_middleware_works_and_sees_the_edited_call(user_with):
    @library.wrap_tool_call
    def small_parties(request, handler):
        if request.tool_call["args"]["seats"] > 5:
            return ToolMessage("Too many.", tool_call_id=request.tool_call["id"], status="error")
        return handler(request)

    @library.wrap_model_call
    def shout(request, handler):
        reply = handler(request).result[0]
        return reply.model_copy(update={"content": reply.text.upper()})

    @library.before_model(can_jump_to=["end"])
    def closed(state, runtime):
        if state["messages"][-1].text == "Open?" and not runtime.store.search(("signs",)):
            return {"messages": [AIMessage("Closed.")], "jump_to": "end"}

    user = user_with(middleware=[small_parties, shout, closed])
    user.say("book 2 3")
    user.decide({"type": "edit", "args": {"room": "hall", "seats": 9}}, APPROVE)
    assert bookings(user) == [3] and user.answer() == "I HEARD: BOOKED 3 IN THE HALL."
    assert user.say("Open?")[0][1]["text"] == "Closed."


def test_synchronous_middleware_neither_queues_users_nor_hides_a_hang_up(user_with):
    together = threading.Barrier(40)  # More than any default pool of threads.

    @library.wrap_model_call
    def meet(request, handler):
        if request.messages[-1].text == "Hello":
            together.wait(60)
        return handler(request)

    user = user_with(middleware=[meet], streams=True)
    with ThreadPoolExecutor(together.parties) as pool:
        runs = pool.map(lambda _: User(user.service).say("Hello"), range(together.parties))
        assert {run[-1][0] for run in runs} == {"done"}
    with user.http.stream("POST", f"{user.path}/messages", json={"text": "wait"}) as response:
        next(response.iter_lines())
    until(lambda: user.read()["unfinished"])


def test_an_agents_own_limit_and_approvals_join_the_services(user_with):
    approval = library.HumanInTheLoopMiddleware({"look_up": {"allowed_decisions": ["approve"]}})
    errors = library.ToolErrorMiddleware(lambda error, request: None)
    user = user_with(middleware=[library.ModelCallLimitMiddleware(run_limit=2), approval, errors])
    user.say("loop")
    assert len(user.calls()) == 2
    user.say("rules")
    waiting = user.read()["approval"]["id"]
    assert user.post("approval", id=waiting, decisions=[{"type": "reject"}]).status_code == 422
    user.decide(APPROVE)
    user.say("book 2")
    assert bookings(user) == [] and user.read()["approval"]


def test_middleware_that_rewrites_the_messages_repeats_no_line(user_with):
    user = user_with(middleware=[library.PIIMiddleware("email")])
    user.say("Hello")
    lines = [data["text"] for name, data in user.say("I am ana@example.com") if name == "line"]
    assert lines == ["I heard: I am [REDACTED_EMAIL]"]


def test_actions_stay_apart_when_middleware_removes_old_messages(user_with):
    @library.before_agent
    def forget(state, runtime):
        return {"messages": [RemoveMessage(id=each.id) for each in state["messages"][:-1]]}

    user = user_with(middleware=[forget])
    for seats in (1, 2, 3):
        user.say(f"book {seats}")
        user.decide(APPROVE)
    assert bookings(user) == [1, 2, 3]


def test_a_call_that_needs_no_approval_is_saved_before_it_runs(user_with):
    @library.wrap_tool_call
    def read_the_history(request, handler):
        saved.extend(user.calls())
        return handler(request)

    only_large = {
        "allowed_decisions": ["approve"],
        "when": lambda r: r.tool_call["args"]["seats"] > 5,
    }
    approval, saved = library.HumanInTheLoopMiddleware({"book": only_large}), []
    user = user_with(middleware=[approval, read_the_history])
    user.say("book 2")
    assert saved == [("book", {"room": "hall", "seats": 2})] and bookings(user) == [2]

    saved.clear()
    user = user_with(middleware=[read_the_history])
    user.say("rules")  # Any tool may use action_key, and a resume must give it the same one.
    assert saved == [("look_up", {})]


def test_the_librarys_retry_sees_a_failed_model(user_with):
    user = user_with(middleware=[library.ModelRetryMiddleware(max_retries=2, initial_delay=0)])
    before = len(scripted.prompts)
    user.say("fail")
    assert len(scripted.prompts) == before + 3 and "sk-secret" not in str(user.read())


def test_middleware_that_always_raises_on_a_call_blocks_nothing(user_with):
    @library.after_model
    def no_calls(state, runtime):
        assert not state["messages"][-1].tool_calls

    user = user_with(middleware=[no_calls])
    assert user.say("book 2")[-1][0] == "error" and user.say("Hello")[-1][0] == "done"
    assert [each.type for each in scripted.prompts[-1][1:]] == ["human", "human"]
    assert bookings(user) == []


def test_tools_that_hang_stop_no_other_run(start):
    release = threading.Event()

    @tool
    def hang() -> str:
        """Never answer."""
        return str(release.wait(120))

    service = start(agent=small_agent(reading=[hang]), timeout_seconds=3)
    try:
        with ThreadPoolExecutor(36) as pool:  # More than any default pool of threads.
            runs = pool.map(lambda _: User(service).say("call hang"), range(36))
            assert {run[-1][1]["detail"] for run in runs} == {"The run took too long."}
        assert User(service).say("rules")[-1][0] == "done"
    finally:
        release.set()


@pytest.mark.parametrize("form", ["text", "blocks", "command"])
def test_a_huge_result_is_cut_before_it_is_kept_or_sent(start, form):
    @tool
    def export(runtime: ToolRuntime[Context]):
        """Give everything."""
        text = "row " * 5000
        content = [{"type": "text", "text": text}] if form == "blocks" else text
        result = ToolMessage(content, artifact=[text], tool_call_id=runtime.tool_call_id)
        return Command(update={"messages": [result]}) if form == "command" else result

    user = User(start(agent=small_agent(reading=[export]), max_result_characters=1000))
    assert len(str(user.say("call export"))) < 5000
    kept = user.read()["lines"][2]
    assert kept["text"].endswith("too long.]") and kept["artifact"] is None


def test_the_user_may_answer_in_a_tools_place(user_with):
    review = library.HumanInTheLoopMiddleware({"look_up": {"allowed_decisions": ["respond"]}})
    user = user_with(middleware=[review])
    user.say("rules")
    assert user.read()["approval"]["actions"][0]["decisions"] == ["respond"]
    user.decide({"type": "respond", "message": "Dogs are welcome."})
    assert user.answer() == "I heard: Dogs are welcome."


def test_the_user_is_shown_nothing_that_was_written_for_the_model(user_with):
    @tool
    def broken() -> str:
        """Fail."""
        raise OSError

    user = user_with(reading=[broken])
    for said in ("call broken", "call missing", "call book", "book 2"):
        user.say(said)
        if user.read()["approval"]:
            user.decide(APPROVE if said == "call book" else {"type": "reject"})
    assert [line["text"] for line in user.read()["lines"] if line["role"] == "tool"] == [
        "The tool failed, perhaps after it had acted.",
        "There is no such tool.",
        "The tool could not take those values, so it did not run.",
        "You rejected this.",
    ]
    assert "Error" not in user.say("fail")[-1][1]["detail"]


def test_an_unknown_field_is_refused(user):
    user.say("book 2")
    waiting = user.read()["approval"]["id"]
    for refused in (
        user.http.post("/threads", json={"titel": "Hello"}),
        user.post("messages", text="Look at this.", image="data:"),
        user.post("approval", id=waiting, decisions=[APPROVE | {"arguments": {"seats": 1}}]),
    ):
        assert refused.status_code == 422 and "not permitted" in refused.json()["detail"]
    assert bookings(user) == []


def test_a_limit_on_tool_calls_counts_the_first_too(user_with):
    user = user_with(middleware=[library.ToolCallLimitMiddleware(run_limit=2)])
    user.say("loop")
    assert user.texts().count("There are no bookings.") == 2
