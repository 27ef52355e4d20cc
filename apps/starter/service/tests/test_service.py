"""What the service promises, on a scripted model. Set TEST_DATABASE_URL to test PostgreSQL."""

from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from service import accounts, memory
from service.testing import User, until
from service.tests import scripted
from service.tests.small_agent import bookings

APPROVE = {"type": "approve"}


def edit(**args):
    return [{"type": "edit", "args": args}]


def test_tokens_calls_and_results_are_streamed_and_kept(user):
    names = [name for name, _ in user.say("bookings")]
    assert names == ["line", "line", "token", "token", "line", "done"]
    assert user.calls() == [("list_bookings", {})]
    assert user.answer() == "I heard: There are no bookings."


def test_each_action_is_approved_edited_or_rejected(user):
    assert [name for name, _ in user.say("book 1 2 3")] == ["line", "approval", "done"]
    assert bookings(user) == []
    user.decide(APPROVE, *edit(room="attic", seats=20), {"type": "reject"})
    user.say("book 1")
    user.decide(APPROVE)
    assert bookings(user) == [1, 1, 20]


@pytest.mark.parametrize("reason", ["", "The hall is too cold."])
def test_after_a_rejection_the_model_is_told_that_nothing_was_done(user, reason):
    user.say("book 1")
    user.decide({"type": "reject", "reason": reason})
    assert reason in user.answer() and "nothing was done" in user.answer()


@pytest.mark.parametrize(
    "decisions",
    [
        [],
        [APPROVE, APPROVE],
        edit(room="hall", seats=-1),
        edit(room="hall", seats=1.5),
        edit(room="hall", seats=10**30),
        edit(room="hall", seats=1, colour="red"),
        edit(room="a\0", seats=1),
    ],
)
def test_a_bad_decision_leaves_the_action_waiting(user, decisions):
    user.say("book 2")
    waiting = user.read()["approval"]
    assert user.post("approval", id=waiting["id"], decisions=decisions).status_code == 422
    user.decide(APPROVE)
    assert bookings(user) == [2]


def test_a_double_click_acts_once_and_never_approves_the_next_request(start):
    user, other_worker = User(start()), start()
    user.say("book 2")
    body = {"id": user.read()["approval"]["id"], "decisions": [APPROVE]}
    urls = [f"{url}{user.path}/approval" for url in (user.service.url, other_worker.url)] * 2
    with ThreadPoolExecutor(4) as pool:
        statuses = pool.map(lambda url: user.http.post(url, json=body).status_code, urls)
    assert sorted(statuses) == [200, 409, 409, 409]
    user.say("book 5")
    assert user.post("approval", **body).status_code == 409 and bookings(user) == [2]


def test_a_message_while_an_approval_waits_is_refused_and_harms_nothing(user):
    user.say("book 2")
    assert user.post("messages", text="Hello").status_code == 409
    assert user.post("resume").status_code == 409
    user.decide(APPROVE)
    assert bookings(user) == [2] and "Hello" not in user.texts()


def test_of_two_messages_at_once_the_second_is_refused_even_after_a_leases_length(start):
    user, other_worker = User(start(lease_seconds=1.5)), start()
    with ThreadPoolExecutor() as pool:
        first = pool.submit(user.say, "wait")
        until(lambda: user.read()["busy"])
        with pytest.raises(TimeoutError):
            first.result(timeout=2)
        second = user.http.post(f"{other_worker.url}{user.path}/messages", json={"text": "Hello"})
        deletion = user.http.delete(user.path)
        scripted.may_finish.set()
    assert second.status_code == deletion.status_code == 409
    assert user.texts() == ["wait", "I heard: wait"]


@pytest.mark.parametrize("text", ["fail", "ramble", "wait"])
def test_a_reply_that_fails_is_cut_off_or_is_late_is_an_error_and_is_not_kept(start, text, caplog):
    user = User(start(timeout_seconds=2))
    name, data = user.say(text)[-1]
    assert name == "error" and "sk-secret" not in data["detail"] + caplog.text
    assert user.say("Hello")[-1][0] == "done" and user.texts() == [text, "Hello", "I heard: Hello"]


def test_a_bug_of_our_own_is_logged_and_not_blamed_on_the_model(user, monkeypatch, caplog):
    monkeypatch.setattr(memory, "facts", None)
    assert "service failed" in user.say("Hello")[-1][1]["detail"] and "TypeError" in caplog.text


def test_no_user_can_reach_anothers_conversations_or_memories(user):
    user.say("remember the code is 4711")
    user.say("book 2")
    waiting, (key,) = user.read()["approval"], user.http.get("/memories").json()
    stranger = User(user.service, user.name[:5])
    stranger.say("bookings")
    assert "4711" not in str(scripted.prompts[-1])
    assert len(stranger.http.get("/threads").json()) == 1
    assert stranger.http.get("/memories").json() == {}
    stranger.path = user.path
    attempts = [
        stranger.http.get(user.path),
        stranger.http.delete(user.path),
        stranger.http.delete(f"/memories/{key}"),
        stranger.post("messages", text="Hello"),
        stranger.post("approval", id=waiting["id"], decisions=[APPROVE]),
        stranger.post("resume"),
    ]
    assert {each.status_code for each in attempts} == {404} and user.read()["approval"] == waiting


def test_a_fact_outlives_its_conversation_until_it_is_deleted(user):
    user.say("remember I like honey")
    assert user.http.delete(user.path).status_code == 204 and user.http.get("/threads").json() == []
    user.new_conversation()
    user.say("Hello")
    assert "I like honey" in scripted.prompts[-1][0].text
    (key,) = user.http.get("/memories").json()
    user.http.delete(f"/memories/{key}")
    user.say("Hello")
    assert "honey" not in str(scripted.prompts[-1])


def test_a_token_is_needed_and_can_be_revoked(user):
    assert httpx.get(f"{user.service.url}/threads", trust_env=False).status_code == 401
    user.service.wait_for(accounts.revoke(user.service.storage, user.name))
    assert user.http.get("/threads").status_code == 401


def test_the_limits_on_steps_size_and_rate(start):
    user = User(start(max_steps=3, max_messages=8, rate="5/day"))
    assert user.say("loop")[-1][0] == "done" and len(user.calls()) == 3
    assert user.post("messages", text="Hello").status_code == 413
    user.new_conversation()
    for text in (" ", "a" * 8001):
        assert user.post("messages", text=text).status_code == 422
    assert user.post("messages", text="a" * 300_000).status_code == 413
    statuses = [user.post("messages", text="Hello").status_code for _ in range(2)]
    assert statuses == [200, 429] and User(user.service).say("Hello")[-1][0] == "done"


def test_every_limit_of_a_rate_counts(start):
    user = User(start(rate="100/hour;2/day"))
    replies = [user.post("messages", text="Hello") for _ in range(3)]
    assert [reply.status_code for reply in replies] == [200, 200, 429]
    assert int(replies[-1].headers["Retry-After"]) > 3600 and len(user.texts()) == 4


def test_the_list_of_conversations_comes_in_pages(user):
    for number in range(104):
        user.http.post("/threads", json={"title": str(number)})
    first, second = (user.http.get("/threads", params={"offset": n}).json() for n in (0, 100))
    assert len(first) == 100
    assert [each["title"] for each in first + second] == [*map(str, range(103, -1, -1)), ""]


def test_the_page_is_told_about_the_agent_and_the_user(user):
    assert user.http.get("/me").json() == {"user": user.name, "groups": []}
    about = user.http.get("/about").json()
    assert about["title"] == "Rooms" and about["suggestions"] == ["book 2"]
