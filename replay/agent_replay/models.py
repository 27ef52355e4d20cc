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
CUT_OFF = ("length", "max_tokens", "MAX_TOKENS", "incomplete")
SHORTEST_VECTOR = 32


def call_to_model(method: str, path: str, body: Callable[[], bytes]) -> str | None:
    """The name of a model's route. It has no host, so a tape replays whatever the address is."""
    for ending, field in ROUTES.items():
        if method == "POST" and (found := re.search(f"{ending}$", path)) and field in body():
            return f"POST {found[0]}"
    return None


def embeds(call: str) -> bool:
    return "embed" in re.split("[/:]", call)[-1].lower()


def require_whole(call: str, parts: list[Any], streamed: bool, sender: str) -> None:
    """Raise unless `parts`, one reply or the events of a stream, are all of a model's answer."""
    for part in parts:
        if failure := failure_in(part):
            raise upstream_error(sender, failure)
    endings = [ending for part in parts for ending in _endings(part)]
    begun, finished = {n for n, _ in endings}, {n for n, reason in endings if reason}
    if any(map(_has_vectors, parts)) if embeds(call) else begun and begun == finished:
        return
    if streamed:
        raise ReplayError(f"{sender} broke off in mid-reply.", "broken_stream")
    raise ReplayError(f"{sender} sent something that is not a reply.", "bad_reply")


def is_cut_off(parts: list[Any]) -> bool:
    return any(reason in CUT_OFF for part in parts for _, reason in _endings(part))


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
        case {"output": _, "status": reason} | {"response": {"status": reason}}:  # Responses
            yield 0, reason if reason != "in_progress" else None
        case {"promptFeedback": {"blockReason": reason}} | {"done_reason": reason}:
            yield 0, reason


def _has_vectors(part: Any) -> bool:
    match part:
        case {"data": [{"embedding": _}, *_]} | {"embedding": _} | {"embeddings": [_, *_]}:
            return True
    return False


def packed(value: Any) -> Any:
    """An embedding reply with each vector as 32-bit floats in base64."""
    if isinstance(value, dict):
        return {name: packed(item) for name, item in value.items()}
    if not isinstance(value, list):
        return value
    if len(value) >= SHORTEST_VECTOR and any(isinstance(item, float) for item in value):
        return {"float32": base64.b64encode(struct.pack(f"<{len(value)}f", *value)).decode()}
    return [packed(item) for item in value]


def unpacked(value: Any) -> Any:
    match value:
        case {"float32": str(text)}:
            return [number for (number,) in struct.iter_unpack("<f", base64.b64decode(text))]
        case dict():
            return {name: unpacked(item) for name, item in value.items()}
        case list():
            return [unpacked(item) for item in value]
    return value
