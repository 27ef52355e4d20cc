"""`course new`, and the new project's own checks, on the course's libraries."""

import gzip
import json
import os
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import httpx
import postgres
import psycopg
import pytest
import yaml

import agent_replay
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
    return done.stdout.decode()


@pytest.mark.parametrize("command", ["ruff check", "mypy", "pytest -q tests"])
def test_its_own_checks_pass(project, command):
    run(project, *command.split())


@contextmanager
def serving(project, token, command=("serve",), **settings):
    """A client of `python -m agent serve`."""
    server = Server("agent", *command, cwd=project, ready="/health", env=settings)
    headers = {"Authorization": f"Bearer {token}"}
    try:
        with httpx.Client(
            base_url=server.url, headers=headers, timeout=60, trust_env=False
        ) as http:
            yield http
    finally:
        server.kill()


def decide(http, path, decision):
    waiting = http.get(path).json()["approval"]
    return http.post(f"{path}/approval", json={"id": waiting["id"], "decisions": [decision]})


GREENHOUSE = """
from contextlib import asynccontextmanager, nullcontext

from langchain.agents.middleware import wrap_tool_call
from langchain.mcp import MCPAdapter
from mcp.server import MCPServer

from service import Agent, Parts
from service.tests.scripted import Scripted

server = MCPServer("greenhouse")


@server.tool()
def water(litres: int = 1) -> str:
    "Water the plants."
    return f"Poured {litres} litres."


@wrap_tool_call
def synchronous(request, handler):
    return handler(request)


@asynccontextmanager
async def start(model):
    async with MCPAdapter(server) as adapter:
        yield Parts("You keep a greenhouse.", [], await adapter.list_tools(), [synchronous])


AGENT = Agent("Greenhouse", start, lambda name: nullcontext(Scripted()))
"""


@pytest.fixture(scope="module")
def greenhouse(tmp_path_factory):
    """A project with nothing left of the shop: its one tool comes from an MCP server."""
    starter.new(folder := tmp_path_factory.mktemp("greenhouse"))
    shutil.rmtree(folder / "agent")
    shutil.rmtree(folder / "tests")
    (folder / "agent").mkdir()
    (folder / "agent/__main__.py").write_text("from service.cli import main\n\nmain()\n")
    (folder / "agent/graph.py").write_text(GREENHOUSE)
    return folder


def test_the_services_tests_pass_whatever_the_agent_is(greenhouse):
    run(greenhouse, "pytest", "-q", "service/tests")


def test_an_unrelated_agent_is_served_and_its_mcp_call_is_edited(greenhouse):
    with serving(greenhouse, run(greenhouse, "agent", "token", "ana").strip()) as http:
        path = "/threads/" + http.post("/threads").json()["id"]
        http.post(f"{path}/messages", json={"text": "call water"})
        assert decide(http, path, {"type": "edit", "args": {"litres": "lots"}}).status_code == 422
        assert "Poured 5" in decide(http, path, {"type": "edit", "args": {"litres": 5}}).text
        assert http.get("/about").json()["title"] == "Greenhouse"


def test_its_promises_hold_on_postgresql_behind_pgbouncer(project, monkeypatch):
    with postgres.running() as database, postgres.pooled(database) as url:
        monkeypatch.setenv("AGENT_DATABASE_URL", url)
        with ThreadPoolExecutor() as pool:  # Both find the database empty.
            assert all(pool.map(lambda name: run(project, "agent", "token", name), "ab"))
        monkeypatch.setenv("TEST_DATABASE_URL", url)
        tests = [
            f"service/tests/test_{name}.py" for name in ("service", "interruptions", "storage")
        ]
        run(project, "pytest", "-q", *tests)
        with psycopg.connect(database.url) as connection:
            assert not connection.execute(
                "SELECT 1 FROM pg_locks WHERE locktype = 'advisory'"
            ).rowcount


