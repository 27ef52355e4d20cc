"""What the gateway answers: a recorded reply or, on a miss, what the settings say."""

import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from email.message import Message
from functools import cached_property
from pathlib import Path
from time import sleep

from agent_replay.errors import ReplayError
from agent_replay.player import Player, deliver
from agent_replay.recording import Json, Recording, key_of
from agent_replay.server import Answer
from agent_replay.upstream import Upstream
from course_tools import local_model
from helpers.config import models, providers
from helpers.config.errors import CourseError
from helpers.config.files import LESSONS
from helpers.config.settings import Settings
from helpers.gateway import misses, usage

STRICT_HEADER = "X-Course-Strict"
PAUSE = 0.04  # Seconds between the pieces of a stream that a person is watching.
AS_A_STREAM = {"stream": True, "stream_options": {"include_usage": True}}


def open_recording(path: Path, *, create: bool = False) -> Recording:
    fix = f"Restore it with `course restore {path.stem[:2]}`"
    again = f"`course record {path.stem}`"
    if path.stem in LESSONS and not (create or path.exists()):
        raise CourseError(f"The recording {path} is missing. {fix}, or make it with {again}.")
    try:
        return Recording.open(path)
    except ReplayError as error:
        cure = f"{fix}, or delete it and run {again}." if path.stem in LESSONS else "Delete it."
        newer = error.code == "newer_format"
        raise CourseError(f"{error} {'Update the course.' if newer else cure}") from None


@dataclass
class Answers:
    """With `live`, whatever the recording lacks is recorded from there."""

    path: Path | None
    settings: Settings
    on_miss: str
    paced: bool
    live: Upstream | None = None

    def __post_init__(self) -> None:
        self._local = providers.local_endpoint(self.settings)
        self._asker = Upstream(self._local.url, self._local.key, "The local model")
        self._notice = threading.Lock()

    @cached_property
    def player(self) -> Player:
        """Opened on first use, because a lesson on a live provider may never need it."""
        recording = Recording(Path(), {}, [])
        if self.path:
            recording = open_recording(self.path, create=self.on_miss == "record")
        return Player(recording)

    def model(self, kind: str = "model") -> str:
        """The name that a request must use to match: the recording may be of another model."""
        recording, chat = self.player.recording, kind == "model"
        if self.live:
            return str(self.live.source[kind] or models.EMBEDDING_NAME)
        names = [each.get("model") for each in recording.requests() if ("messages" in each) == chat]
        if recording.source.get(kind) in names:
            return str(recording.source[kind])
        return str(names[0]) if names else models.NAME if chat else models.EMBEDDING_NAME

    def answer(self, request: Json, headers: Message) -> Answer:
        key = key_of(request)
        if key not in self.player.recording.entries and STRICT_HEADER not in headers:
            chat = "messages" in request
            streamed = request | AS_A_STREAM if chat else request  # Lessons show the pieces.
            if self.live and (chat or self.live.source["embedding_model"]):
                is_lesson = self.player.recording.path.stem in LESSONS
                self.player.record(streamed if is_lesson else request, self.live)
            elif not (model := self._local_model_for(request)):
                self._note(usage.Call("missed"))
            elif self.on_miss == "ask":
                return self._ask({**request, "model": model})
            else:
                self.player.record(streamed, self._recorder())
        entry = self.player.entry(request, self._advice(request))
        tokens = (entry["reply"].get("usage") or {}).get("total_tokens", 0)
        self._note(usage.Call("replayed", tokens, key))
        answer = deliver(entry, request)
        return _paced(answer) if self.paced and not isinstance(answer, dict) else answer

    def _advice(self, request: Json) -> str:
        if self.settings.provider == "recorded":
            return misses.ADVICE
        return misses.PINNED if "messages" in request else misses.NO_EMBEDDER

    def _local_model_for(self, request: Json) -> str | None:
        """Today's model if it is running, or else the recording's own."""
        wanted = str(request.get("model"))
        if self.on_miss != "fail" and wanted in (models.NAME, self.model(), models.EMBEDDING_NAME):
            for model in dict.fromkeys([models.NAME if "messages" in request else wanted, wanted]):
                with suppress(CourseError):  # The message of the miss says how to start it.
                    providers.require_ready(replace(self._local, model=model))
                    return model
        return None

    def _ask(self, request: Json) -> Answer:
        if self.path and self._notice.acquire(blocking=False):  # Never released: it is said once.
            print(misses.ANSWERED_LIVE, file=sys.stderr, flush=True)
        if request.get("stream"):
            return self._asker.chunks(request)
        return self._asker.ask(request)["reply"]

    def _recorder(self) -> Upstream:
        if self.live:  # Only embeddings come here then, if the provider makes none.
            self._asker.source = self.live.source
        else:
            self._asker.source = local_model.describe(self.settings.local_host)
            require_source(self.player.recording, self._asker.source)
        return self._asker

    def _note(self, call: usage.Call) -> None:
        if self.path:
            usage.note(self.settings.get("COURSE_USAGE_FOLDER"), self.path.stem, call)


def require_source(recording: Recording, source: Json) -> None:
    new, old = (each.get("modelfile") or each.get("model") for each in (source, recording.source))
    if recording.entries and new != old:
        raise CourseError(
            f"{recording.path.name} was recorded from another model, or another release of it. "
            "Delete it and record the lesson again, so that all its answers have one source."
        )


def _paced(chunks: Iterator[Json]) -> Iterator[Json]:
    for chunk in chunks:
        sleep(PAUSE)
        yield chunk
