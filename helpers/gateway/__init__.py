"""The lessons' server: the replay, plus search, the local model and the course's advice."""

import json
from functools import cache, partial
from typing import Any, NamedTuple

from agent_replay.entries import Call
from agent_replay.errors import NO_RECORDING_CODE, ReplayError
from agent_replay.server import Reply, Request, Server, json_reply
from helpers.config import environment, files, mishaps
from helpers.config.errors import CourseError
from helpers.gateway.answers import NATIVE, STRICT_HEADER, Answers
from helpers.search.corpus import Corpus

PINNED = "/recorded"  # Below this path the recordings answer, whichever provider is chosen.


class Address(NamedTuple):
    root: str
    key: str

    @property
    def url(self) -> str:
        """The address for an OpenAI client."""
        return f"{self.root}/v1"

    @property
    def native_url(self) -> str:
        """The address for Anthropic's or Gemini's own client."""
        return self.root + NATIVE

    def pinned(self) -> dict[str, Any]:
        """Return the arguments for a client that stays with the recordings."""
        return {"base_url": f"{self.root}{PINNED}/v1", "api_key": self.key, "openai_proxy": None}


def serve(answers: Answers) -> Address:
    """Answer from `answers`. A child process uses its parent's gateway, for the same recording."""
    name = answers.path.stem if answers.path else ""
    served, root, key = json.loads(answers.settings.get("COURSE_GATEWAY") or '[null, "", ""]')
    if served != name:
        _server().answer = partial(_answer, answers, Corpus(files.course_folder() / "data/corpus"))
        root, key = _server().url, _server().key
    environment.export({"COURSE_GATEWAY": json.dumps([name, root, key])})
    return Address(root, key)


@cache
def _server() -> Server:
    """One for the process, so that a client still works after `setup` is run again."""
    return Server()


def _answer(answers: Answers, corpus: Corpus, request: Request) -> Reply:
    if request.url == "/search":
        return _search(corpus, request)
    _server().require_key(request)
    call = _checked_call(request)
    try:
        if not request.url.startswith(PINNED):
            answers.require_chosen()
        request.url = request.url.removeprefix(PINNED)
        mishaps.forget(request.body)
        return answers.answer(request, call, _server().key)
    except CourseError as error:
        mishaps.note(request.body, str(error))
        raise ReplayError(str(error), error.code) from None
    except ReplayError as error:
        if STRICT_HEADER not in request.headers:  # That one is for a lesson that shows a miss.
            is_miss = error.code == NO_RECORDING_CODE and files.is_lesson(answers.path)
            mishaps.note(request.body, str(error), stops_the_cell=is_miss)
        if answers.upstream:
            raise
        # With no retry, since the local model would fail the same way again, and slowly.
        raise ReplayError(str(error), error.code) from None


def _checked_call(request: Request) -> Call:
    call = Call.of(request)
    if call.path.endswith("/chat/completions"):
        match _json_object(call):
            case {"messages": [_, *_] as messages} if all(isinstance(m, dict) for m in messages):
                return call
        raise ReplayError("The request needs a list of one or more messages.")
    if not call.to_model:
        refusal = f"The recordings hold only calls to a model, and not {call.name}."
        raise ReplayError(refusal, "unsupported_route", 404)
    return call


def _search(corpus: Corpus, request: Request) -> Reply:
    from helpers.search import tavily  # Loads Pydantic, so only when it is needed.

    try:
        _server().require_key(request)
        return json_reply(tavily.answer(_json_object(Call.of(request)), corpus))
    except (CourseError, ReplayError) as error:
        status = error.status if isinstance(error, ReplayError) else 400
        return json_reply({"detail": {"error": str(error)}}, status)  # As Tavily words it.


def _json_object(call: Call) -> dict[str, Any]:
    if not isinstance(call.body, dict):
        raise ReplayError("The request is not JSON, or not a JSON object.")
    return call.body
