"""An OpenAI chat completion, whole and streamed, so that one recording serves both forms."""

from collections.abc import Iterator
from typing import Any

from .server import Json

# Servers may repeat these in every chunk. Any other text is a piece, to be added to the last.
LABELS = ("role", "id", "type", "name", "finish_reason", "format")


def joined(chunks: list[Json]) -> Json:
    reply: Json = {}
    choices: list[Json] = []
    for chunk in chunks:
        reply |= {name: value for name, value in chunk.items() if value}
        _extend(choices, [{"index": 0, **choice} for choice in chunk.get("choices") or []])
    for choice in choices:
        choice["message"] = {"role": "assistant", "content": None} | choice.pop("delta", {})
        for call in choice["message"].get("tool_calls", []):
            call.pop("index", None)
    return reply | {"object": "chat.completion", "choices": choices}


def as_pieces(reply: Json) -> list[Json]:
    """Each choice as a stream of one piece."""
    pieces = []
    for choice in reply["choices"]:
        piece = {name: value for name, value in choice.items() if name != "message"}
        piece["delta"] = dict(choice["message"])
        if calls := piece["delta"].get("tool_calls"):
            piece["delta"]["tool_calls"] = [{**call, "index": n} for n, call in enumerate(calls)]
        pieces.append(piece)
    return pieces


def chunks(entry: Json, request: Json) -> Iterator[Json]:
    """The recorded stream, with the count of tokens at its end if the request asks for that."""
    envelope = {name: value for name, value in entry["reply"].items() if name != "usage"}
    envelope["object"] = "chat.completion.chunk"
    for choice in entry["stream"]:
        yield {**envelope, "choices": [choice]}
    match request:
        case {"stream_options": {"include_usage": True}}:
            yield {**envelope, "choices": [], "usage": entry["reply"].get("usage")}


def _merge(whole: Json, piece: Json) -> Json:
    for name, value in piece.items():
        if isinstance(value, dict):
            _merge(whole.setdefault(name, {}), value)
        elif isinstance(value, list):
            _extend(whole.setdefault(name, []), value)
        elif isinstance(value, str) and name not in LABELS:
            whole[name] = whole.get(name, "") + value
        elif value not in (None, ""):
            whole[name] = value
    return whole


def _extend(items: list[Any], pieces: list[Any]) -> None:
    """A piece continues the latest item with its index, unless it has an id of its own."""
    for piece in pieces:
        if not isinstance(piece, dict):
            items.append(piece)
            continue
        twins = (
            item
            for item in (reversed(items) if "index" in piece else [])
            if item.get("index") == piece["index"] and piece.get("id") in (None, "", item.get("id"))
        )
        if (twin := next(twins, None)) is None:
            items.append(twin := {})
        _merge(twin, piece)
