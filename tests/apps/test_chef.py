"""The chef service, as two real workers on each database."""

import asyncio
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from random import Random
from urllib.parse import quote

import httpx
import postgres
import psycopg
import pytest
from fastapi.testclient import TestClient
from kitchen import ROOT, Kitchen
from langgraph.checkpoint.base import empty_checkpoint

from apps.chef import graph
from apps.chef.app import app
from apps.chef.database import connect, erase

pytestmark = pytest.mark.slow

STREAM = "/chat-input/stream"


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def running(request, tmp_path_factory):
    if request.param == "sqlite":
        with Kitchen(f"sqlite:///{tmp_path_factory.mktemp('chef')}/a b/chats.db", 2) as kitchen:
            yield kitchen
    else:
        with postgres.running() as database, Kitchen(database.url, 2) as kitchen:
            yield kitchen


@pytest.fixture
def chef(running):
    running.model.reset()
    return running


def turn(text):
    return [text, f"You said: {text}"]


def test_a_turn_is_returned_remembered_by_every_worker_and_deleted(chef):
    text = "김치 🥬 <b>é</b>\n'; DROP TABLE checkpoints; --"
    assert chef.say(1, text).json() == {
        "chats": [
            {"session_id": 1, "sender": "me", "content": text},
            {"session_id": 1, "sender": "bot", "content": f"You said: {text}"},
        ]
    }
    streamed = chef.say("1", "More", worker=1, route=STREAM).text
    assert streamed.count("event: token") == 2 and "event: done" in streamed
    assert [m["content"] for m in chef.model.bodies[-1]["messages"][1:]] == [*turn(text), "More"]
    assert chef.history(1) == turn(text) + turn("More")
    assert chef.client.delete(f"{chef.url}/sessions/1").status_code == 204
    assert chef.history(1) == []


@pytest.mark.parametrize("session", ["a/b", "50% ?#", "세션", "O'Brien", -7])
def test_any_session_id_can_be_read_back(chef, session):
    chef.say(session, "Nul \0 too")
    assert chef.history(quote(str(session), safe="")) == turn("Nul \0 too")


def test_simultaneous_turns_are_all_kept_in_pairs_and_sessions_never_mix(chef):
    chef.model.delay = 0.2
    sent = [(f"busy{n % 3}", f"busy{n % 3} says {n}", n) for n in range(30)]
    with ThreadPoolExecutor(30) as pool:
        assert {r.status_code for r in pool.map(lambda each: chef.say(*each), sent)} == {200}
    for name in ("busy0", "busy1", "busy2"):
        lines = chef.history(name)
        pairs = [lines[n : n + 2] for n in range(0, len(lines), 2)]
        assert sorted(pairs) == sorted(turn(text) for session, text, _ in sent if session == name)
    for body in chef.model.bodies:
        assert len({m["content"].split()[-3] for m in body["messages"][1:]}) == 1


def test_simultaneous_deletions_disturb_neither_each_other_nor_a_turn(chef):
    def visit(n):
        said = chef.say(f"visitor{n}", "Hello", worker=n)
        deleted = chef.client.delete(f"{chef.workers[n % 2].url}/sessions/visitor{n}")
        return said.status_code, deleted.status_code

    with ThreadPoolExecutor(20) as pool:
        assert set(pool.map(visit, range(40))) == {(200, 204)}


def test_the_prompt_stays_bounded_and_the_history_whole(chef):
    for number in range(13):
        chef.say("long", str(number))
    assert len(chef.model.bodies[-1]["messages"]) == 22 and len(chef.history("long")) == 26
    for _ in range(3):
        chef.say("long", "x" * 8000)
    assert sum(len(m["content"]) for m in chef.model.bodies[-1]["messages"]) < 17_000


def test_a_long_conversation_in_korean_fits_and_one_long_line_drops_no_other(chef):
    chef.say("korean", "저는 땅콩을 못 먹어요.")
    chef.say("korean", "김치" * 4000)
    assert chef.model.bodies[-1]["messages"][-1]["content"] == "김치" * 4000
    chef.say("korean", "무엇을 못 먹나요?")
    assert chef.model.bodies[-1]["messages"][1]["content"] == "저는 땅콩을 못 먹어요."
    for _ in range(6):
        chef.say("korean", "된장" * 300)
    assert sum(len(m["content"]) for m in chef.model.bodies[-1]["messages"]) < 2500


