"""Each provider's API, through its own client."""

import re
from collections.abc import Callable
from typing import NamedTuple

import anthropic
import openai
import pytest
import stand_ins
from google import genai
from stand_ins import Answer

from agent_replay import serve

KEY = "sk-very-secret"
ERRORS = (openai.APIStatusError, anthropic.APIStatusError, genai.errors.APIError)


def ask_chat(server, text, stream):
    client = openai.OpenAI(base_url=server.url, api_key=server.key, max_retries=0)
    messages = [{"role": "user", "content": text}]
    reply = client.chat.completions.create(model="m", messages=messages, stream=stream)
    if stream:
        return [chunk.choices[0].delta.content or "" for chunk in reply]
    return [reply.choices[0].message.content]


def ask_responses(server, text, stream):
    client = openai.OpenAI(base_url=server.url, api_key=server.key, max_retries=0)
    reply = client.responses.create(model="m", input=text, stream=stream)
    return [getattr(event, "delta", "") for event in reply] if stream else [reply.output_text]


def ask_claude(server, text, stream):
    client = anthropic.Anthropic(base_url=server.url, api_key=server.key, max_retries=0)
    request = {"model": "m", "max_tokens": 99, "messages": [{"role": "user", "content": text}]}
    if not stream:
        return [client.messages.create(**request).content[0].text]
    with client.messages.stream(**request) as reply:
        return [*reply.text_stream]


def ask_gemini(server, text, stream):
    with genai.Client(api_key=server.key, http_options={"base_url": server.url}) as client:
        if not stream:
            return [client.models.generate_content(model="m", contents=text).text]
        pieces = client.models.generate_content_stream(model="m", contents=text)
        return [piece.text or "" for piece in pieces]


class Provider(NamedTuple):
    ask: Callable
    reply: Callable
    cut_off: str


PROVIDERS = {
    "chat": Provider(ask=ask_chat, reply=stand_ins.chat, cut_off="length"),
    "responses": Provider(ask=ask_responses, reply=stand_ins.responses, cut_off="incomplete"),
    "claude": Provider(ask=ask_claude, reply=stand_ins.claude, cut_off="max_tokens"),
    "gemini": Provider(ask=ask_gemini, reply=stand_ins.gemini, cut_off="MAX_TOKENS"),
}
pytestmark = pytest.mark.parametrize("provider", PROVIDERS.values(), ids=PROVIDERS)
either_way = pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])


@either_way
def test_it_is_recorded_with_the_real_key_and_replayed_without(model, tape, provider, stream):
    with serve(tape, upstream=model.url, api_key=KEY) as server:
        live = provider.ask(server, "차 한 잔\u2028", stream)
    with serve(tape) as server:
        assert provider.ask(server, "차 한 잔\u2028", stream) == live
        with pytest.raises(ERRORS, match="No recording.*Coffee"):
            provider.ask(server, "Coffee", stream)
    assert "".join(live) == "You said: 차 한 잔\u2028" and (len(live) > 1) == stream
    [received] = model.received
    assert KEY in str(received.headers) and KEY not in tape.read_text(encoding="utf-8")


def test_a_secret_that_is_streamed_in_pieces_is_masked(model, tape, provider, monkeypatch):
    monkeypatch.setenv("SAFE_PASSWORD", "QQQZZZ-XXXJJJ")
    with serve(tape, upstream=model.url) as server:
        assert "".join(provider.ask(server, "QQQZZZ-XXXJJJ!", True)) == "You said: QQQZZZ-XXXJJJ!"
    assert not re.search("QQ|ZZ|XX|JJ", tape.read_text())
    monkeypatch.setenv("SAFE_PASSWORD", "another-one")
    with serve(tape) as server:
        assert "".join(provider.ask(server, "another-one!", True)) == "You said: another-one!"


def test_a_reply_that_is_not_whole_is_never_kept(model, tape, provider):
    cut, cut_stream = provider.reply("Hal", ["Hal"], provider.cut_off)
    begun = provider.reply("Half", ["Hal", "f"])[1][:-1]
    overloaded = {"type": "error", "error": {"message": "Overloaded"}}
    with serve(tape, upstream=model.url) as server:

        def fails(answer, message):
            model.staged = [answer]
            with pytest.raises(ERRORS, match=message):
                provider.ask(server, "Go", isinstance(answer.body, list))

        fails(Answer(cut), "cut off")
        fails(Answer(cut_stream), "cut off")
        fails(Answer(begun), "broke off")
        for reason in ("model_context_window_exceeded", "schema_enforcement_failed", "queued"):
            for form in provider.reply("Hal", ["Hal"], reason):
                fails(Answer(form), "cut off|ended its reply with|broke off|not a reply")
        fails(Answer([*begun, overloaded]), "Overloaded")
        fails(Answer(overloaded, 529), "Overloaded")
        fails(Answer("<html>Sign in to the Wi-Fi</html>"), "not a reply")
    assert not tape.exists()
