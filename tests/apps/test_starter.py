"""`course new`, and the new project's own checks, on the course's libraries."""

import os
import subprocess
import sys

import httpx
import postgres
import pytest

from course_tools import starter
from helpers import CourseError
from helpers.config import files
from helpers.servers import Server

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    starter.new(folder := tmp_path_factory.mktemp("new") / "my agent")
    return folder


def run(project, *command):
    done = subprocess.run([sys.executable, "-m", *command], cwd=project, capture_output=True)
    assert done.returncode == 0, (done.stdout + done.stderr).decode()


@pytest.mark.parametrize("command", ["ruff check", "mypy", "pytest -q"])
def test_its_own_checks_pass(project, command):
    run(project, *command.split())


def test_its_promises_hold_on_postgresql(project):
    with postgres.running() as database:
        os.environ["TEST_DATABASE_URL"] = database.url
        run(project, "pytest", "-q", "service/tests/test_service.py")


def test_studios_server_runs_it(project):
    command = ["langgraph_cli", "dev", "--no-browser", "--no-reload"]
    server = Server(*command, cwd=project, ready="/ok")
    question = {"messages": [{"role": "user", "content": "What does green tea cost?"}]}
    body = {"assistant_id": "agent", "input": question, "context": {"user": "me"}}
    try:
        state = httpx.post(f"{server.url}/runs/wait", json=body, timeout=60, trust_env=False).json()
    finally:
        server.kill()
    assert [each["type"] for each in state["messages"]] == ["human", "ai", "tool", "ai"]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("AGENT_MODEL", "nobody:nothing"),
        ("AGENT_OPTIONS", "api_key=secret"),
        ("AGENT_DATABASE_URL", "mysql://me:secret@localhost/shop"),
        ("AGENT_DATABASE_URL", "sqlite:///agent"),
    ],
)
def test_a_bad_setting_gets_one_line(project, name, value):
    os.environ[name] = value
    command = [sys.executable, "-m", "agent", "serve"]
    done = subprocess.run(command, cwd=project, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1 and len(done.stderr.splitlines()) == 1
    assert name in done.stderr and "secret" not in done.stderr


def test_it_stands_alone_with_the_courses_replay_and_versions(project):
    for source in (files.PACKAGE / "replay").glob("*.py"):
        assert (project / "replay" / source.name).read_bytes() == source.read_bytes()
    assert not any("helpers" in path.read_text("utf-8") for path in project.rglob("*.py"))
    ours, theirs = (
        {line.split()[0] for line in (folder / "requirements.txt").read_text().splitlines()}
        for folder in (project, files.original_folder())
    )
    assert ours <= theirs


@pytest.mark.parametrize("name", [".", "notes.txt"])
def test_anything_but_an_empty_folder_is_refused(tmp_path, name):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(CourseError, match="not an empty folder"):
        starter.new(tmp_path / name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
