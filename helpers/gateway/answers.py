"""What the gateway answers: a recorded reply or, on a miss, what the settings say."""

import json
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from time import sleep

from agent_replay.entries import Call, chat_stream, deliver
from agent_replay.errors import ReplayError
from agent_replay.matching import key_of
from agent_replay.models import CHAT, EMBEDDINGS, embeds
from agent_replay.player import Player
from agent_replay.recording import Recording
from agent_replay.server import Json, Reply, Request
from agent_replay.serving import forwarded
from agent_replay.upstream import Sender
from helpers.config import files, models, providers
from helpers.config.errors import CourseError
from helpers.config.files import LESSONS
from helpers.config.frontend import person_is_there
from helpers.config.providers import Endpoint
from helpers.config.settings import CHOICE_CHANGED, KEY_NAMES, Settings
from helpers.gateway import misses, usage

STRICT_HEADER = "x-course-strict"
NATIVE = "/native"  # Below this path is a provider's own API, and below /v1 is OpenAI's.
PAUSE = 0.04  # Seconds between the pieces of a stream that a person is watching.
# The one error that is kept, and only from the local model: its fingerprint fixes its window.
TOO_LONG = "context_length_exceeded"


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


def local_model_of(path: Path | None) -> str:
    """The local model that made a recording, or the default if neither did."""
    with suppress(ReplayError):
        if path and models.LARGER in str(Recording.open(path).source.get("model")):
            return models.LARGER
    return models.NAME


