"""A browser's Python has no sockets. The clients hand each request straight to the gateway."""

import io
import secrets
import ssl
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import urlsplit

from agent_replay import server
from agent_replay.errors import ReplayError
from agent_replay.server import Reply, Request
from helpers.config.errors import CourseError

SERVERS: dict[str, server.Server] = {}
NO_NETWORK = "In a browser, the course calls no other machine. Get the course, and type `make lab`."


def stand_in() -> None:
    import httpx
    import httpx2
    import requests

    ssl.get_default_verify_paths = lambda: ssl.DefaultVerifyPaths(*[""] * 6)
    server.Server.__init__ = _listen  # type: ignore[method-assign]
    for library in (httpx, httpx2):
        _connect(library)
    requests.adapters.HTTPAdapter.send = _send  # type: ignore[method-assign,assignment]


def _listen(self: server.Server, answer: Callable[[Request], Reply] = server.closed) -> None:
    address = f"127.0.0.1:{40000 + len(SERVERS)}"
    self.answer, self.url, self.key = answer, f"http://{address}", secrets.token_hex(16)
    SERVERS[address] = self


def _exchange(
    method: str, url: str, headers: Mapping[str, str], body: bytes
) -> tuple[int, dict[str, str], bytes]:
    parts, headers = urlsplit(url), {name.lower(): value for name, value in headers.items()}
    if parts.netloc not in SERVERS:
        raise CourseError(NO_NETWORK)
    try:
        path = parts._replace(scheme="", netloc="").geturl()
        reply = SERVERS[parts.netloc].answer(Request(method, path, headers, body))
    except ReplayError as error:
        reply = server.json_reply(server.error_body(error), error.status)
        reply.headers |= error.headers
    content = reply.body if isinstance(reply.body, bytes) else b"".join(reply.body)
    return reply.status, reply.headers, content


def _connect(library: Any) -> None:
    def handle(transport: Any, request: Any) -> Any:
        asked = request.method, str(request.url), request.headers, request.read()
        status, headers, content = _exchange(*asked)
        return library.Response(status, headers=headers, content=content)

    async def handle_later(transport: Any, request: Any) -> Any:
        await request.aread()
        return handle(transport, request)

    def nothing(*arguments: Any, **options: Any) -> None:
        pass

    async def nothing_later(*arguments: Any) -> None:
        pass

    library.create_ssl_context = nothing
    now, later = library.HTTPTransport, library.AsyncHTTPTransport
    now.__init__ = later.__init__ = now.close = now.__exit__ = nothing
    later.aclose = later.__aexit__ = nothing_later
    now.__enter__ = library.BaseTransport.__enter__
    later.__aenter__ = library.AsyncBaseTransport.__aenter__
    now.handle_request, later.handle_async_request = handle, handle_later


def _send(adapter: Any, request: Any, **options: Any) -> Any:
    import urllib3

    body = request.body.encode() if isinstance(request.body, str) else request.body or b""
    status, headers, content = _exchange(request.method, request.url, request.headers, body)
    raw = urllib3.HTTPResponse(io.BytesIO(content), headers, status, preload_content=False)
    return adapter.build_response(request, raw)
