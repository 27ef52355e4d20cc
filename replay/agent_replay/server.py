"""The HTTP side: a server in a thread, on a free loopback port."""

import json
import secrets
import socketserver
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from typing import Any, NoReturn

from .errors import ERROR_TYPE, Dropped, ReplayError

Json = dict[str, Any]
MAX_REQUEST_BYTES = 32 * 2**20


@dataclass
class Request:
    method: str
    url: str = field(repr=False)
    headers: dict[str, str] = field(repr=False)  # The names are in lower case.
    body: bytes = field(repr=False)


@dataclass
class Reply:
    status: int
    headers: dict[str, str]
    body: bytes | Iterable[bytes]  # Whole, or the pieces of a stream.
    reason: str | None = None  # With one, the headers are a real server's, and are not added to.


def json_reply(document: Any, status: int = 200) -> Reply:
    return Reply(status, {"content-type": "application/json"}, json.dumps(document).encode())


def error_body(error: ReplayError) -> Json:
    """A shape that the clients of OpenAI, Anthropic and Gemini all understand."""
    return {"error": {"message": str(error), "type": ERROR_TYPE, "code": error.code}}


def closed(request: Request) -> NoReturn:
    raise ReplayError("This replay has been closed.", "closed")


class Server(socketserver.ThreadingTCPServer):
    """Hands each request to `answer`, from when it is made until it is closed."""

    daemon_threads = True
    request_queue_size = 256

    def __init__(self, answer: Callable[[Request], Reply] = closed) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer = answer
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.key = secrets.token_hex(16)
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def require_key(self, request: Request) -> None:
        """Each API has its own place for a key: a header, the query or the body."""
        places = [request.url, *request.headers.values()]
        if not (any(self.key in place for place in places) or self.key.encode() in request.body):
            raise ReplayError("Unauthorized: missing or invalid API key.", "wrong_key", 401)

    def __exit__(self, *details: Any) -> None:
        self.answer = closed  # A client may still hold an open connection.
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True  # Else each reply waits 40 ms for an acknowledgement.
    server: Server

    def handle(self) -> None:
        with suppress(ConnectionError):  # A client may leave a stream early.
            super().handle()

    def do_POST(self) -> None:
        try:
            reply = self._answer()
        except Dropped:
            self.close_connection = True
            return
        except ReplayError as error:
            reply = json_reply(error_body(error), error.status)
            reply.headers |= {**error.headers, "Connection": "close"}
        self._send(reply)

    def __getattr__(self, name: str) -> Callable[[], None]:
        if not name.startswith("do_"):
            raise AttributeError(name)
        return self.do_POST  # For every method, WebDAV's too.

    def _answer(self) -> Reply:
        headers = {name.lower(): ", ".join(self.headers.get_all(name, [])) for name in self.headers}
        try:
            return self.server.answer(Request(self.command, self.path, headers, self._body()))
        except RecursionError:
            raise ReplayError("The request is nested too deeply.") from None
        except OSError as error:
            raise ReplayError(f"The reply could not be kept: {error}", "not_saved") from None

    def _body(self) -> bytes:
        body = bytearray()

        def read(length: str | bytes, base: int) -> int:
            try:
                size = int(length, base)
            except ValueError:
                raise ReplayError("The request does not say how long it is.") from None
            if not 0 <= size <= MAX_REQUEST_BYTES - len(body):
                limit = f"A request may hold {MAX_REQUEST_BYTES // 2**20} MB at most."
                raise ReplayError(limit, "too_large", 413)
            body.extend(self.rfile.read(size))
            return size

        if self.headers.get("Transfer-Encoding") == "chunked":
            while read(self.rfile.readline(100), 16):
                self.rfile.readline(100)
            self.rfile.readline(100)
        else:
            read(self.headers.get("Content-Length", "0"), 10)
        return bytes(body)

    def _send(self, reply: Reply) -> None:
        headers, body = dict(reply.headers), reply.body
        names = {name.lower(): name for name in headers}
        is_empty = self.command == "HEAD" or reply.status in (204, 304)
        is_chunked = "transfer-encoding" in names
        if is_empty or is_chunked:
            pass
        elif "content-length" in names or (reply.reason is None and isinstance(body, bytes)):
            body = body if isinstance(body, bytes) else b"".join(body)  # A mask changes its length.
            headers[names.get("content-length", "Content-Length")] = str(len(body))
        elif reply.reason is None:
            headers["Transfer-Encoding"], is_chunked = "chunked", True
        self.send_response_only(reply.status, reply.reason)
        for name, lines in headers.items():
            for line in lines.split("\n"):  # A header may come several times.
                self.send_header(name, line)
        self.end_headers()
        if is_empty:
            return
        for piece in filter(None, [body] if isinstance(body, bytes) else body):
            self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece) if is_chunked else piece)
        if is_chunked:
            self.wfile.write(b"0\r\n\r\n")
        elif reply.reason is not None and "content-length" not in names:
            self.close_connection = True  # That is how such a reply ends.

    def log_message(self, format: str, *args: Any) -> None:
        """Keep the access log out of notebooks and test reports."""
