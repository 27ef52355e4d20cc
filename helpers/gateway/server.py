"""The gateway's HTTP side: one server a process, on a free port, behind a random token."""

import json
import secrets
import socketserver
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from http.server import BaseHTTPRequestHandler
from typing import Any

from helpers.errors import CourseError
from helpers.gateway.corpus import Corpus
from helpers.gateway.recording import Json
from helpers.gateway.replay import Replay

EMBEDDINGS, SEARCH = "/v1/embeddings", "/search"
ROUTES = "/v1/chat/completions", EMBEDDINGS, SEARCH
MARK = "X-Course-Gateway"
STRICT_HEADER = "X-Course-Strict"
MAX_REQUEST_BYTES = 32 * 2**20


@dataclass(frozen=True)
class Address:
    url: str
    token: str = field(repr=False)


def serve(replay: Replay, corpus: Corpus) -> Address:
    """Start this process's gateway if need be, and have it answer from these from now on."""
    server = _server()
    server.replay, server.corpus = replay, corpus
    return server.address


class _Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 256
    replay: Replay
    corpus: Corpus

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = Address(f"http://127.0.0.1:{self.server_address[1]}", secrets.token_hex(16))


@cache
def _server() -> _Server:
    server = _Server()
    threading.Thread(target=server.serve_forever, name="course-gateway", daemon=True).start()
    return server


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True  # Else each reply waits 40 ms for an acknowledgement.
    server: _Server

    def handle(self) -> None:
        try:
            super().handle()
        except ConnectionError:
            return  # The client hung up, as it does when a learner leaves a stream early.

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "0")
        if not length.isdecimal() or int(length) > MAX_REQUEST_BYTES:
            return self._refuse(413, f"A request may hold {MAX_REQUEST_BYTES // 2**20} MB at most.")
        body = self.rfile.read(int(length))
        if self.command != "POST" or self.path not in ROUTES:
            return self._refuse(404, f"The gateway answers only POST {', '.join(ROUTES)}.")
        try:
            request = _parse(body)
            if not self._is_authorised(request):
                return self._refuse(401, "Unauthorized: missing or invalid API key.")
            answer = self._answer(request)
        except RecursionError:
            return self._refuse(400, "The request is nested too deeply.")
        except CourseError as error:
            # Clients do not retry a 400.
            return self._refuse(400, str(error), getattr(error, "code", None))
        if isinstance(answer, dict):
            self._send(200, answer)
        else:
            self._send_events(answer)

    do_GET = do_POST

    def _is_authorised(self, request: Json) -> bool:
        # langchain-community's Tavily client puts the key in the body.
        offered = self.headers.get("Authorization") or f"Bearer {request.get('api_key')}"
        wanted = f"Bearer {self.server.address.token}"
        return secrets.compare_digest(offered.encode(errors="replace"), wanted.encode())

    def _answer(self, request: Json) -> Json | Iterator[Json]:
        if self.path == SEARCH:
            from helpers.gateway import search  # Loads Pydantic, so only when it is needed.

            return search.answer(request, self.server.corpus)
        strict = STRICT_HEADER in self.headers
        if self.path == EMBEDDINGS:
            if not request.get("input") or request.keys() & {"messages", "stream"}:
                raise CourseError("The request needs an input, and takes no messages or stream.")
            return self.server.replay.answer(request, strict)
        match request:
            case {"messages": [_, *_] as messages} if all(isinstance(m, dict) for m in messages):
                return self.server.replay.answer(request, strict)
        raise CourseError("The request needs a list of one or more messages.")

    def _refuse(self, status: int, message: str, code: str | None = None) -> None:
        self.close_connection = True
        if self.path == SEARCH:
            self._send(status, {"detail": {"error": message}})
        else:
            error = {"message": message, "type": "invalid_request_error"}
            self._send(status, {"error": error | ({"code": code} if code else {})})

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
        except CourseError as error:
            failure = {"message": str(error), "code": getattr(error, "code", None)}
            self._send_piece(f"data: {json.dumps({'error': failure})}\n\n")
        self._send_piece("data: [DONE]\n\n")
        self._send_piece("")

    def _send_head(self, status: int, headers: dict[str, str]) -> None:
        self.send_response(status)
        closing = {"Connection": "close"} if self.close_connection else {}
        for name, value in {MARK: "1", **closing, **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def _send_piece(self, text: str) -> None:
        self.wfile.write(b"%x\r\n%s\r\n" % (len(text), text.encode("ascii")))

    def log_message(self, format: str, *args: Any) -> None:
        """Keep the access log out of the notebook."""


def _parse(body: bytes) -> Json:
    try:
        request = json.loads(body)
    except ValueError:
        raise CourseError("The request is not JSON.") from None
    if not isinstance(request, dict):
        raise CourseError("The request is not a JSON object.")
    return request
