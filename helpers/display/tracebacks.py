"""In a notebook, replace the traceback of an error that learners often meet with short advice."""

import re
from asyncio import CancelledError
from contextlib import suppress
from types import TracebackType
from typing import Any

from helpers.config.errors import CourseError
from helpers.config.frontend import notebook_shell
from helpers.config.providers import Endpoint
from helpers.config.settings import CHOICE_CHANGED

AFTER_AN_ASSERT = (
    "An edit, or another model, may be the cause. If the output looks right to you, go on."
)
SERVER_STOPPED = (
    "No server answers at {address}. Run the cell that starts it, and the cells after that one."
)
# What a provider's 400 says when the model is at fault and not the request.
LACKS = {
    "temperature": r"temperature.*(support|deprecated)|unsupported.*temperature",
    "tools": r"(tools|tool use|tool.?choice).*not (supported|enabled)|not support tools",
    "a schema for its reply": r"(response_format|json_schema|output format).*not supported",
}


def shorten(endpoint: Endpoint, embedder: str, our_type: str) -> None:
    """Install the handler. An API error of type `our_type` already has a message for a learner."""
    shell = notebook_shell()
    if shell is None:
        return
    import httpx
    import openai
    from langchain_core.exceptions import ModelError

    def advice(error: BaseException) -> str:
        match error:
            case AssertionError() if str(error).startswith("Expected "):
                return f"{error}\n{AFTER_AN_ASSERT}"
            case KeyboardInterrupt() | CancelledError():
                return "The cell was interrupted. Run it again before you go on."
            case httpx.ConnectError():
                with suppress(RuntimeError):  # One that a learner raised has no request.
                    if (url := error.request.url).host == "127.0.0.1":
                        return SERVER_STOPPED.format(address=url.netloc.decode())
            case openai.APIError(body={"type": kind, "message": str(message)}) if kind == our_type:
                return message
            case openai.APIError() | ModelError():
                return explain(error, endpoint, embedder)
        return ""

    def report(_: Any, kind: type, error: BaseException, trace: TracebackType, **__: Any) -> None:
        if message := advice(error):
            shell.showtraceback((CourseError, CourseError(message), None))
        else:
            shell.showtraceback((kind, error, trace))

    interrupts = (KeyboardInterrupt, CancelledError)  # The second, in a cell that uses `await`.
    errors = (AssertionError, httpx.ConnectError, openai.APIError, ModelError)
    shell.set_custom_exc((*interrupts, *errors), report)


def explain(error: Exception, endpoint: Endpoint, embedder: str) -> str:
    """What is wrong with the provider's set-up, and what to do. Empty for any other error."""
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