@pytest.mark.parametrize("earlier", [[], ["Before"]])
def test_a_reply_under_way_neither_brings_a_deleted_session_back_nor_joins_the_next(chef, earlier):
    for text in earlier:
        chef.say("deleted", text)
    chef.model.may_finish.clear()
    body = {"session_id": "deleted", "message": "Under way"}
    with chef.client.stream("POST", chef.url + STREAM, json=body) as response:
        lines = response.iter_lines()
        assert next(lines) == "event: token"
        assert chef.client.delete(f"{chef.workers[1].url}/sessions/deleted").status_code == 204
        chef.say("deleted", "After", worker=1)
        chef.model.may_finish.set()
        ending = "\n".join(lines)
    assert '"status": 409' in ending and "event: done" not in ending
    assert chef.history("deleted") == turn("After")
    chef.client.delete(f"{chef.url}/sessions/deleted")
    assert chef.history("deleted") == []


@pytest.mark.parametrize("route", ["/chat-input", STREAM])
@pytest.mark.parametrize(("theirs", "ours"), [(500, 502), (401, 502), (429, 503)])
def test_a_failing_model_leaves_no_half_turn(chef, route, theirs, ours):
    chef.model.status = theirs
    response = chef.say("failing", "Hello", route=route)
    assert response.status_code == ours and "model" in response.json()["detail"]
    assert chef.history("failing") == [] and "sk-secret" not in chef.workers[0].log()


def test_the_log_has_the_providers_reason_but_not_the_key(chef):
    chef.model.status = 401
    chef.model.raw = json.dumps({"error": {"message": "The key sk-secret has expired."}})
    assert "expired" not in chef.say("failing", "Hello").text
    assert "The key ~secret~ has expired." in chef.workers[0].log()


def test_a_refusal_is_called_a_refusal(chef):
    refusal = {"role": "assistant", "content": None, "refusal": "I cannot help with that."}
    choice = {"index": 0, "finish_reason": "stop"}
    whole = json.dumps({"choices": [choice | {"message": refusal}]})
    streamed = f"data: {json.dumps({'choices': [choice | {'delta': refusal}]})}\n\n"
    for route, chef.model.raw in {"/chat-input": whole, STREAM: streamed}.items():
        response = chef.say("refused", "Hello", route=route)
        assert response.status_code == 502 and "refused" in response.json()["detail"]


@pytest.mark.parametrize(
    ("ending", "cause"), [(None, "broke off"), ("length", "cut off"), ("content_filter", "filter")]
)
def test_an_unfinished_reply_is_an_error_that_names_its_cause_and_is_not_kept(chef, ending, cause):
    chef.model.finish_reason = ending
    response = chef.say("broken", "Hello")
    assert response.status_code == 502 and cause in response.json()["detail"]
    text = chef.say("broken", "Hello", route=STREAM).text
    assert "event: error" in text and cause in text and "event: done" not in text
    assert chef.history("broken") == []


def test_a_client_that_hangs_up_leaves_no_half_turn(chef):
    chef.model.may_finish.clear()
    body = {"session_id": "gone", "message": "Hello"}
    with chef.client.stream("POST", chef.url + STREAM, json=body) as response:
        assert next(response.iter_lines()) == "event: token"
    time.sleep(0.3)
    chef.model.may_finish.set()
    chef.say("gone", "Again")
    assert chef.history("gone") in (turn("Again"), turn("Hello") + turn("Again"))


