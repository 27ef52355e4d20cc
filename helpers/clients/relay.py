"""A loopback server that passes each call on to a live provider, for as long as it is the choice.

A hook on our own HTTP client would miss the clients that a learner makes, and a lesson's child
processes. All of them take their address from `setup`, so the check is made at that address.
"""

import json
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any

from agent_replay.errors import ERROR_TYPE
from helpers.config.errors import CourseError
from helpers.config.settings import CHOICE_CHANGED

MAX_REQUEST_BYTES = 64 * 2**20
NOT_PASSED_ON = ("host", "connection", "keep-alive", "transfer-encoding", "content-length")


@dataclass(frozen=True)
class Target:
    """Where calls go. `check` sees each request's body, and raises CourseError to stop it."""

    url: str
    key: str = field(repr=False)
    model: str
    check: Callable[[bytes], None] = field(compare=False)
    proxy: str | None = None


class Relay(ThreadingTCPServer):
    """A request that carries `key` is sent on with its target's own key instead."""

    daemon_threads = True
    request_queue_size = 256

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.key = secrets.token_hex(16)
        self.open: dict[str, tuple[Target, Any]] = {}
        self._numbers: dict[Target, str] = {}
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def pass_on_to(self, target: Target) -> str:
        """Return the address that stands for the target. An equal target gets the same one."""
        import httpx

        number = self._numbers.setdefault(target, str(len(self._numbers)))
        timeout, limits = httpx.Timeout(None, connect=10), httpx.Limits(max_connections=None)
        client = httpx.Client(timeout=timeout, limits=limits, proxy=target.proxy)
        self.open[number] = target, client
        return f"http://127.0.0.1:{self.server_address[1]}/{number}"


@cache
def relay() -> Relay:
    """Return this process's relay, starting it on first use."""
    return Relay()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True  # Else each reply waits 40 ms for an acknowledgement.
    server: Relay

    def handle(self) -> None:
        import httpx

        # When either side fails, the other sees a broken connection, as it would with no relay.
        with suppress(ConnectionError, httpx.TransportError):
            super().handle()

    def do_POST(self) -> None:
        number, _, path = self.path.removeprefix("/").partition("/")
        try:
            body = self._read_body()
            if not (opened := self.server.open.get(number)):
                raise CourseError(CHOICE_CHANGED)
            target, client = opened
            target.check(body)
        except CourseError as error:
            return self._refuse(error)
        headers = {"accept-encoding": "identity"} | {
            name.lower(): value.replace(self.server.key, target.key)
            for name, value in self.headers.items()
            if name.lower() not in NOT_PASSED_ON
        }
        url = f"{target.url}/{path}"
        with client.stream(self.command, url, content=body, headers=headers) as reply:
            self._send_head(reply.status_code, reply.headers.multi_items())
            for piece in reply.iter_raw():
                self._send_piece(piece)
        self._send_piece(b"")

    do_GET = do_PUT = do_PATCH = do_DELETE = do_POST

    def _read_body(self) -> bytes:
        length = self.headers.get("Content-Length", "0")
        if "Transfer-Encoding" in self.headers or not length.isdecimal():
            raise CourseError("A request must give its length in Content-Length.")
        if int(length) > MAX_REQUEST_BYTES:
            raise CourseError(f"A request may hold {MAX_REQUEST_BYTES // 2**20} MB at most.")
        return self.rfile.read(int(length))

    def _refuse(self, error: CourseError) -> None:
        details = {"message": str(error), "type": ERROR_TYPE, "code": error.code}
        self.close_connection = True
        self._send_head(400, [("Content-Type", "application/json")])
        self._send_piece(json.dumps({"error": details}).encode())
        self._send_piece(b"")

    def _send_head(self, status: int, headers: list[tuple[str, str]]) -> None:
        self.send_response_only(status)
        for name, value in headers:
            if name.lower() not in NOT_PASSED_ON:
                self.send_header(name, value)
        self.send_header("Transfer-Encoding", "chunked")
        self.send_header("Connection", "close" if self.close_connection else "keep-alive")
        self.end_headers()

    def _send_piece(self, piece: bytes) -> None:
        self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece))

    def log_message(self, format: str, *args: Any) -> None:
        """Keep the access log out of notebooks."""
