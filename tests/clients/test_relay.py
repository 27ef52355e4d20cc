"""No call outlives the choice that it was made under, and no key goes to another provider."""

import asyncio
import os
import subprocess
import sys

import httpx
import openai
import pytest
from contract_servers import KEY
from langchain.chat_models import init_chat_model
from langchain_openai import ChatOpenAI, OpenAIEmbeddings

import helpers
from helpers.clients import routing
from helpers.config import mishaps

BUTLER = "In one sentence, what does a butler do?"
CHANGED = "settings have changed"
slow = pytest.mark.slow


@pytest.mark.parametrize("setup_again", [False, True])
@pytest.mark.parametrize(
    "provider", ["openai", *(pytest.param(name, marks=slow) for name in ("anthropic", "gemini"))]
)
def test_after_going_back_no_client_reaches_the_provider(go_live, folder, provider, setup_again):
    server = go_live(provider)
    course = helpers.setup("00")
    ours, own = course.chat_model(), ChatOpenAI(model=course.model)
    named = init_chat_model(course.model, model_provider=course.model_options()["model_provider"])
    embedder = OpenAIEmbeddings(check_embedding_ctx_length=False)
    pinned = ChatOpenAI(**course.recorded(), temperature=0)
    helpers.setup("00")
    assert all(model.invoke(BUTLER).text for model in (ours, own, named))  # Nothing has changed.

    (folder / ".env").write_text("")
    if setup_again:
        helpers.setup("00")
    calls = [ours.invoke, own.invoke, named.invoke, embedder.embed_query]
    for call in [*calls, lambda text: asyncio.run(ours.ainvoke(text))]:
        with pytest.raises(Exception, match=CHANGED):
            call(BUTLER)
        assert CHANGED in mishaps.take().advice
    assert len(server.bodies) == 3 and pinned.invoke(BUTLER).text


@pytest.mark.parametrize("setup_again", [False, True])
def test_after_going_live_a_replaying_client_says_so(go_live, setup_again):
    replaying = helpers.setup("00").chat_model(temperature=0)
    go_live("openai")
    if setup_again:
        helpers.setup("00")
    with pytest.raises(openai.BadRequestError, match=CHANGED):
        replaying.invoke(BUTLER)


def test_a_child_process_is_stopped_too(go_live, folder):
    server = go_live("openai")
    helpers.setup("00")
    (folder / ".env").write_text("")
    child = "import openai; openai.OpenAI().embeddings.create(model='m', input='tea')"
    said = subprocess.run([sys.executable, "-c", child], capture_output=True, text=True).stderr
    assert CHANGED in said and server.bodies == []


def test_tavily_is_left_with_the_provider(go_live, folder, server, monkeypatch):
    go_live("openai")
    monkeypatch.setattr(routing, "TAVILY", f"http://{server.host}")
    os.environ.update(COURSE_SEARCH="tavily", TAVILY_API_KEY="tvly-mine")
    url = f"{helpers.setup('00').search_url}/usage"
    assert httpx.get(url).is_success
    (folder / ".env").write_text("")
    assert CHANGED in httpx.get(url).text


def test_an_unrelated_edit_of_the_settings_stops_nothing(go_live, folder):
    go_live("openai")
    model = helpers.setup("00").chat_model()
    with (folder / ".env").open("a") as file:
        file.write("CHEF_TIMEOUT=5\nHF_TOKEN=hf_other\n")
    assert model.invoke(BUTLER).text


@pytest.mark.parametrize("provider", ["anthropic", "gemini", "huggingface", "compatible"])
def test_a_client_that_is_pointed_elsewhere_carries_no_providers_key(go_live, server, provider):
    os.environ["OPENAI_API_KEY"] = "sk-openai"
    go_live(provider)
    helpers.setup("00")
    ChatOpenAI(model="m", base_url=server.url).invoke("Hello")
    assert server.calls[0]["key"] not in (KEY, "sk-openai")


def test_the_relay_adds_the_key_only_for_a_client_of_this_process(go_live):
    go_live("huggingface")
    course = helpers.setup("00")
    with pytest.raises(openai.AuthenticationError):
        course.chat_model(api_key="guess").invoke(BUTLER)


def test_a_stream_arrives_as_it_is_written(local):
    os.environ["COURSE_PROVIDER"] = "local"
    local.may_finish.clear()
    pieces = helpers.setup("00").chat_model().stream("Hello")
    assert next(pieces).text == "You said: "
    local.may_finish.set()
    assert "".join(piece.text for piece in pieces) == "Hello"


@pytest.mark.parametrize(
    "provider", ["openai", *(pytest.param(name, marks=slow) for name in ("anthropic", "gemini"))]
)
def test_a_provider_that_is_down_is_named_by_its_own_address(folder, closed_host, provider):
    os.environ.update(COURSE_PROVIDER=provider, COURSE_BASE_URL=f"http://{closed_host}")
    os.environ[f"{provider.upper()}_API_KEY"] = KEY
    course = helpers.setup("00")
    with pytest.raises(Exception, match="onnect"):
        course.chat_model(max_retries=0).invoke(BUTLER)
    assert f"at {closed_host}. Check" in mishaps.take().advice
