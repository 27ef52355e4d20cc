import asyncio
import json
import os
from concurrent.futures import ThreadPoolExecutor

import openai
import pytest
from langchain_openai import ChatOpenAI, OpenAIEmbeddings

from agent_replay import ReplayError, serve

KEY = "sk-very-secret"


@pytest.fixture
def tape(tmp_path):
    return tmp_path / "tapes/test.json"


def chat(replay):
    return ChatOpenAI(model="m", base_url=replay.url, api_key=replay.key, max_retries=0)


def events(*deltas, end="tool_calls"):
    choices = [{"index": 0, "delta": delta} for delta in deltas]
    choices.append({"index": 0, "delta": {}, "finish_reason": end})
    return "".join(f"data: {json.dumps({'id': 'x', 'choices': [each]})}\n\n" for each in choices)


def every_kind_of_call(replay):
    model = chat(replay)
    options = {"base_url": replay.url, "api_key": replay.key, "check_embedding_ctx_length": False}

    async def at_once():
        replies = await asyncio.gather(*(model.ainvoke(f"async {n}") for n in range(8)))
        return [r.text for r in replies] + ["".join([c.text async for c in model.astream("flow")])]

    with ThreadPoolExecutor(8) as pool:
        threaded = [reply.text for reply in pool.map(model.invoke, map(str, range(8)))]
    streamed = "".join(chunk.text for chunk in model.stream("stream"))
    vectors = OpenAIEmbeddings(**options).embed_documents(["tea", "coffee"])
    return [*threaded, *asyncio.run(at_once()), streamed], vectors


def test_every_kind_of_call_is_recorded_and_replayed(server, tape):
    prompts = [*map(str, range(8)), *(f"async {n}" for n in range(8)), "flow", "stream"]
    expected = [f"You said: {prompt}" for prompt in prompts], [[3, 1], [6, 1]]
    with serve(tape, upstream=server.url + "/", api_key=KEY) as replay:
        assert every_kind_of_call(replay) == expected
    with serve(str(tape)) as replay:
        assert every_kind_of_call(replay) == expected
        assert chat(replay).invoke("stream").text == "You said: stream"
        assert "".join(chunk.text for chunk in chat(replay).stream("3")) == "You said: 3"
    assert [call["key"] for call in server.calls] == [KEY] * 19 and KEY not in tape.read_text()


def call(index, id, name, arguments):
    function = {"name": name, "arguments": arguments}
    piece = {"index": index, "id": id, "type": "function", "function": function}
    return {"role": "assistant", "tool_calls": [{k: v for k, v in piece.items() if v is not None}]}


@pytest.mark.parametrize(
    "pieces",
    [
        [(0, "a", "f", '{"n"'), (1, "b", "g", ""), (0, None, None, ": 1}"), (1, "", "", "{}")],
        [(0, "a", "f", '{"n"'), (0, "a", "f", ": 1}"), (1, "b", "g", "{}")],
        [(0, "a", "f", '{"n": 1}'), (0, "b", "g", "{}")],
        [(None, "a", "f", '{"n": 1}'), (None, "b", "g", "{}")],
    ],
    ids=["interleaved", "labels repeated", "one index", "no index"],
)
def test_streamed_tool_calls_are_put_together(server, tape, pieces):
    server.raw = events(*(call(*piece) for piece in pieces))
    with serve(tape, upstream=server.url) as replay:
        list(chat(replay).stream("Go"))
        calls = chat(replay).invoke("Go").tool_calls
    assert [(c["id"], c["name"], c["args"]) for c in calls] == [
        ("a", "f", {"n": 1}),
        ("b", "g", {}),
    ]


def test_whole_tool_calls_can_be_streamed(server, tape):
    calls = [call(None, id, "f", "{}")["tool_calls"][0] for id in "ab"]
    message = {"role": "assistant", "content": None, "tool_calls": calls}
    server.raw = json.dumps({"choices": [{"message": message, "finish_reason": "tool_calls"}]})
    with serve(tape, upstream=server.url) as replay:
        chat(replay).invoke("Go")
        first, *rest = chat(replay).stream("Go")
    assert [each["id"] for each in (first + rest).tool_calls] == ["a", "b"]


@pytest.mark.parametrize(
    ("fault", "stream", "message"),
    [
        ({"status": 429}, False, "429.*staged"),
        (
            {"status": 401, "raw": f'{{"error": {{"message": "{KEY[:9]}"}}}}'},
            True,
            "refused the key",
        ),
        ({"raw": f'{{"error": {{"message": "No credit for {KEY}"}}}}'}, False, "No credit"),
        ({"raw": '{"choices": [{"message": {}, "finish_reason": "error"}]}'}, False, "an error"),
        ({"raw": '{"choices": [{"message": {"content": "Hal'}, False, "failed"),
        ({"raw": "[]"}, False, "not a reply"),
        ({"raw": '{"choices": []}'}, False, "not a reply"),
        ({"raw": 'data: {"error": {"message": "Overloaded"}}\n\n'}, True, "Overloaded"),
        ({"raw": events({"content": "Hal"}, end="error")}, True, "an error"),
        ({"raw": events({"content": KEY}, end="stop")}, True, "holds the key"),
        ({"raw": ""}, True, "broke off"),
        ({"finish_reason": None}, True, "broke off"),
        ({"finish_reason": "length"}, True, "cut off"),
        ({"finish_reason": "length"}, False, "cut off"),
    ],
)
def test_a_failure_reaches_the_client_and_is_never_kept(server, tape, fault, stream, message):
    vars(server).update(fault)
    with serve(tape, upstream=server.url, api_key=KEY) as replay:
        with pytest.raises(openai.APIStatusError, match=message) as caught:
            list(chat(replay).stream("Go")) if stream else chat(replay).invoke("Go")
        assert not tape.exists() and KEY[:9] not in str(caught.value)
        server.reset()
        assert chat(replay).invoke("Go").text == "You said: Go"


def test_a_miss_has_a_code_and_another_route_is_refused_by_name(server, tape):
    os.environ["OPENAI_API_KEY"] = KEY
    with serve(tape, upstream=server.url) as recording, serve(tape) as replay:
        chat(recording).invoke("Tea")
        with pytest.raises(openai.BadRequestError) as caught:
            chat(replay).invoke("Coffee")
        client = openai.OpenAI(base_url=recording.url, api_key=recording.key)
        with pytest.raises(openai.NotFoundError, match="does not record POST /v1/responses"):
            client.responses.create(model="m", input="Tea")
    assert caught.value.code == "no_recording"
    assert [call["key"] for call in server.calls] == ["unused"]


def test_nothing_goes_live_after_the_block(server, tape):
    with serve(tape, upstream=server.url) as replay:
        (model := chat(replay)).invoke("Tea")
    with pytest.raises(openai.APIError):
        model.invoke("Coffee")
    assert len(server.calls) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"upstream": "localhost:8000"}, "not an address"),
        ({"upstream": "http://localhost:8000", "api_key": "“sk”"}, "curly quote"),
    ],
)
def test_a_bad_upstream_is_refused_at_once(tape, options, message):
    with pytest.raises(ReplayError, match=message), serve(tape, **options):
        pass
