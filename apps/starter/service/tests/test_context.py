"""What the model is sent fits its context, and is a conversation that it accepts."""

import hashlib
import json

import pytest
from langchain.tools import tool
from langchain_anthropic import ChatAnthropic

from service.seam import digest, folder
from service.testing import Customer, User
from service.tests import scripted
from service.tests.provider import Refusal, chunk
from service.tests.small_agent import bookings, small_agent

SENTENCES = {
    "English": "Is the large room free tomorrow afternoon? ",
    "Korean": "내일 오후에 큰 회의실을 예약할 수 있나요? ",
    "Hindi": "क्या कल दोपहर बड़ा कमरा खाली है? ",
    "emoji": "🙂🎉",
}


def model_with_context(size):
    """It counts a token for every three bytes, and says the last message again."""

    def answer(request):
        if len(json.dumps(request, ensure_ascii=False).encode()) / 3 > size:
            raise Refusal({"message": "Too long.", "code": "context_length_exceeded"})
        return [chunk(content=request["messages"][-1]["content"])]

    return answer


def keep(user, fact):
    place = folder("facts", user.name)
    user.service.wait_for(user.service.storage.store.aput(place, digest(fact), {"fact": fact}))


@pytest.mark.parametrize("script", SENTENCES)
def test_a_long_conversation_with_a_full_memory_never_overflows(provider, user_of, script):
    user, text = user_of(server := provider(model_with_context(8192))), SENTENCES[script] * 300
    for number in range(100):
        keep(user, f"{number} {text[:290]}")
    for number in range(20):
        assert user.say(f"Turn {number}. {text[:500]}")[-1][0] == "done"
    last = str(server.requests[-1])
    assert server.refused == 0 and "Turn 18." in last and "Turn 0." not in last
    assert "more facts about the user" in last


def test_a_context_that_is_smaller_than_it_seemed_is_found(provider, user_of):
    user = user_of(server := provider(model_with_context(2000)))
    for _ in range(10):
        assert user.say(SENTENCES["Korean"] * 10)[-1][0] == "done"
    assert server.refused


def test_a_message_that_can_never_fit_says_so_and_blocks_nothing(provider, user_of):
    user = user_of(provider(model_with_context(4000)))
    assert "shorter message" in user.say("가" * 8000)[-1][1]["detail"]
    assert user.say("Hello")[-1][0] == "done"


@tool
def long_report() -> str:
    """Give a long report."""
    return "The report begins. " + "More. " * 20_000


def test_one_long_result_or_reply_does_not_push_out_what_came_before(start):
    user = User(start(agent=small_agent(reading=[long_report])))
    user.say("My name is Ana.")
    user.say("call long_report")
    during = str(scripted.prompts[-1])
    user.say("Hello")
    for prompt in (during, str(scripted.prompts[-1])):
        assert "Ana" in prompt and "report begins" in prompt and "left out" in prompt
        assert len(prompt) < 30_000
    assert len(user.texts()[4]) > 100_000


def test_a_model_with_room_gets_the_whole_result(start):
    user = User(start(agent=small_agent(reading=[long_report]), context_tokens=200_000))
    user.say("call long_report")
    assert len(scripted.prompts[-1][-1].text) > 100_000


def test_a_fact_that_would_not_fit_in_the_prompt_is_not_promised(user):
    for number in range(6):
        user.say(f"remember {number} {'가' * 290}")
    assert "memory is full" in user.answer() and len(user.http.get("/memories").json()) == 5


def signature(request, length):
    before = [request.get("system"), request["tools"], request["messages"][:length]]
    return hashlib.sha256(json.dumps(before, sort_keys=True).encode()).hexdigest()


def thinking_in(message):
    return [b for b in message["content"] if isinstance(b, dict) and b["type"] == "thinking"]


def claude(request):
    """Thinks before each reply, and checks every block that comes back, as Anthropic's docs say."""
    messages = request["messages"]
    for place, message in enumerate(messages):
        if any(block["signature"] != signature(request, place) for block in thinking_in(message)):
            raise Refusal({"message": "The block is bound to a different conversation."})
    said = messages[-1]["content"]
    calls = scripted.calls_for(said) if isinstance(said, str) else []
    start, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Fine."}
    for name, args in calls:
        start = {"type": "tool_use", "id": f"toolu_{len(messages)}", "name": name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(args)}
    usage = {"input_tokens": 1, "output_tokens": 1}
    reply = {"id": "msg", "role": "assistant", "model": "claude", "content": [], "usage": usage}
    thought = {"type": "thinking", "thinking": "", "signature": ""}
    signed = {"type": "signature_delta", "signature": signature(request, len(messages))}
    ending = "refusal" if said == "harm" else "tool_use" if calls else "end_turn"
    return [
        {"type": "message_start", "message": reply},
        {"type": "content_block_start", "index": 0, "content_block": thought},
        {"type": "content_block_delta", "index": 0, "delta": signed},
        {"type": "content_block_stop", "index": 0},
        {"type": "content_block_start", "index": 1, "content_block": start},
        {"type": "content_block_delta", "index": 1, "delta": delta},
        {"type": "content_block_stop", "index": 1},
        {"type": "message_delta", "delta": {"stop_reason": ending}, "usage": usage},
        {"type": "message_stop"},
    ]


def talking_to(server):
    return ChatAnthropic(model="claude-opus-5-5", base_url=server.url, api_key="unused")


def test_claude_gets_its_thinking_back_unless_what_came_before_has_changed(provider, start):
    user = Customer(start(talking_to(server := provider(claude))))

    def with_thinking():
        replies = [m for m in server.requests[-1]["messages"] if m["role"] == "assistant"]
        return [bool(thinking_in(message)) for message in replies]

    user.say("Hello")
    user.say("remember I like tea")
    assert with_thinking() == [True, True]  # Within the turn, the prompt stays as it was.
    user.say("book 2")
    user.decide({"type": "approve"})
    assert with_thinking() == [False, False, False, True] and bookings(user) == [2]
    for _ in range(3):
        user.say("word " * 1500)
    user.say("bookings")
    assert "left out" in str(server.requests[-1]) and with_thinking()[-1]
    assert server.refused == 0


def test_claudes_refusal_is_named(provider, start):
    assert "declined" in User(start(talking_to(provider(claude)))).say("harm")[-1][1]["detail"]
