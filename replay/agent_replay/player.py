"""What is answered: the recorded reply or, if there is an upstream, one that is recorded first."""

import threading
from collections.abc import Callable, Iterator
from email.message import Message

from . import misses
from .errors import NO_RECORDING_CODE, ReplayError
from .recording import Json, Recording, key_of, shaping_part
from .server import Answer, Route
from .upstream import Upstream

ADVICE = "To record it, give `serve` an upstream."


class Player:
    """`advice` is added to the message of each miss."""

    def __init__(
        self, recording: Recording, upstream: Upstream | None = None, advice: str = ADVICE
    ) -> None:
        self.recording, self.upstream, self.advice = recording, upstream, advice
        self.used: set[str] = set()
        self._asking: dict[str, threading.Lock] = {}

    def answer(self, request: Json, headers: Message | None = None) -> Answer:
        if self.upstream:
            self.record(request, self.upstream)
        return deliver(self.entry(request), request)

    def entry(self, request: Json, advice: str = "") -> Json:
        key = key_of(request)
        if key not in self.recording.entries:
            difference = misses.explain(shaping_part(request), self.recording.requests())
            raise ReplayError(f"{difference}\n{advice or self.advice}", NO_RECORDING_CODE)
        self.used.add(key)
        return self.recording.entries[key]

    def record(self, request: Json, upstream: Upstream) -> None:
        key = key_of(request)
        # Two equal requests at once must get the one reply that is kept.
        with self._asking.setdefault(key, threading.Lock()):
            if key not in self.recording.entries:
                self.recording.add(upstream.entry(request), upstream.source)


def deliver(entry: Json, request: Json) -> Answer:
    """A whole reply, or its chunks if the request asks for a stream."""
    return _chunks(entry, request) if request.get("stream") else entry["reply"]


def _chunks(entry: Json, request: Json) -> Iterator[Json]:
    envelope = {name: value for name, value in entry["reply"].items() if name != "usage"}
    envelope["object"] = "chat.completion.chunk"
    for choice in entry["stream"]:
        yield {**envelope, "choices": [choice]}
    match request:
        case {"stream_options": {"include_usage": True}}:
            yield {**envelope, "choices": [], "usage": entry["reply"].get("usage")}


def chat_routes(answer: Callable[[Json, Message], Answer]) -> dict[str, Route]:
    """OpenAI's two routes, which hand each request of the right shape to `answer`."""

    def chat(request: Json, headers: Message) -> Answer:
        match request:
            case {"messages": [_, *_] as messages} if all(isinstance(m, dict) for m in messages):
                return answer(request, headers)
        raise ReplayError("The request needs a list of one or more messages.")

    def embed(request: Json, headers: Message) -> Answer:
        if not request.get("input") or request.keys() & {"messages", "stream"}:
            raise ReplayError("The request needs an input, and takes no messages or stream.")
        return answer(request, headers)

    return {"/v1/chat/completions": Route(chat), "/v1/embeddings": Route(embed)}
