"""From HTTP to an entry of a tape, and back. docs/replay.md describes an entry's fields."""

import base64
import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import parse_qs

from . import chat, decoding, models, sensitive
from .errors import Dropped, ReplayError
from .server import Json, Reply, Request, error_body, json_reply

EVENTS, LINES = "text/event-stream", "application/x-ndjson"
BODIES = {"reply", "events", "pieces", "text", "base64", "dropped"}  # An entry has one of these.
# Request headers that say how a call travels or which attempt it is, and not what it asks.
INCIDENTAL = re.compile(
    r"^(host|connection|keep-alive|te|expect|transfer-encoding|accept-encoding|user-agent|cookie"
    r"|content-(length|encoding|md5)|baggage|b3|newrelic|x-goog-api-client)$"
    r"|^(x-stainless|amz-sdk|x-b3|x-datadog|sec-|proxy-)|trace|idempotency|nonce|timestamp|retry"
    r"|(request|correlation|invocation)-?id|(^|-)date$|user-agent|sha256|checksum|digest"
)


@dataclass(frozen=True)
class Call:
    """A request as a test sees it. `upstream` is "model", a name that you gave, or an address."""

    upstream: str
    method: str
    path: str
    query: Json
    body: Any
    headers: dict[str, str] = field(default_factory=dict)  # Those that change its meaning.

    @classmethod
    def of(cls, request: Request, upstream: str = "", target: str = "") -> "Call":
        """`target` is the part of the address that follows the upstream's."""
        path, _, query = (target or request.url).partition("?")
        body = _readable_body(request)
        if call := models.call_to_model(request.method, path, lambda: request.body):
            if not isinstance(body, dict):
                raise ReplayError("The request is not JSON, or not a JSON object.")
            betas = {name: v for name, v in request.headers.items() if name.endswith("-beta")}
            return cls("model", "POST", call.removeprefix("POST "), {}, body, betas)
        return cls(upstream, request.method, path, _fields(query), body, _meaningful(request))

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
        headers = {"request_headers": self.headers} if self.headers or not self.to_model else {}
        return {"call": self.name, **query, **headers, "request": body}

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


def _meaningful(request: Request) -> dict[str, str]:
    return {
        name: value.partition("; boundary=")[0]
        for name, value in sorted(request.headers.items())
        if not (INCIDENTAL.search(name) or sensitive.is_credential(name) or value == "*/*")
    }


def _readable_body(request: Request) -> Any:
    kind, _, boundary = request.headers.get("content-type", "").partition("boundary=")
    body = decoding.decompressed(request.body, request.headers.get("content-encoding", ""))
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


def header(entry: Json, wanted: str) -> str:
    return next((v for name, v in entry.get("headers", {}).items() if name.lower() == wanted), "")


def events_of(entry: Json) -> list[Json]:
    if "pieces" in entry:
        return events_in("".join(entry["pieces"]), header(entry, "content-type"))
    return list(entry.get("events", []))


def body_in(entry: Json) -> bytes:
    """An API's reply, decompressed."""
    if "text" in entry or "base64" not in entry:
        return str(entry.get("text") or "".join(entry.get("pieces", []))).encode()
    coding = header(entry, "content-encoding")
    return decoding.decompressed(base64.b64decode(entry["base64"]), coding)


def with_body(entry: Json, body: bytes, sent: bytes | None = None) -> Json:
    """The entry with this reply. If it was `sent` compressed, those bytes are kept beside it."""
    entry = {name: value for name, value in entry.items() if name not in BODIES}
    coding, kind = header(entry, "content-encoding"), header(entry, "content-type")
    sent = decoding.compressed(body, coding) if sent is None else sent
    with suppress(UnicodeDecodeError):
        if (EVENTS in kind or LINES in kind) and sent == body:
            end = r"\n" if LINES in kind else r"\r?\n\r?\n"
            return entry | {"pieces": re.findall(rf"(?s).*?{end}|.+", body.decode())}
        entry["text"] = body.decode()
    if sent != body or "text" not in entry:
        entry["base64"] = base64.b64encode(sent).decode()
    return entry


def deliver(entry: Json, call: Call) -> Reply:
    """The reply that an entry holds, in the form that the call asks for. An error is raised."""
    if "error" in entry:
        raise ReplayError(entry["error"]["message"], entry["error"]["code"])
    if "dropped" in entry:
        raise Dropped(entry["dropped"])
    headers = entry.get("headers", {})
    reply = Reply(entry.get("status", 200), headers, b"", entry.get("reason"))
    if "stream" in entry and call.body.get("stream"):
        reply = chat_stream(chat.chunks(entry, call.body))
    elif "reply" in entry:
        is_packed = models.embeds(call.name)
        reply = json_reply(models.unpacked(entry["reply"]) if is_packed else entry["reply"])
    elif "events" in entry:
        kind = header(entry, "content-type") or EVENTS
        reply.body = [_written(event, kind) for event in entry["events"]]
    elif "pieces" in entry:
        reply.body = [piece.encode() for piece in entry["pieces"]]
    else:
        reply.body = base64.b64decode(entry["base64"]) if "base64" in entry else body_in(entry)
    reply.headers = headers | reply.headers
    return reply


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
