"""What the replay knows of the models' APIs: their routes, and how a whole reply ends."""

import base64
import re
import struct
from collections.abc import Callable, Iterator
from typing import Any

from .errors import ReplayError

CHAT, EMBEDDINGS = "POST /chat/completions", "POST /embeddings"
# How each route ends, and a field by which its requests differ from a shop's at a similar path.
ROUTES = {
    r"/chat/completions": b'"messages"',
    r"/embeddings": b'"input"',
    r"/responses": b'"model"',
    r"/v1/messages": b'"model"',
    r"/models/[^/]+:(generateContent|streamGenerateContent)": b'"contents"',
    r"/models/[^/]+:(embedContent|batchEmbedContents)": b'"content"',
    r"/api/(chat|generate|embed)": b'"model"',  # Ollama's own.
}
# Why a reply ended, in every provider's words, by the start of the word.
ENDINGS = {
    "cut off": "length|max_|model_length|model_context|incomplete|continuation",
    "refused": "refusal|content_filter|safety|recitation|blocklist|prohibited|spii|image_safety",
    "whole": "stop|end|eos|tool_|function_call|complete|pause_turn|compaction|load|unload",
}


def call_to_model(method: str, path: str, body: Callable[[], bytes]) -> str | None:
    """The name of a model's route. It has no host, so a tape replays whatever the address is."""
    for ending, field in ROUTES.items():
        if method == "POST" and (found := re.search(f"{ending}$", path)) and field in body():
            return f"POST {found[0]}"
    return None


def embeds(call: str) -> bool:
    return "embed" in re.split("[/:]", call)[-1].lower()


def ending(reason: str) -> str:
    """One of the ENDINGS, or else "failed"."""
    return next((kind for kind in ENDINGS if re.match(ENDINGS[kind], reason.lower())), "failed")


def require_whole(call: str, parts: list[Any], streamed: bool, sender: str) -> None:
    """Raise unless `parts`, one reply or the events of a stream, are all of a model's answer."""
    for part in parts:
        if failure := failure_in(part):
            raise upstream_error(sender, failure)
    endings = [each for part in parts for each in _endings(part)]
    for reason in (str(reason) for _, reason in endings if reason):
        if ending(reason) == "failed":
            raise ReplayError(f"{sender} ended its reply with {reason}.", "bad_reply")
    begun, finished = {n for n, _ in endings}, {n for n, reason in endings if reason}
    if any(map(_has_vectors, parts)) if embeds(call) else begun and begun == finished:
        return
    if streamed:
        raise ReplayError(f"{sender} broke off in mid-reply.", "broken_stream")
    raise ReplayError(f"{sender} sent something that is not a reply.", "bad_reply")


def is_cut_off(parts: list[Any]) -> bool:
    return any(ending(str(why)) == "cut off" for part in parts for _, why in _endings(part))


def failure_in(part: Any) -> Any:
    """Some servers report a failure inside a reply whose status is 200."""
    match part:
        case {"error": error} | {"response": {"error": error}} if error:
            return error
        case {"type": "error"}:
            return part
        case {"finish_reason": "error"} | {"status": "failed"} | {"type": "response.failed"}:
            return "its reply ended in an error"
        case {"choices": list(choices)}:
            return next(filter(None, map(failure_in, choices)), None)
    return None


def upstream_error(sender: str, said: Any, status: int = 400) -> ReplayError:
    details = said if isinstance(said, dict) else {}
    # A provider that refuses a key quotes a part of it.
    message = "it refused the key" if status == 401 else str(details.get("message", said))
    code = details["code"] if isinstance(details.get("code"), str) else "upstream_error"
    return ReplayError(f"{sender} failed: {message}", code, status)


def _endings(part: Any) -> Iterator[tuple[int, Any]]:
    """The number of each answer that this part belongs to, and why it stopped, if it has."""
    match part:
        case {"choices": list(answers)} | {"candidates": list(answers)}:
            for answer in (answer for answer in answers if isinstance(answer, dict)):
                reason = answer.get("finish_reason") or answer.get("finishReason")
                yield answer.get("index", 0), reason
        case {"stop_reason": reason} | {"delta": {"stop_reason": reason}}:  # Anthropic
            yield 0, reason
        case {"output": _, "background": True, "status": "queued" | "in_progress"}:
            yield 0, "completed"  # A receipt, which the client then polls.
        case {"output": _, "status": reason} | {"response": {"status": reason}}:  # Responses
            yield 0, None if reason in ("queued", "in_progress") else reason
        case {"promptFeedback": {"blockReason": _}}:
            yield 0, "refusal"
        case {"done_reason": reason}:
            yield 0, reason


def _has_vectors(part: Any) -> bool:
    match part:
        case {"data": [{"embedding": _}, *_]} | {"embedding": _} | {"embeddings": [_, *_]}:
            return True
    return False


def unpacked(value: Any) -> Any:
    """Format 2 kept each vector as 32-bit floats, in base64."""
    match value:
        case {"float32": str(text)}:
            return [number for (number,) in struct.iter_unpack("<f", base64.b64decode(text))]
        case dict():
            return {name: unpacked(item) for name, item in value.items()}
        case list():
            return [unpacked(item) for item in value]
    return value
