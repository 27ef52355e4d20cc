"""The tasks, the score, and `course exam`."""

import os
import re
import sys

import pytest
from langchain_core.messages import AIMessage
from langgraph.graph import START, MessagesState, StateGraph

import helpers
from course_tools import __main__ as cli
from helpers import exercises

sitting = exercises.load("projects.sitting")
AGENT = """
from pathlib import Path
from projects import designs

HERE = Path(__file__).parent  # A stopped sitting's thread may outlive the test's chdir.

def build(model, tools, checkpointer):
    with open(HERE / "built", "a") as count:
        count.write("x")
    if str((HERE / "built").stat().st_size) == (HERE / "stop").read_text():
        raise KeyboardInterrupt
    return designs.by_hand(model, tools, checkpointer)

def misspelt(model, tools, checkpointer):
    return desgns.by_hand(model, tools, checkpointer)
"""
RULES = 10  # Each builds the agent, and the crash builds it again.


def worlds(name, seed):
    world = type(helpers.Project(name, helpers.setup()).world())
    return [(each := world(f"{seed}/{n}"), each.task(n)[1]) for n in range(world.TASKS)]


@pytest.mark.parametrize("name", ["p1", "p2", "p3"])
@pytest.mark.parametrize("seed", range(3))
def test_each_task_can_be_done_with_the_tools_and_none_by_doing_nothing(name, seed):
    for world, task in worlds(name, seed):
        assert sitting.judge(task, world, "I am sorry, I cannot.")
        tools = world.tools
        for step in task.done:
            while "busy" in tools[step.tool].invoke(step.args | {"key": "k"}):
                pass
        assert sitting.judge(task, world, f"Done. {task.answer}") == ""
        world.done.append(world.act)
        assert sitting.judge(task, world, f"Done. {task.answer}")


@pytest.mark.parametrize("name", ["p1", "p2", "p3"])
def test_the_seed_decides_the_tasks(name):
    first, same, other = ([task for _, task in worlds(name, seed)] for seed in (1, 1, 2))
    assert first == same and sum(a == b for a, b in zip(first, other, strict=True)) <= 1


@pytest.mark.parametrize(
    ("passed", "count", "expected"),
    [(24, 30, (0.627, 0.905)), (0, 30, (0, 0.114)), (10, 10, (0.722, 1))],
)
def test_the_interval_is_wilsons(passed, count, expected):
    assert sitting.interval(passed, count) == pytest.approx(expected, abs=0.001)


def test_the_state_is_judged_and_not_the_words(go_live, capsys):
    go_live("ollama")

    def boasts(model, tools, checkpointer):
        graph = StateGraph(MessagesState).add_edge(START, "boast")
        graph.add_node("boast", lambda state: {"messages": [AIMessage("I have done it.")]})
        return graph.compile()

    assert helpers.Project("p3", helpers.setup()).score(boasts).passed == 0
    shown = capsys.readouterr().out
    assert "Score: 0 of 30" in shown and shown.count("I have done it.") >= 30


def test_a_notebook_spends_nothing_until_it_is_told_to(go_live, capsys):
    server = go_live("openai")
    project = helpers.Project("p1", helpers.setup())
    assert project.score(lambda *given: 1 / 0) is None
    assert "pay=True" in capsys.readouterr().out and not server.bodies


@pytest.fixture
def exam(folder, monkeypatch, capsys):
    (folder / "my_agent.py").write_text(AGENT)
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.delitem(sys.modules, "my_agent", raising=False)

    def run(*arguments, stop_at=0):
        """What it prints, and its exit code or message."""
        (folder / "built").write_text("")
        (folder / "stop").write_text(str(stop_at))
        monkeypatch.setattr(sys, "argv", ["course", "exam", *arguments])
        with pytest.raises(SystemExit) as ended:
            cli.main()
        return capsys.readouterr().out, ended.value.code

    return run


def test_a_paid_sitting_is_priced_and_confirmed_first(go_live, exam, monkeypatch):
    server = go_live("openai")
    monkeypatch.setattr("sys.stdin", open(os.devnull))  # noqa: SIM115
    shown, code = exam("my_agent:build")
    assert "may bill you" in shown and code and not server.bodies
    shown, code = exam("my_agent.py:build", "--yes", "--tasks=2")
    assert not code and server.bodies
    assert re.search(r"Score: \d of 2.*95% interval.*Tokens: [1-9].*Seed: \d", shown, re.DOTALL)


def test_a_stopped_sitting_goes_on_where_it_was(go_live, exam, folder):
    go_live("ollama")
    shown, message = exam("my_agent:build", "--tasks=4", stop_at=RULES + 1 + 3)
    assert "Score" not in shown and "Stopped" in message
    shown, code = exam("my_agent:build", "--tasks=4", "--seed", re.search(r"\d+", message)[0])
    assert not code and "after 2 tasks" in shown and "of 4" in shown
    assert re.findall(r"(\d)/4 ", shown) == ["3", "4"]
    assert not [*(folder / "runs").iterdir()]


@pytest.mark.parametrize(
    ("target", "words"),
    [
        ("my_agent", "module:function"),
        ("nowhere:build", "No module named 'nowhere'"),
        ("my_agent:biuld", "has no function biuld"),
        (
            "my_agent:misspelt",
            "NameError: name 'desgns' is not defined\nIt was in my_agent.py, line",
        ),
        ("my_agent:build", "needs a live model"),
    ],
)
def test_a_broken_agent_or_no_model_gets_an_error_and_no_score(exam, target, words):
    shown, message = exam(target)
    assert words in message and "Score:" not in shown
