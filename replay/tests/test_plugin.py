"""The fixture, as a reader uses it: in an empty folder, from a terminal."""

import os
import shlex
import shutil
import subprocess
import sys

import pytest

AGENT = """
from openai import OpenAI, OpenAIError

def ask(text):
    try:
        messages = [{"role": "user", "content": text}]
        return OpenAI().chat.completions.create(model="m", messages=messages).choices[0]
    except OpenAIError:
        return None
"""
TESTS = """
import pytest
from agent import ask

@pytest.mark.parametrize("drink", ["Tea / milk", "tea / milk"])
def test_drink(replay, drink):
    assert ask(drink).message.content == f"You said: {drink}"

def test_forgiving(replay):
    ask("One")
    ask("Two")
"""


@pytest.fixture
def run(tmp_path, server):
    (tmp_path / "agent.py").write_text(AGENT)
    (tmp_path / "test_agent.py").write_text(TESTS)
    os.environ.update(OPENAI_BASE_URL=server.url, OPENAI_API_KEY="sk-secret")

    def run(*arguments):
        command = [sys.executable, "-B", "-m", "pytest", "-q", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout

    return run


def test_it_records_only_when_told_to_and_then_needs_no_server(run, server, tmp_path):
    report = run()
    assert "3 failed" in report and server.calls == []
    command = shlex.split(report.partition("To record it, run: pytest ")[2].splitlines()[0])
    assert "1 passed" in run(*command) and len(server.calls) == 1
    assert "3 passed" in run("--record", "-n", "2") and len(server.calls) == 4
    assert len({path.name.lower() for path in tmp_path.glob("tapes/test_agent/*")}) == 3
    del os.environ["OPENAI_BASE_URL"], os.environ["OPENAI_API_KEY"]
    assert "3 passed in" in run() and len(server.calls) == 4


def test_a_change_shows_its_difference_and_unused_replies_are_reported_and_dropped(run, tmp_path):
    tests, tape = tmp_path / "test_agent.py", tmp_path / "tapes/test_agent/test_forgiving.json"
    run("--record")
    tests.write_text(TESTS.replace("Two", "Too"))
    assert 'is "Too" where the nearest recording has "Two"' in run()
    tests.write_text(TESTS.replace('ask("Two")', ""))
    assert "1 unused in test_forgiving.json" in run("-n", "2") and "Two" in tape.read_text()
    assert "3 passed in" in run("--record") and "Two" not in tape.read_text()


def test_the_folder_works_when_it_is_copied_away(run, tmp_path, pytestconfig):
    shutil.copytree(pytestconfig.rootpath / "agent_replay", tmp_path / "replay")
    (tmp_path / "helpers.py").write_text("raise ImportError")
    (tmp_path / "conftest.py").write_text('pytest_plugins = ["replay.plugin"]')
    assert "3 passed" in run("--disable-plugin-autoload", "--record")
