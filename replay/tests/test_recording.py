import json

import pytest

from agent_replay.recording import FILE_END, Recording, key_of


def entry(text):
    return {"request": {"input": [text]}, "reply": {"data": [{"embedding": [0.125] * 30}]}}


def texts(path):
    return [request["input"][0] for request in Recording.open(path).requests()]


def test_the_key_ignores_spelling_but_not_the_order_of_a_schemas_fields():
    assert key_of({"a": 0, "b": 1, "stream": True}) == key_of({"b": 1, "a": 0.0})
    assert key_of({"a": 1}) != key_of({"a": True})
    assert key_of({"properties": {"a": 1, "b": 2}}) != key_of({"properties": {"b": 2, "a": 1}})


def test_adding_gives_the_same_bytes_as_saving_and_does_not_replace_the_file(tmp_path):
    recording = Recording.open(path := tmp_path / "new/tape.json")
    recording.add(entry("first"), {})
    inode = path.stat().st_ino
    for text in ("둘째", "half an emoji \ud83d"):
        recording.add(entry(text), {})
        assert json.loads(path.read_bytes())["entries"][-1] == entry(text)
    added = path.read_bytes()
    assert path.stat().st_ino == inode
    recording.keep_only(recording.entries)
    assert path.read_bytes() == added and [*path.parent.iterdir()] == [path]


@pytest.mark.parametrize("written", [0, 1, 7, 150])
def test_an_addition_that_was_interrupted_loses_nothing_earlier(tmp_path, written):
    recording = Recording.open(path := tmp_path / "tape.json")
    recording.add(entry("kept"), {})
    before = path.read_bytes()
    recording.add(entry("torn"), {})
    after, cut = path.read_bytes(), len(before) - len(FILE_END) + written
    path.write_bytes(after[:cut] + before.ljust(len(after), b"\t")[cut:])
    Recording.open(path).add(entry("later"), {})
    assert texts(path) == ["kept", "later"] and json.loads(path.read_bytes())


def test_two_writers_and_an_editors_line_ends_lose_nothing(tmp_path):
    path = tmp_path / "tape.json"
    one, other = Recording.open(path), Recording.open(path)
    one.add(entry("a"), {"server": "x"})
    other.add(entry("b"), {"server": "x"})
    one.add(entry("c"), {"server": "x"})
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    other.add(entry("d"), {"server": "x"})
    assert texts(path) == ["a", "b", "c", "d"]
