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

from .errors import ERROR_TYPE, ReplayError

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
        except ReplayError as error:
            self.close_connection = True
            reply = json_reply(error_body(error), error.status)
        self._send(reply)

    do_GET = do_HEAD = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = do_CONNECT = do_POST

    def _answer(self) -> Reply:
        headers = {name.lower(): value for name, value in self.headers.items()}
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
        self.send_response_only(reply.status)
        for name, lines in reply.headers.items():
            for line in lines.splitlines():  # One for each cookie.
                self.send_header(name, line)
        if self.close_connection:
            self.send_header("Connection", "close")
        if isinstance(reply.body, bytes):
            self.send_header("Content-Length", str(len(reply.body)))
            self.end_headers()
            self.wfile.write(reply.body)
            return
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for piece in reply.body:
            self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece))
        self.wfile.write(b"0\r\n\r\n")

    def log_message(self, format: str, *args: Any) -> None:
        """Keep the access log out of notebooks and test reports."""
