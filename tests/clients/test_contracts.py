"""Each provider's real client, against a server that keeps that provider's rules."""

import asyncio
import os

import openai
import pytest
from contract_servers import CONTRACTS, KEY
from langchain_openai import ChatOpenAI

import helpers
from course_tools import doctor, trials
from helpers.clients.relay import relay
from helpers.clients.thinking import AnswerFilter
from helpers.config import mishaps

pytestmark = pytest.mark.slow

each_provider = pytest.mark.parametrize("provider", CONTRACTS)
BUTLER = "In one sentence, what does a butler do?"


@each_provider
def test_every_kind_of_request_works_with_the_temperature_asked_for(go_live, provider):
    server = go_live(provider)
    for name, trial in {"chat": trials.chat, "tools": trials.tools, **trials.FURTHER}.items():
        assert name == "embeddings" or trial()
    assert server.refused == [] and len(server.bodies) >= 8
    sent = {body.get("generationConfig", body).get("temperature") for body in server.bodies}
    assert sent == {None if provider == "gemini" else 0}


@each_provider
def test_no_reasoning_reaches_an_answer(go_live, provider):
    go_live(provider)
    course = helpers.setup("00")
    expected = ChatOpenAI(**course.recorded(), temperature=0).invoke(BUTLER).text
    model = course.chat_model(temperature=0)

    async def streamed():
        return "".join([chunk.text async for chunk in model.astream(BUTLER)])

    assert model.invoke(BUTLER).text == asyncio.run(streamed()) == expected
    assert "".join(chunk.text for chunk in model.stream(BUTLER)) == expected


@pytest.mark.parametrize("text", ["<b>Bold</b>", "<", " <thin", "Write <think> and </think>.", ""])
def test_an_answer_that_only_looks_like_thinking_is_kept(text):
    answer = AnswerFilter()
    assert "".join(map(answer.feed, text)) + answer.feed("", last=True) == text


def test_a_reply_that_is_all_thinking_is_an_error_and_not_an_empty_answer():
    with pytest.raises(ValueError, match="before its reasoning"):
        AnswerFilter().feed("<think>Let me see", last=True)


@pytest.mark.parametrize("model", ["gpt-5.6-luna", "gpt-5.6-sol", "gpt-6-luna", "gpt-4.1"])
def test_openais_other_models_take_tools_and_a_temperature(go_live, model):
    server = go_live("openai", model)
    assert trials.chain() and server.bodies[0]["temperature"] == 0


@pytest.mark.parametrize(
    ("provider", "model"),
    [("openai", "gpt-6"), ("openai", "gpt-5-mini"), ("anthropic", "claude-opus-5-5")],
)
def test_a_model_that_refuses_a_temperature_is_sent_none(go_live, provider, model):
    server = go_live(provider, model)
    assert trials.chain() and trials.streaming() and trials.structured()
    assert not any("temperature" in body for body in server.bodies)


@pytest.mark.parametrize("model", ["claude-haiku-5-5", "claude-haiku-4-5-20251001", "claude-x-9"])
def test_every_claude_is_held_to_its_schema(go_live, model):
    server = go_live("anthropic", model)
    assert trials.structured()
    assert server.bodies[0]["output_config"]["format"]["type"] == "json_schema"


@pytest.mark.parametrize(("provider", "model"), [("openai", "gpt-5.6-luna"), ("gemini", "")])
def test_a_learners_own_client_that_is_refused_is_told_the_cure(go_live, provider, model):
    go_live(provider, model)
    course = helpers.setup("03")
    call = {"id": "1", "name": "add", "args": {}}
    messages = ["Add.", {"role": "ai", "content": "", "tool_calls": [call]}]
    messages.append({"role": "tool", "content": "2", "tool_call_id": "1"})
    tool = {"name": "add", "description": "Add.", "parameters": {"type": "object"}}
    with pytest.raises(openai.BadRequestError):
        ChatOpenAI(model=course.model).bind_tools([tool]).invoke(messages)
    assert "course.chat_model()" in mishaps.take().advice


@pytest.mark.parametrize("provider", ["openai", "anthropic", "gemini", "compatible"])
def test_a_wrong_key_is_named_and_not_shown(go_live, folder, provider, capsys):
    go_live(provider)
    (folder / ".env").write_text((folder / ".env").read_text().replace(KEY, "sk-wrong"))
    assert not doctor.examine()
    report = capsys.readouterr().out
    assert "The key was refused" in report and "sk-" not in report


def test_the_doctor_names_a_missing_embedding_model_and_its_lessons(go_live, capsys):
    go_live("ollama")
    assert not doctor.examine(try_model=True)
    *_, failure, lessons = capsys.readouterr().out.splitlines()
    assert "`ollama pull all-minilm`" in failure and "qwen3" not in failure
    assert lessons == "These lessons will not work on this model: 15, 16."


def test_the_recordings_pass_every_trial(folder):
    assert doctor.examine(try_model=True)


def test_claude_goes_on_after_its_system_prompt_has_changed(go_live):
    server = go_live("anthropic", "claude-opus-5-5")
    course = helpers.setup("00")
    first = course.chat_model().invoke([("system", "Be Alfred."), BUTLER])
    edited = [("system", "Be Alfred. The guest likes tea."), BUTLER, first, "And then?"]
    assert course.chat_model().invoke(edited).text and server.refused == []
    with pytest.raises(Exception, match="bound to a different conversation"):
        course.chat_model(thinking=None).invoke(edited)


def test_a_prompt_that_ollama_would_cut_is_refused_with_the_cure(go_live):
    server = go_live("ollama")
    model = helpers.setup("00").chat_model()
    assert model.invoke("tea " * 3000).text
    with pytest.raises(Exception, match="context of 4,096.*OLLAMA_CONTEXT_LENGTH"):
        model.invoke("tea " * 5000)
    server.context = 32768
    assert model.invoke("tea " * 5000).text and server.refused == []


def test_a_miss_on_a_pinned_cell_does_not_tell_a_live_user_to_go_live(go_live):
    go_live("openai")
    with pytest.raises(openai.BadRequestError, match="You are live") as caught:
        ChatOpenAI(**helpers.setup("03").recorded()).invoke("Something new")
    assert "go live" not in str(caught.value)


@pytest.mark.parametrize(
    ("provider", "url"),
    [
        ("anthropic", "https://api.anthropic.com"),
        ("gemini", "https://generativelanguage.googleapis.com"),
    ],
)
def test_a_key_alone_switches_nothing_and_the_setting_does(folder, provider, url):
    os.environ.update(ANTHROPIC_API_KEY=KEY, GEMINI_API_KEY=KEY)
    assert helpers.setup("00").provider == "recorded"
    os.environ["COURSE_PROVIDER"] = provider
    options = helpers.setup("00").model_options(temperature=0)
    assert [target.url for target, _ in relay().open.values()] == [url]
    assert options["model_provider"] != "openai" and KEY not in str(options)
