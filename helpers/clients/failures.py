"""What to tell a learner when a provider fails: the cause, and the next step."""

import re
import textwrap
from typing import Any, NamedTuple

from helpers.config.providers import GO_BACK, Endpoint

# What a provider's 400 says when the model is at fault and not the request.
LACKS = {
    "temperature": r"temperature.*(support|deprecated)|unsupported.*temperature",
    "tools": r"(tools|tool use|tool.?choice).*not (supported|enabled)|not support tools",
    "a schema for its reply": r"(response_format|json_schema|output format).*not supported",
}
NEXT_STEPS = {
    402: "Add credit to your account there.",
    403: "Check that your key, and your country, may use this model.",
    429: "You have reached a limit. Check your credit, or wait.",
}


class Failure(NamedTuple):
    status: int | None  # None if the connection failed.
    said: Any  # The reply's error, with the key masked.
    path: str


def explain(endpoint: Endpoint, failure: Failure) -> str:
    status, said, provider = failure.status, _words(failure.said), endpoint.description
    if status is None:
        return endpoint.unreachable()
    if status == 401 or "api key not valid" in said.lower():
        return endpoint.key_refused()
    if status in (400, 404, 501) and failure.path.endswith("/embeddings"):
        embedder = endpoint.embedding_model
        pull = f"Run `ollama pull {embedder}`, or set" if endpoint.provider == "ollama" else "Set"
        return (
            f"The embedding model {embedder} was not found, or was refused, by {provider}. "
            f"{pull} COURSE_EMBEDDING_MODEL to one that it has."
        )
    if status == 404:
        return (
            f"The model {endpoint.model}, or the one that you named, was not found by {provider}. "
            f"Check COURSE_MODEL and COURSE_BASE_URL.\n{GO_BACK}"
        )
    if status == 400 and "thought_signature" in said:
        return "Gemini needs its own client for tools: make the model with course.chat_model()."
    for feature, complaint in LACKS.items():
        if status == 400 and re.search(complaint, said.lower()):
            return (
                f"{endpoint.model} refused {feature}: make the model with course.chat_model() "
                "or, if you did, choose another with COURSE_MODEL."
            )
    return f"The call to {provider} failed: {_describe(status, said)}\n{GO_BACK}"


def of_tavily(failure: Failure) -> str:
    if failure.status is None:
        return "There is no answer from Tavily. Check your network connection."
    return f"The call to Tavily failed: {_describe(failure.status, _words(failure.said))}"


def _words(said: Any) -> str:
    while isinstance(said, dict) and (names := said.keys() & {"message", "detail", "error"}):
        said = said[max(names)]
    return str(said)


def _describe(status: int, said: str) -> str:
    if said.lstrip().startswith("<"):
        advice = "A proxy may be in the way, the server may be down, or the address may be wrong."
        return f"it sent a web page, with status {status}. {advice}"
    usual = "Check the request." if 400 <= status < 500 else "Try again in a minute."
    return f'status {status}, "{textwrap.shorten(said, 400)}". {NEXT_STEPS.get(status, usual)}'
