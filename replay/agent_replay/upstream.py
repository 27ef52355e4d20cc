"""Asking a real server, and making sure that a model's reply is whole before anyone keeps it."""

import re
import urllib.request
from collections.abc import Iterator
from contextlib import closing, contextmanager
from ssl import SSLContext
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from . import chat, decoding, models
from .entries import EVENTS, LINES, Call, events_in, lines_of, parsed, read_events, with_body
from .errors import Dropped, ReplayError
from .server import Json, Request

if TYPE_CHECKING:
    import httpx2

LOOPBACK = ("127.0.0.1", "localhost", "::1")
LIVE = "agent_replay.live"  # Marks our own requests, which `intercept` lets through.
PATIENCE = 600  # Seconds, as in OpenAI's and Anthropic's clients.
# These describe one connection, so they are not passed on.
NOT_SENT = ("host", "connection", "content-length", "transfer-encoding", "expect")
# A model's reply is written out anew, perhaps in its other form, so these would not fit it.
OF_THE_BODY = re.compile(r"(?i)content-|transfer-encoding|connection|keep-alive")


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
        self.drops = False  # Whether a server that is down is a failed connection, and not a 400.
        self._proxies = urllib.request.getproxies()  # Now: a test's child gets the replay as one.
        self._clients: dict[tuple[SSLContext | None, str | None], httpx2.Client] = {}
        self.tls: dict[str, SSLContext] = {}  # By host: what the test's own client trusts.

    def _client(self, url: str) -> "httpx2.Client":
        import httpx2

        parts, proxies = urlsplit(url), self._proxies
        # A company's proxy could not deliver a request to this machine.
        is_direct = parts.hostname in LOOPBACK or urllib.request.proxy_bypass(parts.netloc)
        proxy = None if is_direct else proxies.get(parts.scheme) or proxies.get("all")
        if (key := (self.tls.get(parts.netloc), proxy)) not in self._clients:
            transport = httpx2.HTTPTransport(verify=key[0] or True, proxy=proxy)
            self._clients[key] = httpx2.Client(transport=transport)
        return self._clients[key]

    def close(self) -> None:
        for client in self._clients.values():
            client.close()

    def entry(self, request: Request, call: Call) -> Json:
        """The call with its reply, as a tape holds them. A model's error is raised instead."""
        with self._response(request, call) as response:
            sent = b"".join(response.iter_raw())
        body = decoding.decompressed(sent, response.headers.get("content-encoding", ""))
        if call.to_model:
            return self._models_entry(call, response, body, self.name(request))
        status = {"status": response.status_code, "reason": response.reason_phrase}
        return with_body(call.asked() | status | {"headers": _headers(response)}, body, sent)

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

    def _models_entry(self, call: Call, response: Any, body: bytes, name: str) -> Json:
        kind, text = response.headers.get("content-type", ""), body.decode(errors="replace")
        streamed = EVENTS in kind or LINES in kind
        parts = [event["data"] for event in events_in(text, kind)] if streamed else [parsed(text)]
        models.require_whole(call.name, parts, streamed, name)
        entry = call.asked() | {"headers": _headers(response, but=OF_THE_BODY)}
        if call.name != models.CHAT and streamed:
            entry["headers"]["content-type"] = kind
            return with_body(entry, text.encode())
        if call.name != models.CHAT:
            return entry | {"reply": parts[0]}
        try:
            if not streamed:
                return entry | {"reply": parts[0], "stream": chat.as_pieces(parts[0])}
            chunks = [part for part in parts if isinstance(part, dict)]
            stream = [choice for chunk in chunks for choice in chunk.get("choices") or []]
            return entry | {"reply": chat.joined(chunks), "stream": stream}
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
            extensions = {LIVE: True, "timeout": httpx2.Timeout(PATIENCE, connect=10).as_dict()}
            outgoing = httpx2.Request(
                request.method, request.url, headers=headers, content=request.body,
                extensions=extensions,
            )  # fmt: skip
            client = self._client(request.url)
            with closing(client.send(outgoing, stream=True, follow_redirects=call.to_model)) as got:
                if call.to_model and not got.is_success:
                    got.read()
                    said = models.failure_in(parsed(got.text)) or got.text
                    status = got.status_code if got.is_error else 400
                    failure = models.upstream_error(self.name(request), said, status)
                    failure.headers = _headers(got, but=OF_THE_BODY)
                    raise failure
                yield got
        except (httpx2.NetworkError, httpx2.RemoteProtocolError, httpx2.TimeoutException) as error:
            kind = (
                ReplayError
                if isinstance(error, httpx2.ConnectError) and not self.drops
                else Dropped
            )
            raise kind(f"{self.name(request)} failed: {error}", "upstream_error") from None
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise models.upstream_error(self.name(request), error) from None


def _headers(response: "httpx2.Response", but: re.Pattern[str] | None = None) -> dict[str, str]:
    """As they were written. One that came several times has a line for each."""
    found: dict[str, str] = {}
    for pair in response.headers.raw:
        name, value = (part.decode("latin-1") for part in pair)
        if not (but and but.match(name)):
            found[name] = f"{found[name]}\n{value}" if name in found else value
    return found
