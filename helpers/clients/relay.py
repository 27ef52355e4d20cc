"""A loopback server that passes each call on to a live provider, for as long as it is the choice.

A hook on our own HTTP client would miss the clients that a learner makes, and a lesson's child
processes. All of them take their address from `setup`, so the check is made at that address.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from agent_replay.entries import EVENTS, lines_of, parsed
from agent_replay.errors import ReplayError
from agent_replay.masking import Secrets
from agent_replay.models import call_to_model, failure_in
from agent_replay.server import Reply, Request, Server
from helpers.clients.failures import Failure
from helpers.config import mishaps
from helpers.config.errors import CourseError
from helpers.config.providers import NO_KEY
from helpers.config.settings import CHOICE_CHANGED

OF_ONE_CONNECTION = {"host", "connection", "keep-alive", "transfer-encoding", "content-length"}
OF_ONE_CONNECTION |= {"accept-encoding", "content-encoding"}  # A reply is passed on decompressed.


@dataclass(frozen=True)
class Target:
    """Where calls go. `check` sees each request's body, and raises CourseError to stop it.

    `explain` gives the advice for a failure. `count` is given each reply of a model, or as much
    of it as came before the client left.
    """

    url: str
    key: str = field(repr=False)
    model: str
    check: Callable[[bytes], None] = field(compare=False)
    explain: Callable[[Failure], str] = field(compare=False)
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
        mishaps.forget(request.body)  # This may be a retry.
        number, _, path = request.url.removeprefix("/").partition("/")
        try:
            if number not in self.open:
                raise CourseError(CHOICE_CHANGED, code="settings_changed")
            target, client = self.open[number]
            target.check(request.body)
        except CourseError as error:
            mishaps.note(request.body, str(error), stops_the_cell=error.code == "settings_changed")
            raise ReplayError(str(error), error.code) from None
        headers = {
            name: value.replace(self.key, target.key)
            for name, value in _end_to_end(request.headers).items()
        }
        url = f"{target.url}/{path}"
        onward = client.build_request(request.method, url, content=request.body, headers=headers)
        return _Exchange(target, request, onward.url.path).reply(client, onward)


class _Exchange:
    """One call to a provider. Its reply is passed on without the key, and a failure is noted."""

    def __init__(self, target: Target, request: Request, path: str) -> None:
        self._target, self._request, self._path = target, request, path
        self._to_model = call_to_model(request.method, path, lambda: request.body)
        self._secrets = Secrets()
        self._secrets.add(target.key)

    def reply(self, client: Any, onward: Any) -> Reply:
        with self._watching_the_connection():
            reply = client.send(onward, stream=True)
            headers = self._secrets.masked(_end_to_end(reply.headers))
            if reply.is_success and EVENTS in headers.get("content-type", ""):
                return Reply(reply.status_code, headers, self._events(reply))
            with closing(reply):
                body = self._without_key(reply.read())
        text = body.decode(errors="replace")
        if not reply.is_success:
            if self._target.key != NO_KEY:  # Even one that is as short as a word.
                text = re.sub(rf"\b{re.escape(self._target.key)}\b", "~secret~", text)
                body = text.encode()
            self._note(reply.status_code, failure_in(parsed(text)) or parsed(text))
        elif self._to_model and (said := _failure_or_page(text)):
            raise ReplayError(self._note(reply.status_code, said), "bad_reply")
        else:
            self._count(text)
        return Reply(reply.status_code, headers, body)

    def _events(self, reply: Any) -> Iterator[bytes]:
        passed = bytearray()
        try:
            with closing(reply), self._watching_the_connection():  # Closing it stops the model.
                for line in map(self._without_key, lines_of(reply.iter_bytes())):
                    data = line.decode(errors="replace").removeprefix("data:")
                    if '"error"' in data and (said := failure_in(parsed(data))):
                        self._note(reply.status_code, said)
                    passed += line
                    yield line
        finally:
            self._count(passed.decode(errors="replace"))

    @contextmanager
    def _watching_the_connection(self) -> Iterator[None]:
        import httpx2

        try:
            yield
        except httpx2.HTTPError:
            self._note(None, "")
            raise

    def _without_key(self, body: bytes) -> bytes:
        text = self._secrets.masked(body.decode(errors="surrogateescape"))
        return bytes(text.encode(errors="surrogateescape"))

    def _note(self, status: int | None, said: Any) -> str:
        advice = self._target.explain(Failure(status, said, self._path))
        # A lesson may provoke a 400, and catch it.
        stops = bool(self._to_model) and status != 400
        mishaps.note(self._request.body, advice, stops_the_cell=stops)
        return advice

    def _count(self, reply: str) -> None:
        if self._target.count and self._to_model:
            self._target.count(reply)


@cache
def relay() -> Relay:
    """Return this process's relay, starting it on first use."""
    return Relay()


def _end_to_end(headers: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in headers.items() if name not in OF_ONE_CONNECTION}


def _failure_or_page(text: str) -> Any:
    """What a reply of status 200 holds in place of an answer, such as a proxy's sign-in page."""
    document = parsed(text)
    return (text or "Nothing") if isinstance(document, str) else failure_in(document)
