"""Loopback servers that note what they are sent: a model with each provider's API, and a shop."""

import json
import random
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Received(NamedTuple):
    method: str
    path: str
    headers: dict
    body: bytes


class Answer(NamedTuple):
    body: object  # Bytes, a text, a JSON object, or a list of the events of a stream.
    status: int = 200
    headers: dict = {}


class StandIn(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, host="127.0.0.1", tls=None):
        super().__init__((host, 0), Handler)
        self.url = f"http{'s' * bool(tls)}://{host}:{self.server_address[1]}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.received = []
        self.staged = []  # Answers to give first. None stands for the usual one.
        self.lock = threading.Lock()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()

    def __exit__(self, *details):
        self.stop()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Received(self.command, self.path, headers, body)
        with self.server.lock:
            self.server.received.append(request)
            staged = self.server.staged.pop(0) if self.server.staged else None
            answer = staged or self.server.answer(request)
        if answer.body is None:  # The connection is dropped.
            return
        body, kind = answer.body, "application/json"
        if isinstance(body, list):
            body, kind = "".join(map(event, body)), "text/event-stream"
        body = json.dumps(body) if isinstance(body, dict) else body
        self.send_response(answer.status)
        for name, value in ({"Content-Type": kind} | answer.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode() if isinstance(body, str) else body)

    do_GET = do_PATCH = do_POST

    def log_message(self, *arguments):
        pass


def event(data):
    name = f"event: {data['type']}\n" if "type" in data else ""
    return f"{name}data: {json.dumps(data)}\n\n"


class Shop(StandIn):
    status = "open"

    def answer(self, request):
        if request.method == "PATCH":
            self.status = json.loads(request.body)["status"]
        if not request.path.startswith("/tickets/7"):
            return Answer({"error": "There is no such ticket."}, 404)
        return Answer({"id": 7, "status": self.status})


class Model(StandIn):
    """Repeats what it was told last, three letters at a time. Asked to "Count", it counts."""

    def answer(self, request):
        body, route = json.loads(request.body), request.path
        if route.endswith("/embeddings"):
            vectors = enumerate(map(vector, body["input"]))
            return Answer({"data": [{"index": n, "embedding": each} for n, each in vectors]})
        if "contents" in body:
            said, form = body["contents"][-1]["parts"][0]["text"], gemini
        elif route.endswith("/responses"):
            said, form = body["input"], responses
        else:
            said, form = body["messages"][-1]["content"], claude if "/v1/m" in route else chat
        text = str(len(self.received)) if said == "Count" else f"You said: {said}"
        whole, stream = form(text, re.findall(r"(?s).{1,3}", text))
        return Answer(stream if body.get("stream") or ":stream" in route else whole)


def vector(text):
    rng = random.Random(text)
    return [rng.uniform(-0.1, 0.1) for _ in range(1536)]


def chat(text, pieces, reason="stop"):
    head, end = {"id": "x", "created": 1, "model": "m"}, {"index": 0, "finish_reason": reason}
    deltas = [{"index": 0, "delta": {"role": "assistant", "content": each}} for each in pieces]
    stream = [head | {"choices": [choice]} for choice in [*deltas, end | {"delta": {}}]]
    return head | {"choices": [end | {"message": {"role": "assistant", "content": text}}]}, stream


def responses(text, pieces, reason="completed"):
    message = {"type": "message", "content": [{"type": "output_text", "text": text}]}
    whole = {"id": "x", "status": reason, "error": None, "output": [message]}
    start = {"type": "response.created", "response": whole | {"status": "in_progress"}}
    deltas = [{"type": "response.output_text.delta", "delta": each} for each in pieces]
    return whole, [start, *deltas, {"type": f"response.{reason}", "response": whole}]


def claude(text, pieces, reason="end_turn"):
    usage = {"input_tokens": 3, "output_tokens": 2}
    head = {"id": "x", "type": "message", "role": "assistant", "model": "m", "usage": usage}
    block, at = {"type": "text", "text": ""}, {"index": 0}
    deltas = [{"type": "text_delta", "text": each} for each in pieces]
    return head | {"content": [block | {"text": text}], "stop_reason": reason}, [
        {"type": "message_start", "message": head | {"content": [], "stop_reason": None}},
        at | {"type": "content_block_start", "content_block": block},
        *(at | {"type": "content_block_delta", "delta": delta} for delta in deltas),
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
    ]


def gemini(text, pieces, reason="STOP"):
    def part(text, **end):
        return {"candidates": [{"content": {"role": "model", "parts": [{"text": text}]}, **end}]}

    return part(text, finishReason=reason), [*map(part, pieces), part("", finishReason=reason)]
