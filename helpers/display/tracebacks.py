"""In a notebook, show a model call's set-up problem as a message and not as thirty frames."""

import re
from types import TracebackType
from typing import Any

from helpers.config.errors import CourseError
from helpers.config.frontend import notebook_shell
from helpers.config.providers import Endpoint
from helpers.config.settings import CHOICE_CHANGED

# What a provider's 400 says when the model is at fault and not the request.
LACKS = {
    "temperature": r"temperature.*(support|deprecated)|unsupported.*temperature",
    "tools": r"(tools|tool use|tool.?choice).*not (supported|enabled)|not support tools",
    "a schema for its reply": r"(response_format|json_schema|output format).*not supported",
}


def shorten(endpoint: Endpoint, embedder: str, our_type: str) -> None:
    """An error whose type is `our_type` has a message that was written for the learner."""
    shell = notebook_shell()
    if shell is None:
        return
    import openai
    from langchain_core.exceptions import ModelError

    def report(
        _: Any, kind: type, error: Exception, trace: TracebackType, tb_offset: int | None = None
    ) -> None:
        match getattr(error, "body", None):
            case {"type": type_, "message": str(message)} if type_ == our_type:
                pass
            case _:
                message = explain(error, endpoint, embedder)
        if message:
            shell.showtraceback((CourseError, CourseError(message), None))
        else:
            shell.showtraceback((kind, error, trace), tb_offset=tb_offset)

    shell.set_custom_exc((openai.APIError, ModelError), report)


def explain(error: Exception, endpoint: Endpoint, embedder: str) -> str:
    """The cause and the cure, in words of our own. Empty if the error is not about the set-up."""
    if CHOICE_CHANGED in str(error):
        return CHOICE_CHANGED
    # Google's errors carry no request, and hold the status in their cause.
    url = str(getattr(getattr(error, "request", None), "url", endpoint.native_url))
    if not url.startswith(endpoint.native_url or endpoint.url):
        return ""  # A client that the learner pointed elsewhere.
    status = getattr(error, "status_code", None) or getattr(error.__cause__, "code", None)
    said = str(error).lower()
    if status == 401 or (status == 400 and "api key not valid" in said):
        return endpoint.key_refused()
    if status in (400, 404, 501) and url.endswith("/embeddings"):
        pull = f"Run `ollama pull {embedder}`, or set" if endpoint.provider == "ollama" else "Set"
        return (
            f"The embedding model {embedder} was not found, or was refused, by "
            f"{endpoint.description}. {pull} COURSE_EMBEDDING_MODEL to one that it has."
        )
    if status == 404:
        return (
            f"The model {endpoint.model}, or the one that you named, was not found by "
            f"{endpoint.description}. Check COURSE_MODEL and COURSE_BASE_URL."
        )
    if status == 429:
        return f"You have reached a limit at {endpoint.description}. Check your credit, or wait."
    if status == 400 and "thought_signature" in said:
        return "Gemini needs its own client for tools: make the model with course.chat_model()."
    for feature, complaint in LACKS.items():
        if status == 400 and re.search(complaint, said):
            return (
                f"{endpoint.model} refused {feature}: make the model with course.chat_model() "
                "or, if you did, choose another with COURSE_MODEL."
            )
    # Three SDKs and their transports share no class for it.
    if re.search("Connect|RemoteProtocol", type(error).__name__):
        return endpoint.unreachable()
    return ""
