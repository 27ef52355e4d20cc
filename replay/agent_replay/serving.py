"""`serve`: one tape, one upstream, and an address to give to a client."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from os import PathLike
from pathlib import Path
from urllib.parse import quote, urlsplit

from .entries import Call, deliver
from .player import HOME, Player, relinked
from .recording import Recording
from .server import Json, Reply, Request, Server
from .upstream import Sender, checked_address, checked_key

ADVICE = "To record it, give `serve` an upstream."


@contextmanager
def serve(
    path: str | PathLike[str], *, upstream: str | None = None, api_key: str | None = None
) -> Iterator["Served"]:
    """Answer from the file at `path`. Give your client the server's `.url` and `.key`.

    A request that the file lacks goes to `upstream` and is added; without one, it is an HTTP 400.
    """
    tape = Recording.open(Path(path).expanduser().resolve())
    upstream, api_key = upstream and checked_address(upstream), checked_key(api_key or "")
    with Server() as server, closing(Sender()) as sender:
        served = Served(tape, server, sender, upstream, api_key)
        try:
            yield served
        finally:
            if upstream:
                served.save_additions()


class Served(Player):
    """`url` stands in for the upstream, and `key` for its key."""

    def __init__(
        self, tape: Recording, server: Server, sender: Sender, upstream: str | None, api_key: str
    ) -> None:
        super().__init__(tape)
        self.url, self.key = server.url, server.key
        self._server, self._sender = server, sender
        self._upstream, self._api_key = upstream, api_key
        self._next_save = 0.0
        self.secrets.add(server.key)
        self.secrets.add(api_key)
        server.answer = self._answer

    def _answer(self, request: Request) -> Reply:
        call = Call.of(request)
        if call.to_model or self._api_key:
            self._server.require_key(request)
        entry = self.next_entry(request, call)
        if not entry and self._upstream:
            entry = self._record(request, call, self._upstream)
        if not entry:
            if (position := self.last_position(request, call)) is None:
                raise self.miss(request, call, ADVICE)
            entry = self.entry(position)
        self.calls.append(call)
        return deliver(relinked(entry, HOME, self.url), call)

    def _record(self, request: Request, call: Call, upstream: str) -> Json:
        key = self._api_key or ("unused" if call.to_model else self.key)
        outgoing = forwarded(request, upstream + request.url, self.key, key)
        entry, kept = self.fetch(outgoing, call, self._sender)
        with self._lock:
            self.source.setdefault("server", urlsplit(upstream).hostname)
            self.add([relinked(each, upstream, HOME) for each in kept])
            # Each save writes the whole file, so in a burst of calls they take a tenth of the time.
            if (start := time.monotonic()) >= self._next_save:
                self.save_additions()
                self._next_save = start + 10 * (time.monotonic() - start)
        return relinked(entry, upstream, HOME)


def forwarded(request: Request, url: str, our_key: str, key: str) -> Request:
    """The request for another address, with the real key wherever the client put ours."""
    headers = {name: value.replace(our_key, key) for name, value in request.headers.items()}
    body = request.body
    if not any(our_key in value for value in request.headers.values()):
        body = body.replace(our_key.encode(), key.encode())
    return Request(request.method, url.replace(our_key, quote(key, safe="")), headers, body)
