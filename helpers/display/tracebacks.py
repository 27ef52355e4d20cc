"""In a notebook, show a model call's set-up problem as a message and not as thirty frames."""

from types import TracebackType
from typing import Any

from helpers.config.errors import CourseError
from helpers.config.frontend import notebook_shell
from helpers.config.providers import Endpoint


def shorten(endpoint: Endpoint, our_type: str) -> None:
    """An error whose type is `our_type` has a message that was written for the learner."""
    shell = notebook_shell()
    if shell is None:
        return
    import openai

    def report(
        _: Any, kind: type, error: Exception, trace: TracebackType, tb_offset: int | None = None
    ) -> None:
        if message := _explain(error, endpoint, our_type):
            shell.showtraceback((CourseError, CourseError(message), None))
        else:
            shell.showtraceback((kind, error, trace), tb_offset=tb_offset)

    shell.set_custom_exc((openai.APIError,), report)


def _explain(error: Exception, endpoint: Endpoint, our_type: str) -> str | None:
    import openai

    match getattr(error, "body", None):
        case {"type": kind, "message": str(message)} if kind == our_type:
            return message
    if not (isinstance(error, openai.APIError) and str(error.request.url).startswith(endpoint.url)):
        return None  # A client that the learner pointed elsewhere.
    if isinstance(error, openai.AuthenticationError):
        return endpoint.key_refused()
    if isinstance(error, openai.NotFoundError):
        return (
            f"The model {endpoint.model}, or the one that you named, was not found by "
            f"{endpoint.description}. Check COURSE_MODEL and COURSE_BASE_URL."
        )
    if isinstance(error, openai.APIConnectionError) and not isinstance(
        error, openai.APITimeoutError
    ):
        return endpoint.unreachable()
    return None
