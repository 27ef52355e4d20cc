"""A loopback server that speaks OpenAI's chat API as Ollama does, and notes what it is sent."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from course_tools import local_model
from helpers.config import models


class StandIn(ThreadingHTTPServer):
    request_queue_size = 256
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server_address[1]}"
        self.url = f"http://{self.host}/v1"
        self.models = [f"{models.NAME}:latest", models.EMBEDDING_NAME, "qwen3:8b"]
        self.may_finish = threading.Event()  # Cleared, it holds a stream after its first piece.
        self.reset()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def reset(self):
        self.calls = []
        self.bodies = []
        self.status = 200
        self.statuses = []  # For the first replies.
        self.delay = 0
        self.may_finish.set()
        self.finish_reason = "stop"  # None breaks the reply off.
        self.raw = None  # A body to send as it is.

    def stop(self):
        self.may_finish.set()
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        listed = [{"id": name} for name in self.server.models] or None
        status = {"sources": local_model.sources("0.0.1")} if self.path == "/api/version" else {}
        self.reply(200, json.dumps({"data": listed, **status}))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        key = self.headers["Authorization"].removeprefix("Bearer ")
        self.server.calls.append({"path": self.path, "key": key, "model": body["model"]})
        self.server.bodies.append(body)
        time.sleep(self.server.delay)
        if self.server.raw is not None:
            kind = "text/event-stream" if body.get("stream") else "application/json"
            return self.reply(self.server.status, self.server.raw, kind)
        if (status := (self.server.statuses or [self.server.status]).pop(0)) != 200:
            return self.reply(status, json.dumps({"error": {"message": "staged"}}))
        if "input" in body:
            vectors = [{"index": n, "embedding": [len(t), 1]} for n, t in enumerate(body["input"])]
            return self.reply(200, json.dumps({"data": vectors}))
        words = ["You said: ", str(body["messages"][-1]["content"])]
        head = {"id": f"reply-{len(self.server.calls)}", "created": 1, "model": body["model"]}
        usage = {"prompt_tokens": 3, "completion_tokens": 2, "total_tokens": 5}
        if not body.get("stream"):
            message = {"role": "assistant", "content": "".join(words)}
            choice = {"index": 0, "message": message, "finish_reason": self.server.finish_reason}
            return self.reply(200, json.dumps({**head, "choices": [choice], "usage": usage}))
        pieces = [(word, None) for word in words] + [("", self.server.finish_reason)]
        chunks = [
            {"choices": [{"index": 0, "delta": {"role": "assistant", "content": text},
                          "finish_reason": reason}]}
            for text, reason in pieces
        ]  # fmt: skip
        chunks.append({"choices": [], "usage": usage})
        head["object"] = "chat.completion.chunk"
        first, *rest = (
            f"data: {json.dumps(head | chunk, ensure_ascii=False)}\n\n" for chunk in chunks
        )
        self.reply(200, first, "text/event-stream")
        self.server.may_finish.wait()
        self.wfile.write("".join([*rest, "data: [DONE]\n\n"]).encode())

    def reply(self, status, text, content_type="application/json"):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *args):
        pass
