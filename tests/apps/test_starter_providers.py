"""The starter on each provider's own client, against that provider's contract server."""

import json
import os
import re
import shutil
import subprocess
import sys

import contract_model
import pytest
from contract_model import Asked, Reply
from contract_servers import CONTRACTS, KEY, Contract, rule

from course_tools import starter

pytestmark = pytest.mark.slow
QUESTION = "How much is the honey?"
CASE = f"[price]\nsay = '{QUESTION}'\ntools = ['price_of']\nanswer_has = ['7 euros']\n"

PARCEL = "Where is parcel 7?"
PARCEL_CASES = f"""
[parcel]
say = "{PARCEL}"
answer_has = ['Busan']

[claims]
say = "When is a claim paid?"
sources = ["claims.md"]
answer_has = ['9 days']
"""
PARCEL_AGENT = f"""
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import httpx
from langchain.chat_models import BaseChatModel
from langchain.tools import ToolException, tool

from service import Agent, Parts
from service.documents import open_documents

PROMPT, DOCUMENTS = "You track parcels.", Path(__file__).with_name("documents")

{{start}}
AGENT = Agent(title="Parcels", start=start, demo_questions=["{PARCEL}"])
"""


class NativeOllama(Contract):
    """Ollama's own API, which the starter uses. Its stream may be one line of JSON."""

    base = ""

    def answer(self, path, headers, body):
        rule(path == "/api/chat", f"Nothing is at {path}", "ollama.Client.chat", 404)
        rule(
            "num_ctx" in body["options"], "The prompt may be cut", "docs.ollama.com/context-length"
        )
        reply = contract_model.answer(Asked([each["content"] for each in body["messages"][-1:]]))
        calls = [{"function": {"name": name, "arguments": args}} for name, args in reply.calls]
        message = {"role": "assistant", "content": reply.text, "tool_calls": calls}
        return {"model": body["model"], "message": message, "done": True, "done_reason": "stop"}


class Parcels(Contract):
    base = ""

    def listing(self, path):
        return 200, {"path": path, "place": "Busan"}


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A new project with one case, and a scripted model behind the contract servers."""

    def answer(asked):
        last = asked.texts[-1]
        if last == QUESTION:
            return Reply("", [("price_of", {"product": "honey"})])
        if last == PARCEL:
            return Reply("", [("track_parcel", {"number": 7})])
        if last.endswith("?"):
            return Reply("", [("search_documents", {"query": last})])
        return Reply(last)

    monkeypatch.setattr(contract_model, "answer", answer)
    starter.new(tmp_path)
    (tmp_path / "agent/cases.toml").write_text(CASE)
    return tmp_path


def run(project, *command, status=0, **settings):
    done = subprocess.run(
        [sys.executable, "-m", *command],
        cwd=project,
        env=os.environ | settings,
        capture_output=True,
        text=True,
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize(
    ("model", "options"),
    [
        ("openai:gpt-5.6-luna", {}),
        ("gpt-5.6-terra", {"temperature": 0}),
        ("openai:gpt-5.6-luna", {"reasoning_effort": "high"}),
    ],
)
def test_gpt_5_6_calls_a_tool(project, model, options):
    with CONTRACTS["openai"]() as server:
        settings = {"AGENT_MODEL": model, "AGENT_OPTIONS": json.dumps(options)}
        settings |= {"OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": KEY}
        assert "1 of 1 pass" in run(project, "agent", "eval", **settings)
    assert len(server.bodies) == 2 and server.refused == []
    if "reasoning_effort" in options:
        assert server.bodies[0]["reasoning"] == {"effort": "high"}


@pytest.mark.parametrize(
    ("contract", "model", "address", "key"),
    [
        (CONTRACTS["openai"], "openai:gpt-5.6-terra", "OPENAI_BASE_URL", "OPENAI_API_KEY"),
        (CONTRACTS["openai"], "openai:gpt-5.6-sol", "OPENAI_BASE_URL", "OPENAI_API_KEY"),
        (
            CONTRACTS["anthropic"],
            "anthropic:claude-haiku-4-5",
            "ANTHROPIC_BASE_URL",
            "ANTHROPIC_API_KEY",
        ),
        (
            CONTRACTS["gemini"],
            "google_genai:gemini-3-flash-preview",
            "GOOGLE_GEMINI_BASE_URL",
            "GEMINI_API_KEY",
        ),
        (
            CONTRACTS["huggingface"],
            "compatible:my/model",
            "COMPATIBLE_BASE_URL",
            "COMPATIBLE_API_KEY",
        ),
        (NativeOllama, "ollama:qwen3:8b", "OLLAMA_HOST", "UNUSED_KEY"),
    ],
    ids=["chat", "responses", "anthropic", "gemini", "compatible", "ollama"],
)
def test_what_is_recorded_from_a_provider_replays_with_no_key(
    project, contract, model, address, key
):
    shutil.rmtree(project / "tests/tapes")
    test = ["pytest", "-q", "tests/test_agent.py::test_evaluation"]
    with contract() as server:
        settings = f"AGENT_MODEL={model}\n{address}={server.url}\n{key}={KEY}\n"
        (project / ".env").write_text(settings)
        run(project, *test, "--record")
    (project / ".env").unlink()
    assert len(server.bodies) == 2 and server.refused == []
    assert KEY not in (project / "tests/tapes/test_agent/test_evaluation.json").read_text()
    run(project, *test)
    assert "1 of 1 pass" in run(project, "agent", "eval")


def test_the_readmes_steps_give_an_unrelated_agent_with_documents_and_an_api(project):
    example = re.search(
        r"@asynccontextmanager.*?(?=```)", (project / "README.md").read_text(), re.S
    )
    for name in ("tests/test_shop.py", "agent/baseline.json", "agent/tools.py"):
        (project / name).unlink()
    shutil.rmtree(project / "agent/documents")
    (project / "agent/documents").mkdir()
    (project / "agent/documents/claims.md").write_text("Claims are paid in 9 days.")
    (project / "agent/cases.toml").write_text(PARCEL_CASES)
    with CONTRACTS["huggingface"]() as model, Parcels() as parcels:
        start = example[0].replace("https://api.example.com", parcels.url)
        (project / "agent/graph.py").write_text(PARCEL_AGENT.format(start=start))
        conftest, marker = project / "tests/conftest.py", "    if not replay.recording:"
        named = f"    replay.upstream('parcels', '{parcels.url}')\n{marker}"
        conftest.write_text(conftest.read_text().replace(marker, named))
        (project / ".env").write_text(
            f"AGENT_MODEL=compatible:mine\nCOMPATIBLE_BASE_URL={model.url}\n"
            f"COMPATIBLE_API_KEY={KEY}\nPARCELS_TOKEN=parcels-secret-1\n"
        )
        assert "2 of 2 pass" in run(project, "agent", "eval", "--save")
        run(project, "pytest", "-q", "--record", "tests")
        (project / "agent/documents/claims.md").write_text("Claims are paid in 30 days.")
        assert "Got worse: claims." in run(project, "agent", "eval", status=1)
    (project / "agent/documents/claims.md").write_text("Claims are paid in 9 days.")
    (project / ".env").unlink()
    assert "2 passed" in run(project, "pytest", "-q", "tests")
