"""What the gateway answers: a recorded reply or, on a miss, what COURSE_ON_MISS says."""

import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from time import sleep

from helpers import local_model, providers
from helpers.errors import CourseError
from helpers.gateway import misses, upstream, usage
from helpers.gateway.recording import Json, Recording, key_of, shaping_part
from helpers.local_model import EMBEDDING_NAME

ON_MISS = ("ask", "fail", "record")
PAUSE = 0.04  # Seconds between the pieces of a stream that a person is watching.


class Replay:
    def __init__(
        self, path: Path, on_miss: str, local: providers.Endpoint, paced: bool, usage_folder: str
    ) -> None:
        self.path = path
        self.on_miss = on_miss
        self.local = local
        self.paced = paced
        self.usage_folder = usage_folder
        self._recording: Recording | None = None
        self._opening = threading.Lock()
        self._writing = threading.Lock()
        self._asking: dict[str, threading.Lock] = {}
        self._notice = threading.Lock()

    def recording(self) -> Recording:
        """Opened on first use, because a lesson on a live provider may never need it."""
        with self._opening:
            if self._recording is None:
                self._recording = Recording.open(self.path, create=self.on_miss == "record")
            return self._recording

    def model(self) -> str:
        """A learner's copy may hold the recordings of an earlier model."""
        return self.recording().model or local_model.NAME

    def answer(self, request: Json, strict: bool) -> Json | Iterator[Json]:
        """A whole reply, or its chunks if the request asks for a stream."""
        key = key_of(request)
        entry = self.recording().entries.get(key)
        if entry is None:
            model = self._local_model_for(request, "fail" if strict else self.on_miss)
            if self.on_miss == "ask":
                return self._ask({**request, "model": model})
            entry = self._record(key, request)
        if self.usage_folder:
            usage.note(Path(self.usage_folder), self.path.stem, key)
            tokens = (entry["reply"].get("usage") or {}).get("total_tokens", 0)
            usage.count(Path(self.usage_folder), self.path.stem, "replayed", tokens)
        return self._chunks(entry, request) if request.get("stream") else entry["reply"]

    def _local_model_for(self, request: Json, on_miss: str) -> str:
        """Today's model if it is running, or else the recording's own."""
        wanted = request.get("model")
        if on_miss != "fail" and wanted in (self.local.model, self.model(), EMBEDDING_NAME):
            for model in dict.fromkeys(
                [self.local.model if "messages" in request else wanted, wanted]
            ):
                with suppress(CourseError):  # The message below says how to start it.
                    providers.require_ready(replace(self.local, model=model))
                    return str(model)
        recorded = [entry["request"] for entry in self.recording().entries.values()]
        raise CourseError(misses.explain(shaping_part(request), recorded))

    def _ask(self, request: Json) -> Json | Iterator[Json]:
        if self._notice.acquire(blocking=False):  # Never released, so this is said once.
            print(misses.ANSWERED_LIVE, file=sys.stderr, flush=True)
        if request.get("stream"):
            return upstream.chunks(self.local, request)
        return upstream.entry(self.local, request)["reply"]

    def _record(self, key: str, request: Json) -> Json:
        recording = self.recording()
        # Two equal requests at once must get the one reply that is kept.
        with self._asking.setdefault(key, threading.Lock()):
            if key not in recording.entries:
                source = local_model.describe()
                recording.require_source(source)
                entry = upstream.entry(self.local, request)
                if any(each.get("finish_reason") == "length" for each in entry.get("stream", [])):
                    raise CourseError("The reply was cut off at its limit, so it was not recorded.")
                with self._writing:
                    recording.add(entry, source)
        return recording.entries[key]

    def _chunks(self, entry: Json, request: Json) -> Iterator[Json]:
        reply = entry["reply"]
        envelope = {name: value for name, value in reply.items() if name != "usage"}
        envelope["object"] = "chat.completion.chunk"
        for choice in entry["stream"]:
            if self.paced:
                sleep(PAUSE)
            yield {**envelope, "choices": [choice]}
        match request:
            case {"stream_options": {"include_usage": True}}:
                yield {**envelope, "choices": [], "usage": reply.get("usage")}