def test_a_hang_up_at_any_moment_leaves_whole_turns_and_a_session_that_goes_on(chef):
    for milliseconds in range(1, 100, 5):
        with suppress(httpx.TimeoutException):
            wait = httpx.Timeout(60, read=milliseconds / 1000)
            chef.say("hasty", "Gone", route=STREAM, timeout=wait)
        assert chef.say("hasty", "Again").status_code == 200
    lines = chef.history("hasty")
    assert lines[1::2] == [f"You said: {line}" for line in lines[::2]]
    assert lines.count("Again") == 20


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b'{"session_id": 5, "message": ""}', 422),
        (b'{"session_id": 5, "message": " \\n"}', 422),
        (b'{"session_id": 5, "message": 7}', 422),
        (b'{"session_id": 5, "message": "\\ud800"}', 422),
        (b'{"session_id": true, "message": "Hi"}', 422),
        (b'{"session_id": "", "message": "Hi"}', 422),
        (b'{"session_id": "a\\u0000", "message": "Hi"}', 422),
        (b'{"message": "Hi"}', 422),
        (b'{"session_id": 5,', 422),
        pytest.param(b'{"session_id": 5, "message": "%s"}' % (b"a" * 8001), 422, id="long"),
        pytest.param(b'{"session_id": 5, "message": "%s"}' % (b"a" * 200_000), 413, id="huge"),
    ],
)
def test_a_bad_request_is_refused_before_the_model_is_paid(chef, body, status):
    headers = {"Content-Type": "application/json"}
    response = chef.client.post(f"{chef.url}/chat-input", content=body, headers=headers)
    assert response.status_code == status and chef.model.calls == []


def test_without_a_key_only_localhost_is_answered(chef):
    assert chef.say(9, "Hello", headers={"Host": "evil.example"}).status_code == 403
    assert "/chat-input" in chef.client.get(f"{chef.url}/openapi.json").json()["paths"]


def test_an_answered_turn_survives_kill_9(chef):
    chef.say("crash", "Keep this")
    chef.kill()
    chef.start(2)
    assert chef.history("crash") == turn("Keep this")


def test_the_first_releases_database_opens_turns_private_and_forgets_what_is_deleted(tmp_path):
    path = tmp_path / "chats.db"
    shutil.copyfile(Path(__file__).with_name("chef_137256d.sqlite"), path)
    path.chmod(0o644)
    with Kitchen(f"sqlite:///{path}", 2) as chef:
        assert chef.history(1) == turn("How long do I boil an egg?") + turn("And how do I peel it?")
        for number in range(20):
            chef.say(1, "My secret sauce. " * (1 + number**2), worker=number)
            chef.say("세션", "Kept", worker=number)
        files = [path, Path(f"{path}-wal"), Path(f"{path}-shm")]
        assert b"secret sauce" in b"".join(file.read_bytes() for file in files)
        assert chef.client.delete(f"{chef.url}/sessions/1").status_code == 204
        left = b"".join(file.read_bytes() for file in files)
        assert b"secret sauce" not in left and b"boil an egg" not in left
        assert chef.history("세션") == turn("김치는요?") + turn("Kept") * 20
        assert {file.stat().st_mode & 0o777 for file in files} == {0o600}


def test_deleting_many_interleaved_threads_leaves_no_copy_of_any(tmp_path):
    path, random = tmp_path / "chats.db", Random(0)

    async def fill_and_erase():
        async with connect(f"sqlite:///{path}") as saver:
            await saver.conn.execute("PRAGMA synchronous = OFF")
            for _ in range(600):
                thread = str(random.randrange(40))
                config = {"configurable": {"thread_id": thread, "checkpoint_ns": ""}}
                text = {"channel_values": {"text": f"<<{thread}>>" * random.randrange(5, 120)}}
                await saver.aput(config, empty_checkpoint() | text, {}, {})
            for thread in random.sample(range(40), 40):
                assert b"<<%d>>" % thread in b"".join(f.read_bytes() for f in tmp_path.iterdir())
                await erase(saver, str(thread))
                assert not any(b"<<%d>>" % thread in f.read_bytes() for f in tmp_path.iterdir())

    asyncio.run(fill_and_erase())


def test_it_works_behind_pgbouncer_in_transaction_mode():
    with (
        postgres.running() as database,
        postgres.pooled(database) as url,
        Kitchen(url, 2) as chef,
        ThreadPoolExecutor(10) as pool,
    ):
        replies = pool.map(lambda n: chef.say(n % 3, "Hello", worker=n), range(30))
        assert [reply.status_code for reply in replies] == [200] * 30
        assert chef.history(0) == turn("Hello") * 10
        with psycopg.connect(database.url) as connection:
            held = connection.execute("SELECT * FROM pg_locks WHERE locktype = 'advisory'")
            assert held.fetchall() == []


