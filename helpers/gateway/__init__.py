"""The lessons' server: the replay, plus search, the local model and the course's advice."""

from collections.abc import Callable
from email.message import Message
from functools import cache

from agent_replay.errors import ReplayError
from agent_replay.player import chat_routes
from agent_replay.recording import Json
from agent_replay.server import Answer, Route, Server
from helpers.config.errors import CourseError
from helpers.gateway.answers import Answers
from helpers.search.corpus import Corpus

Handler = Callable[[Json, Message], Answer]


def serve(answers: Answers, corpus: Corpus) -> Server:
    """Have this process's gateway answer from these from now on."""

    def search(request: Json, headers: Message) -> Answer:
        from helpers.search import tavily  # Loads Pydantic, so only when it is needed.

        return tavily.answer(request, corpus)

    searching = Route(_refusing(search, answers), lambda error: {"detail": {"error": str(error)}})
    _server().routes = chat_routes(_refusing(answers.answer, answers)) | {"/search": searching}
    return _server()


@cache
def _server() -> Server:
    """One for the process, so that a client still works after `setup` is run again."""
    return Server({})


def _refusing(handler: Handler, answers: Answers) -> Handler:
    def answer(request: Json, headers: Message) -> Answer:
        try:
            return handler(request, headers)
        except CourseError as error:
            raise ReplayError(str(error)) from None
        except ReplayError as error:
            if not answers.live:  # The local model would fail the same way again, and slowly.
                error.status = 400
            raise

    return answer