class Answers:
    """The replies for one recording. With an `upstream`, whatever it lacks is recorded from there.

    A live provider is the upstream for a recording of the reader's own, and for `record --live`.
    Equal requests get one reply, since a notebook's cell may be run any number of times.
    """

    def __init__(self, path: Path | None, settings: Settings, live: Endpoint | None) -> None:
        self.path, self.settings, self.on_miss = path, settings, settings.on_miss
        self.upstream: Endpoint | None = None
        self._source: Json = {}  # What the recording is to note of the upstream.
        self._is_lesson, self._paced = files.is_lesson(path), person_is_there()
        self._to_local = Sender("The local model")
        self._to_upstream = Sender(f"The provider {settings.provider}")
        self._notice = threading.Lock()
        self._asking: dict[str, threading.Lock] = {}
        if path and live and (not self._is_lesson or settings.get("COURSE_RECORD_LIVE")):
            self._record_from(live)

    @cached_property
    def player(self) -> Player:
        """Opened on first use, because a lesson on a live provider may never need it."""
        recording = Recording(Path(), {}, [])
        if self.path:
            recording = open_recording(self.path, create=self.on_miss == "record")
        player = Player(recording)
        for name in (*KEY_NAMES.values(), "TAVILY_API_KEY"):  # They may be only in .env.
            player.secrets.add(self.settings.get(name))
        return player

    def provider(self) -> str:
        """The provider whose client made the recording, since only its requests will match."""
        server = self.player.source.get("server")
        return str(server) if server in (*KEY_NAMES, "ollama") else "recorded"

    def model(self, kind: str = "model") -> str:
        """The name that a request must use to match: the recording may be of another model."""
        chat, source = kind == "model", self._source or self.player.source
        if self.upstream or self.provider() != "recorded":
            return str(source.get(kind) or models.EMBEDDING_NAME)
        requests = [entry["request"] for entry in self.player.tape.entries]
        names = [each.get("model") for each in requests if ("messages" in each) == chat]
        if source.get(kind) in names:
            return str(source[kind])
        return str(names[0]) if names else models.NAME if chat else models.EMBEDDING_NAME

    def require_chosen(self) -> None:
        """Raise CourseError if the settings no longer send calls here."""
        self.settings.require_unchanged()
        if self.settings.provider != "recorded" and not self.upstream:
            raise CourseError(CHOICE_CHANGED, code="settings_changed")

    def answer(self, request: Request, call: Call, our_key: str) -> Reply:
        position = self.player.last_position(request, call)
        if position is None and STRICT_HEADER not in request.headers:
            if self.upstream and (self.upstream.embedding_model or not embeds(call.name)):
                self._record(request, call, our_key, self.upstream, self._source)
            elif not self._local_model_may_answer(call):
                self._note(usage.Call("missed"))
            elif source := self._source_for_local_answers(call):
                self._record(request, call, our_key, self._local(call), source)
            else:
                return self._ask(request, call, our_key)
            position = self.player.last_position(request, call)
        if position is None:
            raise self.player.miss(request, call, self._advice(call))
        entry = self.player.tape.entries[position]
        self._note(usage.Call("replayed", usage.tokens_in(entry), key_of(entry)))
        reply = deliver(self.player.entry(position), call)
        if self._paced and not isinstance(reply.body, bytes):
            reply.body = _paced(reply.body)
        return reply

    def _record(
        self, request: Request, call: Call, our_key: str, endpoint: Endpoint, source: Json
    ) -> None:
        is_local = endpoint is not self.upstream
        if is_local or self._is_lesson:
            call = call.streamed()  # Lessons show the pieces.
        # Two equal requests at once must get the one reply that is kept.
        with self._asking.setdefault(key_of(call.asked()), threading.Lock()):
            if self.player.last_position(request, call) is None:
                outgoing = _addressed_to(endpoint, request, call, our_key)
                sender = self._to_local if is_local else self._to_upstream
                try:
                    _, kept = self.player.fetch(outgoing, call, sender)
                except ReplayError as error:
                    if not (is_local and error.code == TOO_LONG):
                        raise
                    kept = [call.asked() | {"error": {"message": str(error), "code": error.code}}]
                self.player.tape.source = source
                for entry in kept if is_local else []:
                    entry.pop("headers", None)  # They hold only the date.
                self.player.add(kept)
                self.player.save_additions()

    def _record_from(self, live: Endpoint) -> None:
        source = {"model": live.model, "embedding_model": live.embedding_model or None}
        source["server"] = live.provider
        if live.provider == "local" and models.is_ours(live.model):
            # `live` has the relay's address, which leads only to paths under /v1.
            direct = replace(providers.live_endpoint(self.settings), model=live.model)
            source["modelfile"] = providers.local_source(direct)["modelfile"]
        self.on_miss = "record"
        if self._is_lesson and not self._has_only(source):
            raise CourseError(misses.ANOTHER_MODEL.format(name=self.player.tape.path.name))
        self.upstream, self._source = live, source

    def _advice(self, call: Call) -> str:
        if self.settings.provider == "recorded":
            return misses.ADVICE.format(command=models.command_for(self._local(call).model))
        return misses.NO_EMBEDDER if embeds(call.name) else misses.PINNED

    def _local(self, call: Call) -> Endpoint:
        """The local model that the call names, or else the recording's, or else the default."""
        names = (call.body.get("model") if call.name == CHAT else "", self.model())
        return providers.local_endpoint(
            self.settings, model=next(filter(models.is_ours, names), "")
        )

    def _local_model_may_answer(self, call: Call) -> bool:
        if self.on_miss == "fail" or call.name not in (CHAT, EMBEDDINGS):
            return False
        ours = self._local(call).model if call.name == CHAT else models.EMBEDDING_NAME
        if call.body.get("model") not in (ours, self.model()):
            return False
        try:
            providers.require_ready(replace(self._local(call), model=ours))
        except CourseError:  # The message of the miss says how to start it.
            return False
        return True

    def _source_for_local_answers(self, call: Call) -> Json | None:
        """None unless they are kept, as by default in a reader's own recording of this model."""
        by_default = not self._is_lesson and not self.settings.get("COURSE_ON_MISS")
        if not self.path or not (by_default or self.on_miss == "record"):
            return None
        if self.upstream:  # Only embeddings come here then, if the provider makes none.
            return self._source
        if self._has_only(source := providers.local_source(self._local(call))):
            return source
        if not by_default:
            raise CourseError(misses.ANOTHER_MODEL.format(name=self.path.name))
        return None

    def _has_only(self, source: Json) -> bool:
        """Is every reply in the recording from this source?"""
        sources = (source, self.player.source)
        new, old = (each.get("modelfile") or each.get("model") for each in sources)
        return not self.player.tape.entries or new == old

    def _ask(self, request: Request, call: Call, our_key: str) -> Reply:
        local = self._local(call)
        if self.path and self._notice.acquire(blocking=False):  # Never released: it is said once.
            print(misses.ANSWERED_LIVE.format(model=local.model), file=sys.stderr, flush=True)
        if call.name == CHAT:  # The recording may be of a hosted model.
            call = replace(call, body=call.body | {"model": local.model})
        request = _addressed_to(local, request, call, our_key)
        if call.body.get("stream"):
            return chat_stream(self._to_local.chunks(request, call))
        return deliver(self._to_local.entry(request, call), call)

    def _note(self, call: usage.Call) -> None:
        if self.path:
            usage.note(self.settings.get("COURSE_USAGE_FOLDER"), self.path.stem, call)


def _addressed_to(endpoint: Endpoint, request: Request, call: Call, our_key: str) -> Request:
    url = endpoint.url + request.url.removeprefix("/v1")
    if request.url.startswith(NATIVE):
        if not endpoint.native_url:
            raise CourseError(CHOICE_CHANGED, code="settings_changed")
        url = endpoint.native_url + request.url.removeprefix(NATIVE)
    body = _signed(call.body) if (endpoint.provider, call.name) == ("gemini", CHAT) else call.body
    return forwarded(replace(request, body=json.dumps(body).encode()), url, our_key, endpoint.key)


def _signed(chat: Json) -> Json:
    """Gemini wants each tool call's signature back, and ChatOpenAI drops it.

    Google documents this stand-in for a call that has none.
    """
    chat, stand_in = deepcopy(chat), {"thought_signature": "skip_thought_signature_validator"}
    for message in chat["messages"]:
        for tool_call in message.get("tool_calls") or []:
            tool_call.setdefault("extra_content", {"google": stand_in})
    return chat


def _paced(pieces: Iterable[bytes]) -> Iterator[bytes]:
    for piece in pieces:
        sleep(PAUSE)
        yield piece
