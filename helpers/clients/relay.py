"""A loopback server that passes each call on to a live provider, for as long as it is the choice.

A hook on our own HTTP client would miss the clients that a learner makes, and a lesson's child
processes. All of them take their address from `setup`, so the check is made at that address.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from agent_replay.errors import ReplayError
from agent_replay.models import call_to_model
from agent_replay.server import Reply, Request, Server
from helpers.config.errors import CourseError
from helpers.config.settings import CHOICE_CHANGED

OF_ONE_CONNECTION = ("host", "connection", "keep-alive", "transfer-encoding", "content-length")


@dataclass(frozen=True)
class Target:
    """Where calls go. `check` sees each request's body, and raises CourseError to stop it.

    `count` is given each reply of a model, or as much of it as came before the client left.
    """

    url: str
    key: str = field(repr=False)
    model: str
    check: Callable[[bytes], None] = field(compare=False)
    proxy: str | None = None
    count: Callable[[str], None] | None = field(default=None, compare=False)


class Relay(Server):
    """A request that carries the relay's `key` is sent on with its target's own key instead."""

    def __init__(self) -> None:
        super().__init__(self._pass_on)
        self.open: dict[str, tuple[Target, Any]] = {}
        self._numbers: dict[Target, str] = {}

    def address_of(self, target: Target) -> str:
        """Open the way to a target, and return its address. An equal target gets the same one."""
        import httpx2

        number = self._numbers.setdefault(target, str(len(self._numbers)))
        timeout, limits = httpx2.Timeout(None, connect=10), httpx2.Limits(max_connections=None)
        client = httpx2.Client(timeout=timeout, limits=limits, proxy=target.proxy)
        self.open[number] = target, client
        return f"{self.url}/{number}"

    def handle_error(self, *_: Any) -> None:
        """If the provider's connection fails, the client's is closed too, and it reports that."""

    def _pass_on(self, request: Request) -> Reply:
        number, _, path = request.url.removeprefix("/").partition("/")
        if not (opened := self.open.get(number)):
            raise ReplayError(CHOICE_CHANGED, "settings_changed")
        target, client = opened
        try:
            target.check(request.body)
        except CourseError as error:
            raise ReplayError(str(error), error.code) from None
        headers = {"accept-encoding": "identity"}
        for name, value in _end_to_end(request.headers).items():
            headers[name] = value.replace(self.key, target.key)
        url = f"{target.url}/{path}"
        onward = client.build_request(request.method, url, content=request.body, headers=headers)
        reply = client.send(onward, stream=True)
        pieces = _pieces(reply)
        to_model = call_to_model(request.method, onward.url.path, lambda: request.body)
        if target.count and to_model and reply.is_success:
            pieces = _counted(pieces, reply.headers, target.count)
        return Reply(reply.status_code, _end_to_end(reply.headers), pieces)


@cache
def relay() -> Relay:
    """Return this process's relay, starting it on first use."""
    return Relay()


def _end_to_end(headers: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in headers.items() if name not in OF_ONE_CONNECTION}


def _pieces(reply: Any) -> Iterator[bytes]:
    with closing(reply):  # If the client leaves, this stops the model.
        yield from reply.iter_raw()


def _counted(
    pieces: Iterator[bytes], headers: Mapping[str, str], count: Callable[[str], None]
) -> Iterator[bytes]:
    import httpx2

    passed = bytearray()
    try:
        for piece in pieces:
            passed += piece
            yield piece
    finally:
        count(httpx2.Response(200, headers=headers, content=bytes(passed)).text)  # Decompressed.
