"""The HTTP side: a server in a thread, on a free loopback port, behind a random key."""

import json
import secrets
import socketserver
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from email.message import Message
from http.server import BaseHTTPRequestHandler
from typing import Any, NamedTuple

from .errors import ERROR_TYPE, ReplayError
from .recording import Json

Answer = Json | Iterator[Json]
MAX_REQUEST_BYTES = 32 * 2**20


def openai_error(error: ReplayError) -> Json:
    return {"error": {"message": str(error), "type": ERROR_TYPE, "code": error.code}}


class Route(NamedTuple):
    answer: Callable[[Json, Message], Answer]
    error: Callable[[ReplayError], Json] = openai_error


class Server(socketserver.ThreadingTCPServer):
    """Answers from when it is made until it is closed. `refused` holds each error that it sent."""

    daemon_threads = True
    request_queue_size = 256

    def __init__(self, routes: Mapping[str, Route]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.routes = routes
        self.url = f"http://127.0.0.1:{self.server_address[1]}/v1"
        self.key = secrets.token_hex(16)
        self.refused: list[ReplayError] = []
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def __exit__(self, *details: Any) -> None:
        self.routes = {}  # A client may still hold an open connection.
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
        route = self.server.routes.get(self.path) if self.command == "POST" else None
        try:
            answer = self._answer(route)
        except ReplayError as error:
            self.server.refused.append(error.with_traceback(None))
            self.close_connection = True
            return self._send(error.status, route.error(error) if route else openai_error(error))
        if isinstance(answer, dict):
            self._send(200, answer)
        else:
            self._send_events(answer)

    do_GET = do_PUT = do_PATCH = do_DELETE = do_POST

    def _answer(self, route: Route | None) -> Answer:
        length = self.headers.get("Content-Length", "0")
        if not length.isdecimal() or int(length) > MAX_REQUEST_BYTES:
            limit = f"A request may hold {MAX_REQUEST_BYTES // 2**20} MB at most."
            raise ReplayError(limit, "too_large", 413)
        body = self.rfile.read(int(length))
        if not self.server.routes:
            raise ReplayError("This replay has been closed.", "closed")
        if not route:
            asked = f"{self.command} {self.path.partition('?')[0]}"  # A query may hold a key.
            known = ", ".join(self.server.routes)
            refusal = f"The replay does not record {asked}. It answers only POST {known}."
            raise ReplayError(refusal, "unsupported_route", 404)
        try:
            request = _parse(body)
            # Some clients, such as langchain-community's for Tavily, put the key in the body.
            offered = self.headers.get("Authorization") or f"Bearer {request.get('api_key')}"
            wanted = f"Bearer {self.server.key}"
            if not secrets.compare_digest(offered.encode(errors="replace"), wanted.encode()):
                raise ReplayError("Unauthorized: missing or invalid API key.", "wrong_key", 401)
            return route.answer(request, self.headers)
        except RecursionError:
            raise ReplayError("The request is nested too deeply.") from None
        except OSError as error:
            raise ReplayError(f"The reply could not be kept: {error}", "not_saved") from None

    def _send(self, status: int, document: Json) -> None:
        body = json.dumps(document).encode()
        headers = {"Content-Type": "application/json", "Content-Length": str(len(body))}
        self._send_head(status, headers)
        self.wfile.write(body)

    def _send_events(self, chunks: Iterator[Json]) -> None:
        self._send_head(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"})
        try:
            for chunk in chunks:
                self._send_piece(f"data: {json.dumps(chunk)}\n\n")
        except ReplayError as error:
            self._send_piece(f"data: {json.dumps(openai_error(error))}\n\n")
        self._send_piece("data: [DONE]\n\n")
        self._send_piece("")

    def _send_head(self, status: int, headers: dict[str, str]) -> None:
        self.send_response(status)
        closing = {"Connection": "close"} if self.close_connection else {}
        for name, value in (closing | headers).items():
            self.send_header(name, value)
        self.end_headers()

    def _send_piece(self, text: str) -> None:
        self.wfile.write(b"%x\r\n%s\r\n" % (len(text), text.encode("ascii")))

    def log_message(self, format: str, *args: Any) -> None:
        """Keep the access log out of notebooks and test reports."""


def _parse(body: bytes) -> Json:
    try:
        request = json.loads(body)
    except ValueError:
        raise ReplayError("The request is not JSON.") from None
    if not isinstance(request, dict):
        raise ReplayError("The request is not a JSON object.")
    return request
