"""The lessons' server: the replay, plus search, the local model and the course's advice."""

import json
from collections.abc import Callable
from email.message import Message
from functools import cache
from typing import Any, NamedTuple

from agent_replay.errors import ERROR_TYPE, ReplayError
from agent_replay.player import chat_routes
from agent_replay.recording import Json
from agent_replay.server import Answer, Route, Server
from helpers.config import environment, files
from helpers.config.errors import CourseError
from helpers.gateway.answers import Answers
from helpers.search.corpus import Corpus

__all__ = ["ERROR_TYPE", "Address", "serve"]
Handler = Callable[[Json, Message], Answer]
PINNED = "/recorded"  # Below this path the recordings answer, whichever provider is chosen.


class Address(NamedTuple):
    url: str
    key: str

    def pinned(self) -> dict[str, Any]:
        """Return the arguments for a client that stays with the recordings."""
        url = f"{self.url.removesuffix('/v1')}{PINNED}/v1"
        return {"base_url": url, "api_key": self.key, "openai_proxy": None}


def serve(answers: Answers) -> Address:
    """Answer from `answers`. A child process uses its parent's gateway, for the same recording."""
    name = answers.path.stem if answers.path else ""
    served, url, key = json.loads(answers.settings.get("COURSE_GATEWAY") or '[null, "", ""]')
    if served != name:
        _server().routes = _routes(answers)
        url, key = _server().url, _server().key
    environment.export({"COURSE_GATEWAY": json.dumps([name, url, key])})
    return Address(url, key)


def _routes(answers: Answers) -> dict[str, Route]:
    corpus = Corpus(files.course_folder() / "data/corpus")

    def search(request: Json, headers: Message) -> Answer:
        from helpers.search import tavily  # Loads Pydantic, so only when it is needed.

        return tavily.answer(request, corpus)

    def if_chosen(request: Json, headers: Message) -> Answer:
        answers.require_chosen()
        return answers.answer(request, headers)

    routes = chat_routes(_refusing(if_chosen, answers))
    for path, route in chat_routes(_refusing(answers.answer, answers)).items():
        routes[PINNED + path] = route
    searching = Route(_refusing(search, answers), lambda error: {"detail": {"error": str(error)}})
    return routes | {"/search": searching}


@cache
def _server() -> Server:
    """One for the process, so that a client still works after `setup` is run again."""
    return Server({})


def _refusing(handler: Handler, answers: Answers) -> Handler:
    def answer(request: Json, headers: Message) -> Answer:
        try:
            return handler(request, headers)
        except CourseError as error:
            raise ReplayError(str(error), error.code) from None
        except ReplayError as error:
            if not answers.upstream:  # The local model would fail the same way again, and slowly.
                error.status = 400
            raise

    return answer
