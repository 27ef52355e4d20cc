"""A stand-in for a provider's server, so that a test goes through the real client."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Refusal(Exception):
    """Raised by `answer`, with the body of a 400."""


class Provider(ThreadingHTTPServer):
    """`answer` is given each request's body, and returns the events of a stream."""

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), Handler)
        self.answer, self.requests, self.refused = answer, [], 0
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        try:
            body = "".join(map(as_event, self.server.answer(request)))
            status, kind = 200, "text/event-stream"
        except Refusal as refusal:
            self.server.refused += 1
            status, kind, body = 400, "application/json", json.dumps({"error": refusal.args[0]})
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass


def as_event(data):
    name = f"event: {data['type']}\n" if "type" in data else ""
    return f"{name}data: {json.dumps(data)}\n\n"


def chunk(finish_reason="stop", **delta):
    """One piece of a chat completion."""
    choice = {"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": finish_reason}
    return {"id": "always-the-same", "choices": [choice]}
