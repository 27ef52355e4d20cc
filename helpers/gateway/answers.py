"""What the gateway answers: a recorded reply or, on a miss, what the settings say."""

import sys
import threading
from collections.abc import Iterator
from dataclasses import replace
from email.message import Message
from functools import cached_property
from pathlib import Path
from time import sleep

from agent_replay.errors import ReplayError
from agent_replay.player import Player, deliver
from agent_replay.recording import Json, Recording, key_of
from agent_replay.server import Answer
from agent_replay.upstream import Upstream
from helpers.config import files, models, providers
from helpers.config.errors import CourseError
from helpers.config.files import LESSONS
from helpers.config.frontend import person_is_there
from helpers.config.providers import Endpoint
from helpers.config.settings import CHOICE_CHANGED, Settings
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


class Answers:
    """The replies for one recording. With an `upstream`, whatever it lacks is recorded from there.

    A live provider is the upstream for a recording of the reader's own, and for `record --live`.
    """

    def __init__(self, path: Path | None, settings: Settings, live: Endpoint | None) -> None:
        self.path, self.settings, self.on_miss = path, settings, settings.on_miss
        self.upstream: Upstream | None = None
        self._is_lesson, self._paced = files.is_lesson(path), person_is_there()
        self._local = providers.local_endpoint(settings)
        self._asker = Upstream(self._local.url, self._local.key, "The local model")
        self._notice = threading.Lock()
        keeps_live = not self._is_lesson or settings.get("COURSE_RECORD_LIVE")
        if path and live and keeps_live and not live.native_url:
            self._record_from(live)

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
        if self.upstream:
            return str(self.upstream.source[kind] or models.EMBEDDING_NAME)
        names = [each.get("model") for each in recording.requests() if ("messages" in each) == chat]
        if recording.source.get(kind) in names:
            return str(recording.source[kind])
        return str(names[0]) if names else models.NAME if chat else models.EMBEDDING_NAME

    def require_chosen(self) -> None:
        """Raise CourseError if the settings no longer send calls here."""
        self.settings.require_unchanged()
        if self.settings.provider != "recorded" and not self.upstream:
            raise CourseError(CHOICE_CHANGED, code="settings_changed")

    def answer(self, request: Json, headers: Message) -> Answer:
        key = key_of(request)
        if key not in self.player.recording.entries and STRICT_HEADER not in headers:
            chat = "messages" in request
            streamed = request | AS_A_STREAM if chat else request  # Lessons show the pieces.
            if self.upstream and (chat or self.upstream.source["embedding_model"]):
                self.player.record(streamed if self._is_lesson else request, self.upstream)
            elif not self._local_model_may_answer(request):
                self._note(usage.Call("missed"))
            elif self._keeps_local_answers():
                self.player.record(streamed, self._asker)
            else:
                return self._ask(request)
        entry = self.player.entry(request, self._advice(request))
        tokens = (entry["reply"].get("usage") or {}).get("total_tokens", 0)
        self._note(usage.Call("replayed", tokens, key))
        answer = deliver(entry, request)
        return _paced(answer) if self._paced and not isinstance(answer, dict) else answer

    def _record_from(self, live: Endpoint) -> None:
        source = {"model": live.model, "embedding_model": live.embedding_model or None}
        source["server"] = live.provider
        if live.provider == "local" and live.model == models.NAME:
            source["modelfile"] = providers.local_source(live)["modelfile"]
        self.on_miss = "record"
        if self._is_lesson and not self._has_only(source):
            raise CourseError(misses.ANOTHER_MODEL.format(name=self.player.recording.path.name))
        self.upstream = Upstream(live.url, live.key, f"The provider {live.provider}", source)

    def _advice(self, request: Json) -> str:
        if self.settings.provider == "recorded":
            return misses.ADVICE
        return misses.PINNED if "messages" in request else misses.NO_EMBEDDER

    def _local_model_may_answer(self, request: Json) -> bool:
        ours = models.NAME if "messages" in request else models.EMBEDDING_NAME
        if self.on_miss == "fail" or request.get("model") not in (ours, self.model()):
            return False
        try:
            providers.require_ready(replace(self._local, model=ours))
        except CourseError:  # The message of the miss says how to start it.
            return False
        return True

    def _keeps_local_answers(self) -> bool:
        """A recording of the reader's own does so by default, unless another model made it."""
        by_default = not self._is_lesson and not self.settings.get("COURSE_ON_MISS")
        if not self.path or not (by_default or self.on_miss == "record"):
            return False
        if self.upstream:  # Only embeddings come here then, if the provider makes none.
            self._asker.source = self.upstream.source
            return True
        self._asker.source = providers.local_source(self._local)
        fits = self._has_only(self._asker.source)
        if not fits and not by_default:
            raise CourseError(misses.ANOTHER_MODEL.format(name=self.path.name))
        return fits

    def _has_only(self, source: Json) -> bool:
        """Is every reply in the recording from this source?"""
        recording = self.player.recording
        sources = (source, recording.source)
        new, old = (each.get("modelfile") or each.get("model") for each in sources)
        return not recording.entries or new == old

    def _ask(self, request: Json) -> Answer:
        if self.path and self._notice.acquire(blocking=False):  # Never released: it is said once.
            print(misses.ANSWERED_LIVE, file=sys.stderr, flush=True)
        if "messages" in request:
            request = request | {"model": models.NAME}  # The recording may be of another.
        if request.get("stream"):
            return self._asker.chunks(request)
        return self._asker.ask(request)["reply"]

    def _note(self, call: usage.Call) -> None:
        if self.path:
            usage.note(self.settings.get("COURSE_USAGE_FOLDER"), self.path.stem, call)


def _paced(chunks: Iterator[Json]) -> Iterator[Json]:
    for chunk in chunks:
        sleep(PAUSE)
        yield chunk
