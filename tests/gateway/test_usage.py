"""Each call that a live provider answers is counted once, whoever made it."""

import gzip
import json
import os
import subprocess
import sys

import openai
import pytest

import helpers
from agent_replay.server import Reply, Server, json_reply
from helpers.gateway import usage

slow = pytest.mark.slow


@pytest.fixture
def counted(tmp_path):
    """Gives the tokens of each live call so far."""
    os.environ["COURSE_USAGE_FOLDER"] = str(tmp_path)
    return lambda: [call.tokens for call in usage.calls(str(tmp_path), "00_setup", "live")]


@pytest.mark.parametrize(
    ("provider", "options"),
    [
        ("openai", {"stream_usage": True}),
        ("openai", {"use_responses_api": True}),
        pytest.param("anthropic", {}, marks=slow),
        pytest.param("gemini", {}, marks=slow),
    ],
)
def test_each_providers_tokens_are_counted_whole_or_streamed(go_live, counted, provider, options):
    go_live(provider)
    model = helpers.setup("00").chat_model(**options)
    list(model.stream("Hello."))
    model.invoke("Hello.")
    assert counted() == [5, 5]


@slow
@pytest.mark.parametrize("start", ["pass", "import helpers; helpers.setup('00')"])
def test_a_child_processs_call_is_counted_once(go_live, counted, start):
    go_live("openai")
    model = helpers.setup("00").model
    ask = f"create(model={model!r}, messages=[dict(role='user', content='Hello.')])"
    child = f"{start}; import openai; openai.OpenAI().chat.completions.{ask}"
    subprocess.run([sys.executable, "-c", child], check=True)
    assert counted() == [5]


def test_a_compressed_embedding_counts_and_a_refusal_or_a_listing_does_not(folder, counted):
    def answer(request):
        if request.method == "GET" or b"coffee" in request.body:
            return json_reply({"data": []}, 200 if request.method == "GET" else 400)
        reply = json.dumps({"data": [{"embedding": [0.5]}], "usage": {"total_tokens": 7}})
        headers = {"content-type": "application/json", "content-encoding": "gzip"}
        return Reply(200, headers, gzip.compress(reply.encode()))

    with Server(answer) as provider:
        os.environ.update(
            COURSE_PROVIDER="compatible", COURSE_BASE_URL=provider.url, COURSE_MODEL="m"
        )
        helpers.setup("00", probe=False)
        client = openai.OpenAI()
        assert client.embeddings.create(model="m", input="tea").data[0].embedding == [0.5]
        client.models.list()
        with pytest.raises(openai.BadRequestError):
            client.embeddings.create(model="m", input="coffee")
    assert counted() == [7]


@slow
@pytest.mark.parametrize("provider", ["anthropic", "gemini"])
def test_a_recording_of_another_provider_has_its_tokens_too(go_live, counted, tmp_path, provider):
    go_live(provider)
    model = helpers.setup("mine").chat_model()
    list(model.stream("Hello."))
    model.invoke("Good night.")
    assert [call.tokens for call in usage.calls(str(tmp_path), "mine", "replayed")] == [5, 5]


@pytest.mark.parametrize("ending", ["\r\n\r\n", ""])
def test_claudes_cached_tokens_count_and_its_last_output_count_wins(counted, tmp_path, ending):
    first = {"input_tokens": 3, "cache_read_input_tokens": 900, "output_tokens": 1}
    last = {"input_tokens": None, "output_tokens": 20}
    events = [{"message": {"usage": first}}, {"delta": {}, "usage": last}]
    stream = "\r\n\r\n".join(f"data: {json.dumps(event)}" for event in events) + ending
    usage.note_live_reply(str(tmp_path), "00_setup", stream)
    assert counted() == [923]


@pytest.mark.parametrize("reply", ["", "<html>", '{"usage": null}', 'data: {"usage": {"tot'])
def test_a_reply_that_reports_nothing_has_no_tokens(counted, tmp_path, reply):
    usage.note_live_reply(str(tmp_path), "00_setup", reply)
    assert counted() == [0]
