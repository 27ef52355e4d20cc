"""For tests: the real service in a thread, and a user of it."""

import asyncio
import json
import socket
import threading
import time
from uuid import uuid4

import httpx
import uvicorn

from service import accounts, storage
from service.api import create_app
from service.seam import folder


def until(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return result


class Service:
    def __init__(self, settings, model=None, agent=None):
        self.app = create_app(settings, model, agent)
        listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self.server = uvicorn.Server(uvicorn.Config(self.app, log_config=None))
        self.thread = threading.Thread(target=self.serve, args=[listener])
        self.thread.start()
        until(lambda: self.server.started or not self.thread.is_alive())
        self.storage: storage.Storage = self.app.state.storage

    def serve(self, listener):
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            self.loop = runner.get_loop()
            runner.run(self.server.serve([listener]))

    def wait_for(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self.loop).result()

    def stop(self):
        self.server.should_exit = True
        self.thread.join()


class User:
    """A new user, with one conversation."""

    def __init__(self, service, name=None, groups=()):
        self.service, self.name = service, name or uuid4().hex
        self.token = service.wait_for(accounts.issue(service.storage, self.name, groups))
        headers = {"Authorization": f"Bearer {self.token}"}
        self.http = httpx.Client(
            base_url=service.url, headers=headers, timeout=900, trust_env=False
        )
        self.new_conversation()

    def new_conversation(self):
        self.path = "/threads/" + self.http.post("/threads").json()["id"]

    def post(self, route, **body):
        return self.http.post(f"{self.path}/{route}", json=body)

    def say(self, text):
        return events(self.post("messages", text=text))

    def decide(self, *decisions):
        return events(self.post("approval", id=self.read()["approval"]["id"], decisions=decisions))

    def read(self):
        return self.http.get(self.path).raise_for_status().json()

    def texts(self):
        return [line["text"] for line in self.read()["lines"]]

    def calls(self):
        return [(c["name"], c["args"]) for line in self.read()["lines"] for c in line["calls"]]

    def answer(self):
        return self.read()["lines"][-1]["text"]

    def stored(self, kind):
        """The values that tools have put in the store, in `folder(kind, user)`."""
        search = self.service.storage.store.asearch(folder(kind, self.name), limit=1000)
        return [item.value for item in self.service.wait_for(search)]


class Customer(User):
    """A user whose every turn must succeed, so that no test passes on half a recording."""

    def post(self, route, **body):
        response = super().post(route, **body)
        assert events(response)[-1] == ("done", {})
        return response


def events(response):
    blocks = [block.split("\n") for block in response.raise_for_status().text.split("\n\n")]
    return [(block[0][7:], json.loads(block[1][6:])) for block in blocks if len(block) == 2]
