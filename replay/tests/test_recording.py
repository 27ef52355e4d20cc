import json
from pathlib import Path

import httpx
import pytest

from agent_replay import ReplayError, serve
from agent_replay.matching import key_of
from agent_replay.recording import Recording

FORMAT_1 = Path(__file__).with_name("format_1.json")  # As the release with that format wrote it.


def add(recording, text):
    recording.entries.append({"call": "GET /", "request": text, "text": "Yes"})
    recording.save()


def texts(path):
    return [entry["request"] for entry in Recording.open(path).entries]


def test_the_key_ignores_spelling_but_not_the_order_of_a_schemas_fields():
    def key(**request):
        return key_of({"call": "POST /", "request": request})

    assert key(a=0, b=1) == key(b=1, a=0.0) and key(a=1) != key(a=True)
    assert key(properties={"a": 1, "b": 2}) != key(properties={"b": 2, "a": 1})


def test_two_writers_and_an_editors_line_ends_lose_nothing(tape):
    one, other = Recording.open(tape), Recording.open(tape)
    add(one, "a")
    add(other, "둘째")
    add(one, "half an emoji \ud83d")
    tape.write_bytes(b"\xef\xbb\xbf" + tape.read_bytes().replace(b"\n", b"\r\n"))
    add(other, "d")
    assert texts(tape) == ["a", "둘째", "half an emoji \ud83d", "d"]
    assert [*tape.parent.iterdir()] == [tape]


def test_format_1_replays_unchanged_and_can_be_added_to(tmp_path, model):
    def ask(server, text):
        request = {"model": "m", "messages": [{"role": "user", "content": text}]}
        headers = {"Authorization": f"Bearer {server.key}"}
        reply = httpx.post(f"{server.url}/chat/completions", json=request, headers=headers)
        return reply.json()["choices"][0]["message"]["content"]

    (tape := tmp_path / "tape.json").write_bytes(FORMAT_1.read_bytes())
    with serve(tape) as server:
        assert [ask(server, "Tea"), ask(server, "Tea")] == ["You said: Tea"] * 2
    assert tape.read_bytes() == FORMAT_1.read_bytes()
    with serve(tape, upstream=model.url) as server:
        ask(server, "Cocoa")
    assert Recording.open(tape).entries[:-1] == json.loads(FORMAT_1.read_bytes())["entries"]


@pytest.mark.parametrize("begun", [b"\n  ]\n}\n", b",  ]\n}\n", b',\n    {\n      "request": {"m'])
def test_format_1_opens_whole_after_an_addition_that_was_interrupted(tmp_path, begun):
    torn = FORMAT_1.read_bytes().removesuffix(b"\n  ]\n}\n") + begun + b"\t" * 90
    (tape := tmp_path / "tape.json").write_bytes(torn)
    assert Recording.open(tape).entries == json.loads(FORMAT_1.read_bytes())["entries"]


def test_a_merge_conflict_is_named_with_its_remedy(tmp_path):
    conflict = b"<<<<<<< HEAD\n    {\n=======\n    {\n>>>>>>> theirs\n"
    (tape := tmp_path / "t.json").write_bytes(
        FORMAT_1.read_bytes().replace(b"    {\n", conflict, 1)
    )
    with pytest.raises(ReplayError, match="conflict markers.*git checkout --ours"):
        Recording.open(tape)


def test_format_2_replays_unchanged_whatever_headers_are_sent():
    with serve(FORMAT_1.with_name("format_2.json")) as server:
        headers = {"Authorization": f"Bearer {server.key}", "Accept-Language": "ko"}
        client = httpx.Client(base_url=server.url, headers=headers)
        assert client.get("/tickets/7").json() == {"id": 7, "status": "open"}
        assert client.post("/photo", files={"file": b"\xff"}).content == b"\x89PNG\xff"
        assert client.get("/feed").text == 'data: {"n": 1}\n\n'
        reply = client.post("/embeddings", json={"input": ["tea"]}).json()
    assert reply["data"][0]["embedding"] == [0.5] * 32
