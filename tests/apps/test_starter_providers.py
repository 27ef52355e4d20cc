"""The starter on each provider's own client, against that provider's contract server."""

import json
import os
import subprocess
import sys

import contract_model
import pytest
from contract_model import Reply
from contract_servers import CONTRACTS, KEY

from course_tools import starter

pytestmark = pytest.mark.slow
QUESTION = "How much is the honey?"
CASE = f"[price]\nsay = '{QUESTION}'\ntools = ['price_of']\nanswer_has = ['7 euros']\n"


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A new project with one case, and a script for the contract servers that passes it."""

    def answer(asked):
        if asked.texts[-1] == QUESTION:
            return Reply("", [("price_of", {"product": "honey"})])
        return Reply(asked.texts[-1])

    monkeypatch.setattr(contract_model, "answer", answer)
    starter.new(tmp_path)
    (tmp_path / "agent/cases.toml").write_text(CASE)
    return tmp_path


def run(project, *command, **settings):
    done = subprocess.run(
        [sys.executable, "-m", *command],
        cwd=project,
        env=os.environ | settings,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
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
