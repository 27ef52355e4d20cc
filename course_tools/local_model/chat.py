"""One of OpenAI's chat completions, made from a call to Ollama."""

import hashlib
import json
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing

import httpx

from course_tools.local_model import CONTEXT_TOKENS, REPLY_TOKENS, constraint
from course_tools.local_model.constraint import Refusal
from course_tools.local_model.schemas import Json
from helpers.config import models

SAMPLING = ("temperature", "top_p", "seed", "frequency_penalty", "presence_penalty")


async def chunks(ollama: httpx.AsyncClient, request: Json) -> AsyncGenerator[Json, None]:
    """The reply as a stream, ending with its usage."""
    tag = hashlib.sha256(json.dumps(request.get("messages")).encode()).hexdigest()
    head = {"id": f"chatcmpl-{tag[:12]}", "created": int(time.time()), "model": request["model"]}
    head["object"] = "chat.completion.chunk"
    last: Json = {}
    role, finish_reason = {"role": "assistant"}, ""
    async with aclosing(_deltas(ollama, request, tag, last)) as deltas:
        async for delta in deltas:
            yield {**head, "choices": [{"index": 0, "delta": role | delta, "finish_reason": None}]}
            role, finish_reason = {}, "tool_calls" if "tool_calls" in delta else ""
    end = {"index": 0, "delta": role, "finish_reason": finish_reason or last["done_reason"]}
    yield {**head, "choices": [end]}
    read, written = last.get("prompt_eval_count", 0), last.get("eval_count", 0)
    usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
    yield {**head, "choices": [], "usage": usage}


def whole(chunks: list[Json]) -> Json:
    """The same reply, for a client that did not ask for a stream."""
    choices = [choice for chunk in chunks for choice in chunk["choices"]]
    deltas = [choice["delta"] for choice in choices]
    message: Json = {"role": "assistant", "content": "".join(d.get("content", "") for d in deltas)}
    if calls := [call for delta in deltas for call in delta.get("tool_calls", [])]:
        message["tool_calls"] = [{k: v for k, v in call.items() if k != "index"} for call in calls]
    choice = {"index": 0, "message": message, "finish_reason": choices[-1]["finish_reason"]}
    return {**chunks[-1], "object": "chat.completion", "choices": [choice]}


async def _deltas(
    ollama: httpx.AsyncClient, request: Json, tag: str, last: Json
) -> AsyncGenerator[Json, None]:
    """Each new piece of the reply. Ollama's closing report is put into `last`."""
    body, has_steps = _ollama_request(request), bool(request.get("tools"))
    written = shown = ""
    async with ollama.stream("POST", "/api/chat", json=body) as response:
        async for line in _lines(response):
            last.update(json.loads(line))
            if "error" in last:
                raise _refusal(str(last["error"]), request["model"])
            written += last["message"]["content"]
            text = constraint.answer_so_far(request, written) if has_steps else written
            if len(text) > len(shown):
                yield {"content": text[len(shown) :]}
                shown = text
    if last.get("done_reason") != "stop":
        # As from OpenAI, text that reaches the client's own limit is no error. Half a call is.
        if shown and 0 < body["options"].get("num_predict", 0) <= last.get("eval_count", 0):
            return
        raise Refusal(
            "The local model's reply was cut off. It stops at max_tokens, or else at "
            f"{REPLY_TOKENS:,} tokens, and at {CONTEXT_TOKENS:,} with the prompt.",
            "reply_cut_off",
        )
    thought, calls = constraint.read_calls(request, written) if has_steps else ("", [])
    if calls:
        yield {"content": thought}
    for index, call in enumerate(calls):
        yield {"tool_calls": [_tool_call(index, call, tag)]}


async def _lines(response: httpx.Response) -> AsyncGenerator[bytes, None]:
    """httpx's own lines also end at U+0085, which Ollama leaves as it is inside a JSON text."""
    rest = b""
    async for piece in response.aiter_bytes():
        *whole, rest = (rest + piece).split(b"\n")
        for line in whole:
            yield line
    if rest:
        yield rest


def _ollama_request(request: Json) -> Json:
    if request.get("n") not in (None, 1):
        raise Refusal("The local model gives one reply to a request, so n must be 1.")
    try:
        prompt = constraint.prompt_for(request)
    except (LookupError, TypeError, AttributeError, RecursionError):
        raise Refusal("The request's messages or tools are not in OpenAI's form.") from None
    options = {name: request.get(name) for name in SAMPLING}
    options["num_predict"] = request.get("max_completion_tokens") or request.get("max_tokens")
    options["stop"] = prompt.stop
    return {
        "model": request["model"],
        "messages": prompt.messages,
        "format": prompt.grammar,
        "options": {name: value for name, value in options.items() if value is not None},
        # Left to itself, Ollama would drop whatever does not fit, and say nothing.
        "truncate": False,
        "shift": False,
    }


def _refusal(complaint: str, model: str) -> Refusal:
    if "not found" in complaint:
        return Refusal(f"{model} is not built. Run {models.command_for(model)}.", "model_not_found")
    if "exceeds the context length" in complaint:
        return Refusal(
            f"The prompt is longer than the local model's context of {CONTEXT_TOKENS:,} tokens. "
            "Send fewer messages, or shorter ones.",
            "context_length_exceeded",
        )
    return Refusal(f"Ollama refused the request: {complaint}")


def _tool_call(index: int, call: Json, tag: str) -> Json:
    function = {
        "name": call["name"],
        "arguments": json.dumps(call["arguments"], ensure_ascii=False),
    }
    # Not random, so that a conversation that is run again sends the same requests.
    digest = hashlib.sha256(f"{tag}{index}{function}".encode()).hexdigest()
    return {"index": index, "id": f"call_{digest[:8]}", "type": "function", "function": function}
