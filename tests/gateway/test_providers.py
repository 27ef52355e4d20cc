"""Recording from each provider, through its own client, and replaying with no provider."""

import subprocess
import sys

import nbformat
import pytest
from contract_model import Reply
from contract_servers import CONTRACTS, KEY
from langchain.agents import create_agent
from langchain.chat_models import init_chat_model

import helpers

pytestmark = pytest.mark.slow
QUESTION = "What is 3 times 12?"


def multiply(a: int, b: int) -> int:
    """Multiply two integers."""
    return a * b


def converse(course):
    model = course.chat_model(temperature=0)
    messages = create_agent(model, [multiply]).invoke({"messages": [QUESTION]})["messages"]
    pieces = [piece.text for piece in model.stream(f"Is {KEY} a key?")]
    plain = init_chat_model(course.model, **course.model_options()).invoke("Hello").text
    return [message.text for message in messages], pieces, plain


CHOICES = {provider: (provider, "") for provider in CONTRACTS}
CHOICES["openai's responses"] = ("openai", "gpt-6-luna")


@pytest.mark.parametrize(("provider", "model"), CHOICES.values(), ids=CHOICES)
def test_a_readers_own_recording_replays_with_no_provider(
    go_live, folder, monkeypatch, provider, model
):
    def answer(asked):
        if asked.tools and "36" not in asked.texts:
            return Reply("", [("multiply", {"a": 3, "b": 12})])
        return Reply("It is 36, sir.")

    monkeypatch.setattr("contract_model.answer", answer)
    server = go_live(provider, model)
    live = converse(helpers.setup("mine"))
    assert live[0] == [QUESTION, "", "36", "It is 36, sir."]
    assert converse(helpers.setup("mine")) == live  # As when a cell is run again.
    (folder / ".env").unlink()
    assert converse(helpers.setup("mine")) == live
    text = (folder / "data/recordings/mine.json").read_text(encoding="utf-8")
    assert KEY not in text or provider == "ollama"  # It has no key.
    assert server.refused == [] and len(server.bodies) == 4


@pytest.mark.parametrize("provider", ["anthropic", "gemini"])
def test_a_lesson_is_recorded_from_a_provider_with_an_api_of_its_own(go_live, folder, provider):
    server, lesson = go_live(provider), "04_toolnode_routing"
    (folder / f"data/recordings/{lesson}.json").unlink()
    command = [sys.executable, "-m", "course_tools", "record", "04", "--live"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert f"{len(server.bodies)} new, 0 dropped" in done.stdout, done.stdout + done.stderr
    notebook = nbformat.read(folder / f"notebooks/{lesson}.ipynb", as_version=4)
    assert f"recordings of {server.bodies[0].get('model', 'gemini')}" in str(notebook.cells)
    assert server.refused == []
