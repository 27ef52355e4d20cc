"""Asking a real server, and making sure that a model's reply is whole before anyone keeps it."""

import base64
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from . import chat, models
from .entries import EVENTS, LINES, Call, events_in, lines_of, parsed, read_events
from .errors import ReplayError
from .server import Json, Request

if TYPE_CHECKING:
    import httpx2

LOOPBACK = ("127.0.0.1", "localhost", "::1")
LIVE = "agent_replay.live"  # Marks our own requests, which `intercept` lets through.
PATIENCE = 600  # Seconds, as in OpenAI's and Anthropic's clients.
# These describe one connection, so they are not passed on.
NOT_SENT = (
    "host",
    "connection",
    "content-length",
    "transfer-encoding",
    "accept-encoding",
    "expect",
)
# Those that a program acts on. Others may identify an account, and change with every call.
KEPT_HEADERS = (
    *("content-type", "content-disposition", "content-range", "etag", "last-modified"),
    *("link", "location", "mcp-session-id", "retry-after", "x-total-count"),
)


def checked_address(url: str) -> str:
    url = url.strip().rstrip("/")
    if not (url.startswith(("http://", "https://")) and urlsplit(url).hostname):
        raise ReplayError("The upstream is not an address such as https://api.openai.com/v1.")
    return url


def checked_key(key: str) -> str:
    if not all("!" <= character <= "~" for character in key.strip()):
        raise ReplayError("The key holds a space or a curly quote, or the like.")
    return key.strip()


class Sender:
    """Sends requests to the addresses that they name. `name` is the server's, for messages."""

    def __init__(self, name: str = "") -> None:
        self._name = name

    @cached_property
    def client(self) -> "httpx2.Client":
        import httpx2

        # A company's proxy could not deliver a request to this machine.
        direct = dict.fromkeys(["all://127.0.0.1", "all://localhost", "all://[::1]"])
        return httpx2.Client(timeout=httpx2.Timeout(PATIENCE, connect=10), mounts=direct)

    def close(self) -> None:
        if "client" in vars(self):
            self.client.close()

    def entry(self, request: Request, call: Call) -> Json:
        """The call with its reply, as a tape holds them. A model's error is raised instead."""
        with self._response(request, call) as response:
            body, kind = response.read(), response.headers.get("content-type", "")
        entry = call.asked()
        if EVENTS in kind or LINES in kind:
            entry["headers"] = {"content-type": kind}
            entry["events"] = events_in(response.text, kind)
        if call.to_model:
            return self._models_entry(entry, call, response.text, self.name(request))
        kept = {name: response.headers[name] for name in KEPT_HEADERS if name in response.headers}
        if cookies := response.headers.get_list("set-cookie"):
            kept["set-cookie"] = "\n".join(cookies)  # For the live client. `Secrets` removes it.
        entry |= {"status": response.status_code, "headers": kept}
        if "events" in entry:
            return entry
        try:
            return entry | {"text": body.decode()}
        except UnicodeDecodeError:
            return entry | {"base64": base64.b64encode(body).decode()}

    def chunks(self, request: Request, call: Call) -> Iterator[Json]:
        """A chat completion as it is written. One that breaks off is an error."""
        chunks = []
        with self._response(request, call) as response:
            lines = (line.decode().rstrip("\r\n") for line in lines_of(response.iter_bytes()))
            for event in read_events(lines, EVENTS):
                if isinstance(chunk := event["data"], dict):
                    chunks.append(chunk)
                    if not models.failure_in(chunk):
                        yield chunk
        models.require_whole(call.name, chunks, True, self.name(request))

    def name(self, request: Request) -> str:
        return self._name or f"The server at {urlsplit(request.url).hostname}"

    def _models_entry(self, entry: Json, call: Call, text: str, name: str) -> Json:
        streamed = "events" in entry
        parts = [event["data"] for event in entry["events"]] if streamed else [parsed(text)]
        models.require_whole(call.name, parts, streamed, name)
        if call.name != models.CHAT:
            whole = models.packed(parts[0]) if models.embeds(call.name) else parts[0]
            return entry if streamed else entry | {"reply": whole}
        try:
            if not streamed:
                return entry | {"reply": parts[0], "stream": chat.as_pieces(parts[0])}
            chunks = [part for part in parts if isinstance(part, dict)]
            stream = [choice for chunk in chunks for choice in chunk.get("choices") or []]
            return call.asked() | {"reply": chat.joined(chunks), "stream": stream}
        except (KeyError, TypeError, AttributeError):
            raise ReplayError(f"{name} sent something that is not a reply.", "bad_reply") from None

    @contextmanager
    def _response(self, request: Request, call: Call) -> Iterator["httpx2.Response"]:
        import httpx2

        headers: Any = [
            (name, value.encode("latin-1"))
            for name, value in request.headers.items()
            if name not in NOT_SENT
        ]
        try:
            # Not `client.stream`, which would add the cookies of earlier replies.
            extensions = {LIVE: True, "timeout": self.client.timeout.as_dict()}
            outgoing = httpx2.Request(
                request.method, request.url, headers=headers, content=request.body,
                extensions=extensions,
            )  # fmt: skip
            response = self.client.send(outgoing, stream=True)
            try:
                if call.to_model and not response.is_success:
                    response.read()
                    said = models.failure_in(parsed(response.text)) or response.text
                    status = response.status_code if response.is_error else 400
                    raise models.upstream_error(self.name(request), said, status)
                yield response
            finally:
                response.close()
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise models.upstream_error(self.name(request), error) from None