def test_a_worker_recovers_from_a_lock_that_timed_out(tmp_path):
    with Kitchen(f"sqlite:///{tmp_path}/chats.db") as chef:
        assert (tmp_path / "chats.db").stat().st_mode & 0o777 == 0o600
        other = sqlite3.connect(tmp_path / "chats.db", isolation_level=None)
        other.execute("BEGIN IMMEDIATE")
        other.execute("CREATE TABLE unrelated (a)")
        assert chef.say(1, "Too soon").status_code == 503
        assert chef.history(1) == []
        other.execute("COMMIT")
        assert chef.say(1, "Again").status_code == 200 and chef.history(1) == turn("Again")


@pytest.mark.parametrize("provider", ["anthropic", "gemini", "openai gpt-6"])
@pytest.mark.parametrize("route", ["/chat-input", STREAM])
def test_other_providers_answer_and_a_bug_of_ours_is_a_logged_500(
    go_live, provider, route, monkeypatch, caplog
):
    go_live(*provider.split())
    body = {"session_id": 1, "message": "How long do I boil an egg?"}
    with TestClient(app, "http://localhost", client=("127.0.0.1", 1)) as client:
        assert "saucepan" in client.post(route, json=body).text
        assert len(client.get("/sessions/1").json()["chats"]) == 2
        monkeypatch.setattr(graph, "trim_messages", lambda *_, **__: {}["oops"])
        assert client.post(route, json=body).status_code == 500
    assert "KeyError: 'oops'" in caplog.text


@pytest.mark.parametrize("provider", ["anthropic", "gemini", "openai"])
def test_a_change_to_the_settings_asks_for_a_restart(go_live, folder, provider):
    go_live(provider)
    with TestClient(app, "http://localhost", client=("127.0.0.1", 1)) as client:
        (folder / ".env").write_text("COURSE_PROVIDER=recorded\n")
        response = client.post("/chat-input", json={"session_id": 1, "message": "Hello"})
    assert response.status_code == 502 and "Start the service again" in response.text


def test_a_key_a_slow_model_a_dead_model_and_a_database_that_restarts():
    settings = {"CHEF_API_KEY": "saffron", "CHEF_TIMEOUT": "2"}
    with postgres.running() as database, Kitchen(database.url, **settings) as chef:
        for method in ("GET", "DELETE"):
            assert chef.client.request(method, f"{chef.url}/sessions/1").status_code == 401
        for route in ("/chat-input", STREAM):
            wrong = {"Authorization": "Bearer parsley"}
            assert chef.say(1, "Hello", route=route, headers=wrong).status_code == 401
        chef.client.headers["Authorization"] = "Bearer saffron"
        database.stop()
        assert chef.client.get(f"{chef.url}/health").status_code == 503
        database.start()
        assert any(chef.client.get(f"{chef.url}/health").is_success for _ in range(5))
        chef.model.may_finish.clear()
        assert '"status": 504' in chef.say(1, "Hello", route=STREAM).text
        chef.model.delay = 4
        assert chef.say(1, "Hello").status_code == 504
        chef.model.stop()
        assert chef.say(1, "Hello").status_code == 502
        assert chef.history(1) == []


@pytest.mark.parametrize(
    ("options", "settings", "message"),
    [
        (["--host", "0.0.0.0"], {}, "Set CHEF_API_KEY"),
        ([], {"CHEF_DATABASE_URL": "mysql://u:secret@host/db"}, "must be sqlite:///"),
        ([], {"CHEF_TIMEOUT": "soon"}, "CHEF_TIMEOUT"),
    ],
)
def test_it_will_not_start_on_bad_settings(options, settings, message):
    command = [sys.executable, "-m", "apps.chef", *options]
    env = os.environ | settings
    result = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True, timeout=60)
    assert result.returncode == 1 and message in result.stderr and "secret" not in result.stderr
