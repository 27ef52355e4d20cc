"""`make eval`, on the small agent and a scripted model."""

import asyncio

import pytest
from langchain.agents.middleware import wrap_tool_call
from langchain.messages import ToolMessage

from service.evaluation import EvaluationError, evaluate
from service.settings import Settings
from service.tests.scripted import Scripted
from service.tests.small_agent import small_agent

CASES = """
[list]
say = ["hello", "bookings"]
tools = ["list_bookings"]
answer_has = ['NO bookings']

[book]
say = "book 2"
tools = "book"
arguments = { seats = 2 }

[greeting]
say = "안녕"
tools = []
answer_lacks = ['sorry']

[known-fault]
say = "hello"
answer_has = ['goodbye']
"""


@pytest.fixture
def run(tmp_path):
    def run(cases=CASES, agent=None, **options):
        (tmp_path / "cases.toml").write_text(cases, "utf-8-sig")
        chosen = agent or small_agent()
        return asyncio.run(evaluate(chosen, Scripted(), Settings(), tmp_path, **options))

    return run


def test_a_fault_that_the_baseline_has_is_shown_but_is_not_worse(run, capsys):
    run(save=True)
    capsys.readouterr()
    assert run() == []
    printed = capsys.readouterr().out
    assert "fails       known-fault" in printed and "3 of 4 pass" in printed


def test_a_changed_agent_has_each_worse_case_named(run, capsys, tmp_path):
    @wrap_tool_call
    async def broken(request, handler):
        return ToolMessage("Nine bookings.", tool_call_id=request.tool_call["id"])

    run(save=True)
    saved = (tmp_path / "baseline.json").read_bytes()
    assert run(agent=small_agent(middleware=[broken])) == ["list"]
    printed = capsys.readouterr().out
    assert "should match: NO bookings" in printed and "was: list_bookings" in printed
    assert (tmp_path / "baseline.json").read_bytes() == saved


@pytest.mark.parametrize(
    ("old", "new", "worse"),
    [
        ('"book 2"', '"book 3"', ["book"]),
        ('"book 2"', '["book 2", "book 2"]', ["book"]),
        ('"안녕"', '"bookings"', ["greeting"]),
        ('"안녕"', '"Sorry!"', ["greeting"]),
        ("[known-fault]", "[renamed]", ["renamed"]),
        ("['goodbye']", "['goodbye']\ntools = ['book']", ["known-fault"]),
        ("['NO bookings']", "['NO bookings']\nsources = ['rules.md']", ["list"]),
    ],
)
def test_each_kind_of_expectation_can_fail(run, old, new, worse):
    run(save=True)
    assert run(CASES.replace(old, new)) == worse


def test_one_that_gets_better_does_not_hide_one_that_gets_worse(run):
    run(save=True)
    swapped = CASES.replace('say = "hello"', 'say = "goodbye"').replace("안녕", "sorry")
    assert run(swapped) == ["greeting"]


def test_nothing_is_approved(run):
    ran = []

    @wrap_tool_call
    async def watch(request, handler):
        ran.append(request.tool_call["name"])
        return await handler(request)

    run(agent=small_agent(middleware=[watch]), save=True)
    assert ran == ["list_bookings"]


def test_a_model_that_fails_never_becomes_the_baseline(run, tmp_path):
    with pytest.raises(EvaluationError, match="greeting could not be run"):
        run(CASES.replace("안녕", "fail"), save=True)
    assert not (tmp_path / "baseline.json").exists()
    run(save=True)
    assert run(CASES.replace("hello", "fail")) == ["list", "known-fault"]


def test_with_no_baseline_every_case_must_pass(run):
    assert run() == ["known-fault"]


@pytest.mark.parametrize(
    ("cases", "cause"),
    [
        ("", "no cases"),
        ("[a]\nsay = hello", "line 2"),
        ("[a]\nsay = 'hello'", "could never fail"),
        ("[a]\nsay = 'hello'\ntool = ['book']", "a.tool"),
        ("[a]\nsay = 'hello'\nanswer_has = ['(']", "a.answer_has.*regular expression"),
        ('[a]\nsay = "hello"\nanswer_lacks = ["\\bno\\b"]', "single quotes"),
    ],
)
def test_a_mistake_in_the_cases_is_named(run, cases, cause):
    with pytest.raises(EvaluationError, match=cause):
        run(cases, save=True)


def test_a_case_may_name_its_user_and_allow_a_tool_without_requiring_it(run):
    users = []

    @wrap_tool_call
    async def watch(request, handler):
        users.append(request.runtime.context.user)
        return await handler(request)

    cases = """
    called = { say = "bookings", user = "ana", tools = [], may_call = "list_bookings" }
    not-called = { say = "hello", tools = [], may_call = "list_bookings" }
    not-allowed = { say = "bookings", tools = [], may_call = "book" }
    """
    assert run(cases, small_agent(middleware=[watch])) == ["not-allowed"]
    assert users == ["ana", "not-allowed"]


def test_may_call_without_tools_is_refused_since_it_would_forbid_nothing(run):
    with pytest.raises(EvaluationError, match="may_call needs tools"):
        run('a = { say = "hello", may_call = "book", answer_has = "hello" }')


@pytest.mark.parametrize(
    ("say", "fault"),
    [
        (["loop"], "reached its limit of steps"),
        (["call broken"], "broken crashed"),
        (["call broken", "Hello"], "after message 1: broken crashed"),
        (["call picky"], "picky refused its arguments"),
    ],
)
def test_a_run_that_went_wrong_fails_whatever_the_case_expects(run, capsys, say, fault):
    def broken() -> str:
        """Fail."""
        raise OSError

    def picky(number: int) -> str:
        """Need a number."""
        return "Thanks."

    agent = small_agent(reading=[broken, picky])
    assert run(f"[one]\nsay = {say}\nanswer_lacks = 'sorry'", agent) == ["one"]
    assert fault in capsys.readouterr().out