def test_the_compose_files_command_and_settings_work_outside_docker(project, monkeypatch):
    services = yaml.safe_load((project / "compose.yaml").read_text())["services"]
    agent, theirs = services["agent"], services["database"]["environment"]
    user = theirs["POSTGRES_USER"]  # The image also makes a database with this name.
    assert agent["environment"]["PGPASSWORD"] == theirs["POSTGRES_PASSWORD"]
    with postgres.running() as database:
        with psycopg.connect(database.url, autocommit=True) as connection:
            connection.execute(f"CREATE USER {user}")
            connection.execute(f"CREATE DATABASE {user} OWNER {user}")
        url = agent["environment"]["AGENT_DATABASE_URL"]
        assert "@database/" in url
        here = url.replace("@database/", f"@127.0.0.1:{database.port}/")
        monkeypatch.setenv("AGENT_DATABASE_URL", here)
        command = [word.replace("0.0.0.0", "127.0.0.1") for word in agent["command"]]
        with serving(project, run(project, "agent", "token", "ana").strip(), command) as http:
            path = "/threads/" + http.post("/threads").json()["id"]
            reply = http.post(f"{path}/messages", json={"text": "What does green tea cost?"})
    assert "6 euros" in reply.text and "event: done" in reply.text


@contextmanager
def restored(kind, dump, folder):
    if kind == "sqlite":
        with closing(sqlite3.connect(folder / "agent.sqlite")) as connection:
            connection.executescript(dump)
        yield f"sqlite:///{folder}/agent.sqlite"
    else:
        with postgres.running() as database:
            with psycopg.connect(database.url) as connection:
                connection.execute(dump)
            yield database.url


@pytest.fixture(scope="module")
def shop_model():
    course = files.original_folder()
    server = Server("uvicorn", "benchmarks.slow_shop_model:app", cwd=course, ready="/docs")
    yield {
        "AGENT_MODEL": "openai:slow",
        "OPENAI_API_BASE": f"{server.url}/v1",
        "OPENAI_API_KEY": "-",
    }
    server.kill()


def without_new_fields(thread):
    lines = [{name: line[name] for name in ("role", "text", "calls")} for line in thread["lines"]]
    return {name: thread[name] for name in ("approval", "unfinished", "busy")} | {"lines": lines}


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_a_database_of_the_first_release_opens_whole_and_goes_on(
    project, shop_model, tmp_path, kind
):
    """The file has a dump of each database as that release wrote it, and that release's replies."""
    fixture = Path(__file__).with_name("starter_fec42f5.json.gz")
    old = json.loads(gzip.decompress(fixture.read_bytes()))[kind]
    with (
        restored(kind, old["sql"], tmp_path) as url,
        serving(project, old["token"], AGENT_DATABASE_URL=url, **shop_model) as http,
    ):
        for path, reply in old["replies"].items():
            now = http.get(path).json()
            for line in reply["lines"] if path.startswith("/threads/") else []:
                if line["role"] == "tool":  # Those words were for the model.
                    line["text"] = line["text"].replace(
                        "The user changed this call", "You changed this"
                    )
            assert (without_new_fields(now) if "lines" in reply else now) == reply
        titled = [each for each in old["replies"]["/threads"] if each["title"]]
        paths = {each["title"]: f"/threads/{each['id']}" for each in titled}
        assert "Ordered 2" in decide(http, paths["waiting"], {"type": "approve"}).text
        assert "Ordered 4" in http.post(paths["killed"] + "/resume").text
        assert "About fail" in http.post(paths["failed"] + "/resume").text
        for path in paths.values():
            assert "event: done" in http.post(f"{path}/messages", json={"text": "Hello"}).text
            before = old["replies"][path]["lines"]
            assert without_new_fields(http.get(path).json())["lines"][: len(before)] == before
        database = (
            sqlite3.connect(tmp_path / "agent.sqlite") if kind == "sqlite" else psycopg.connect(url)
        )
        with closing(database):  # The killed worker had placed its order already.
            orders = database.execute("SELECT count(*) FROM store WHERE prefix LIKE 'orders%'")
            assert orders.fetchone() == (3,)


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
    for source in Path(agent_replay.__file__).parent.glob("*.py"):
        assert (project / "agent_replay" / source.name).read_bytes() == source.read_bytes()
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
