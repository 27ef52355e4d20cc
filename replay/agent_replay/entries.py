"""From HTTP to an entry of a tape, and back. docs/replay.md describes an entry's fields."""

import base64
import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import parse_qs

from . import chat, models
from .errors import ReplayError
from .server import Json, Reply, Request, error_body, json_reply

EVENTS, LINES = "text/event-stream", "application/x-ndjson"
BODIES = {"reply", "events", "text", "base64"}  # An entry has one of these.


@dataclass(frozen=True)
class Call:
    """A request as a test sees it. `upstream` is "model", a name that you gave, or an address."""

    upstream: str
    method: str
    path: str
    query: Json
    body: Any

    @classmethod
    def of(cls, request: Request, upstream: str = "", target: str = "") -> "Call":
        """`target` is the part of the address that follows the upstream's."""
        path, _, query = (target or request.url).partition("?")
        body = _readable_body(request)
        if call := models.call_to_model(request.method, path, lambda: request.body):
            if not isinstance(body, dict):
                raise ReplayError("The request is not JSON, or not a JSON object.")
            return cls("model", "POST", call.removeprefix("POST "), {}, body)
        return cls(upstream, request.method, path, _fields(query), body)

    @property
    def to_model(self) -> bool:
        return self.upstream == "model"

    @property
    def name(self) -> str:
        return f"{self.method} {'' if self.to_model else self.upstream}{self.path}"

    def asked(self) -> Json:
        """The half of an entry that says what was asked."""
        body = self.body
        if self.name == models.CHAT:  # These say only how the reply is to be delivered.
            body = {key: body[key] for key in body if key not in ("stream", "stream_options")}
        query = {"query": self.query} if self.query else {}
        return {"call": self.name, **query, "request": body}

    def streamed(self) -> "Call":
        """The same chat completion, asked for as a stream."""
        stream = {"stream": True, "stream_options": {"include_usage": True}}
        return replace(self, body=self.body | stream) if self.name == models.CHAT else self


def asked_in(entry: Json) -> Json:
    """Format 1 held only two routes, and did not name them."""
    call = entry.get("call") or (
        models.CHAT if "messages" in entry["request"] else models.EMBEDDINGS
    )
    query = {"query": entry["query"]} if "query" in entry else {}
    return {"call": call, **query, "request": entry["request"]}


def is_whole(entry: Any) -> bool:
    match entry:
        case {"reply": {"choices": [{"message": {}}, *_]}, "stream": list(stream), "request": {}}:
            return any(isinstance(piece, dict) and piece.get("finish_reason") for piece in stream)
        case {"request": {"input": _}, "reply": {"data": [{"embedding": _}, *_]}}:
            return True
        case {"error": {"message": str(), "code": str()}, "request": {}}:
            return True
        case {"call": str(call), "request": _} if call != models.CHAT:
            return bool(BODIES & entry.keys())
    return False


def _readable_body(request: Request) -> Any:
    kind, _, boundary = request.headers.get("content-type", "").partition("boundary=")
    body = request.body
    if boundary:  # A client picks a new one for each upload.
        body = body.replace(boundary.strip('"').encode(), b"boundary")
    with suppress(ValueError):
        return json.loads(body) if body else None
    try:
        return _fields(body.decode()) if "x-www-form-urlencoded" in kind else body.decode()
    except UnicodeDecodeError:
        return {"sha256": hashlib.sha256(body).hexdigest()}


def _fields(query: str) -> Json:
    fields = parse_qs(query, keep_blank_values=True, errors="backslashreplace")
    return {name: values[0] if len(values) == 1 else values for name, values in fields.items()}


def lines_of(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """A stream's lines, with their endings. httpx's own also end at U+2028, inside a JSON text."""
    line = bytearray()
    for piece in pieces:
        *whole, rest = piece.split(b"\n")
        for part in whole:
            yield bytes(line + part + b"\n")
            line.clear()
        line += rest
    if line:
        yield bytes(line)


def read_events(lines: Iterable[str], kind: str) -> Iterator[Json]:
    """The events of a stream, each with its `data` parsed if that is JSON."""
    event: Json = {}
    for line in lines:
        name, _, value = line.partition(":")
        if LINES in kind and line:
            yield {"data": parsed(line)}
        elif name:
            value = value.removeprefix(" ")
            event[name] = f"{event[name]}\n{value}" if name in event else value
        elif not line:
            if "data" in event:
                yield event | {"data": parsed(event["data"])}
            event = {}


def events_in(text: str, kind: str) -> list[Json]:
    """The same for a whole stream, whose last event may lack its blank line."""
    return list(read_events([*re.split(r"\r\n?|\n", text), ""], kind))


def parsed(text: str) -> Any:
    """The object or list that a text spells in JSON, or else the text."""
    if text.lstrip().startswith(("{", "[")):
        with suppress(ValueError):
            return json.loads(text)
    return text


def deliver(entry: Json, call: Call) -> Reply:
    """The reply that an entry holds, in the form that the call asks for. An error is raised."""
    if "error" in entry:
        raise ReplayError(entry["error"]["message"], entry["error"]["code"])
    status, headers = entry.get("status", 200), entry.get("headers", {})
    if "stream" in entry and call.body.get("stream"):
        return chat_stream(chat.chunks(entry, call.body))
    if "events" in entry:
        kind = headers.get("content-type", EVENTS)
        return Reply(status, headers, (_written(event, kind) for event in entry["events"]))
    if "reply" in entry:
        is_packed = models.embeds(call.name)
        return json_reply(models.unpacked(entry["reply"]) if is_packed else entry["reply"])
    body = entry["text"].encode() if "text" in entry else base64.b64decode(entry["base64"])
    return Reply(status, headers, body)


def chat_stream(chunks: Iterator[Json]) -> Reply:
    def pieces() -> Iterator[bytes]:
        try:
            for chunk in chunks:
                yield _written({"data": chunk}, EVENTS)
        except ReplayError as error:
            yield _written({"data": error_body(error)}, EVENTS)
        yield _written({"data": "[DONE]"}, EVENTS)

    return Reply(200, {"content-type": EVENTS}, pieces())


def _written(event: Json, kind: str) -> bytes:
    data = event["data"] if isinstance(event["data"], str) else json.dumps(event["data"])
    if LINES in kind:
        return f"{data}\n".encode()
    fields = (event | {"data": data}).items()
    lines = [f"{name}: {line}\n" for name, text in fields for line in text.split("\n")]
    return "".join([*lines, "\n"]).encode()
