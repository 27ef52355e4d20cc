"""Replies that are malformed, cut off or refused, through OpenAI's real client."""

import pytest

from service.tests.provider import Refusal, chunk
from service.tests.small_agent import bookings

APPROVE = {"type": "approve"}
TWO, THREE = '{"room": "hall", "seats": 2}', '{"room": "attic", "seats": 3}'


def call(arguments, name="book", index=0, **more):
    function = {"name": name, "arguments": arguments}
    return {"index": index, "type": "function", "function": function, **more}


@pytest.fixture
def user_who_gets(provider, user_of):
    """A user whose first question gets these chunks, and every later one a plain answer."""

    def user(*chunks):
        replies = iter([chunks])
        return user_of(provider(lambda request: next(replies, [chunk(content="Fine.")])))

    return user


def test_a_call_without_an_id_is_given_one(user_who_gets):
    user = user_who_gets(chunk("tool_calls", tool_calls=[call(TWO)]))
    user.say("Two seats.")
    user.decide(APPROVE)
    assert bookings(user) == [2] and user.texts()[2:] == ["Booked 2 in the hall.", "Fine."]


def test_two_calls_with_one_id_both_run(user_who_gets):
    calls = [call(TWO, id="same"), call(THREE, index=1, id="same")]
    user = user_who_gets(chunk("tool_calls", tool_calls=calls))
    user.say("Two and three seats.")
    user.decide(APPROVE, APPROVE)
    assert bookings(user) == [2, 3]


def test_arguments_that_come_in_pieces_are_whole(user_who_gets):
    rest = {"index": 0, "function": {"arguments": "2}"}}
    first = call('{"room": "hall", "seats": 1', id="a")
    user = user_who_gets(chunk(None, tool_calls=[first]), chunk("tool_calls", tool_calls=[rest]))
    user.say("Twelve seats.")
    user.decide(APPROVE)
    assert bookings(user) == [12]


MALFORMED = {
    "two objects": call(TWO + THREE, id="a"),
    "a cut number": call('{"room": "hall", "seats": 1', id="a"),
    "cut text": call('{"fact": "They are allergic to nothing', name="remember", id="a"),
    "a huge number": call('{"room": "hall", "seats": 100000000000000000000000}', id="a"),
    "not a number": call('{"room": "hall", "seats": NaN}', id="a"),
    "half a character": call(r'{"room": "\ud83d", "seats": 1}', id="a"),
    "a list": call("[1]", id="a"),
}


def assert_refused(user, reason):
    name, data = user.say("A question.")[-1]
    assert name == "error" and reason in data["detail"] and user.read()["problem"] == data["detail"]
    assert bookings(user) == [] and user.http.get("/memories").json() == {}
    user.say("Hello")
    user.say("Again")
    assert user.texts() == ["A question.", "Hello", "Fine.", "Again", "Fine."]


@pytest.mark.parametrize("name", MALFORMED)
def test_a_malformed_call_is_refused_with_the_rest_of_its_reply(user_who_gets, name):
    sound = call('{"fact": "They like tea."}', name="remember", index=1, id="b")
    user = user_who_gets(chunk("tool_calls", tool_calls=[MALFORMED[name], sound]))
    assert_refused(user, "model's reply had a malformed tool call")


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (chunk(refusal="I cannot help with that."), "declined"),
        (chunk("content_filter", content="Well,"), "declined"),
        (chunk("length", content="Well,"), "cut off"),
        (chunk(None, content="Well,"), "cut off"),
        (chunk(content=""), "empty"),
    ],
)
def test_each_bad_ending_is_named(user_who_gets, reply, reason):
    assert_refused(user_who_gets(reply), reason)


def test_the_log_has_the_providers_reason_and_not_the_key(provider, user_of, caplog, monkeypatch):
    def refuse(request):
        raise Refusal({"message": "No credit is left for 0f3a9c71d2 or sk-proj-abcdef123456."})

    monkeypatch.setenv("SOME_API_KEY", "0f3a9c71d2")
    name, data = user_of(provider(refuse)).say("Hello")[-1]
    assert name == "error" and "credit" not in data["detail"]
    assert "No credit is left for [secret] or [secret]." in caplog.text
    assert "0f3a9c71d2" not in caplog.text
