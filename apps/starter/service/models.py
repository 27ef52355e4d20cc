"""The chat model that AGENT_MODEL names."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from langchain.chat_models import BaseChatModel, init_chat_model

from agent_replay import serve
from helpers.clients.rules import fit_to_model
from service.settings import THIS_MACHINE

TAPES = Path(__file__).parent.parent / "tests/tapes/test_agent"
DEMO = TAPES / "test_the_first_conversation.json"
EVALUATION = TAPES / "test_evaluation.json"
NO_KEY = "unused"  # OpenAI's client insists on a key, even for a server that wants none.
LOCAL: dict[str, Any] = {
    "model": "granite-3.3-2b-instruct",
    "base_url": "http://127.0.0.1:11534/v1",
    "api_key": NO_KEY,
    "temperature": 0,
    "stream_usage": True,
    "stream_chunk_timeout": 0,  # On a busy CPU, its first word may take minutes.
}
# For each client that takes its key from the environment: the domain that the key belongs to, and
# the variables that would make the client send it somewhere else.
HOMES = {
    "ChatOpenAI": (".openai.com", ["OPENAI_API_BASE", "OPENAI_BASE_URL"]),
    "ChatAnthropic": (".anthropic.com", ["ANTHROPIC_API_URL", "ANTHROPIC_BASE_URL"]),
    "ChatGoogleGenerativeAI": (".googleapis.com", ["GOOGLE_GEMINI_BASE_URL"]),
}
MAKERS = {"ChatOpenAI": "openai", "ChatAnthropic": "anthropic", "ChatGoogleGenerativeAI": "gemini"}
CONNECTION = re.compile("key$|_token$|url$|api_base|proxy|headers|client|credentials")


class ModelSettingError(Exception):
    """A wrong setting. Unlike a library's error, its message never quotes a key."""


@contextmanager
def open_model(name: str, /, **options: Any) -> Iterator[BaseChatModel]:
    if name == "replay":
        with replayed(DEMO) as model:
            yield model
    else:
        yield chat_model(name, **options)


def chat_model(name: str, /, **options: Any) -> BaseChatModel:
    """The client for `local`, `compatible:MODEL`, or any name that `init_chat_model` takes."""
    provider, _, rest = name.partition(":")
    if name == "local":
        return init_chat_model(model_provider="openai", **LOCAL | options)
    if provider == "compatible":
        return init_chat_model(f"openai:{rest}", **_compatible_server(options))
    if provider == "ollama":
        # With its default context, Ollama may drop the start of a prompt and not say so.
        options = {"num_ctx": 16384} | options
    if provider == "azure_openai":  # Its client would fall back on OPENAI_API_KEY.
        options = {"api_key": os.getenv("AZURE_OPENAI_API_KEY")} | options
    model = init_chat_model(name, **options)
    if maker := MAKERS.get(type(model).__name__):
        if maker == "openai":  # With another address, a stream has no counts unless it asks.
            options = {"stream_usage": True} | options
        fitted = fit_to_model(maker, rest or name, dict(model.profile or {}), options)
        model = init_chat_model(name, **fitted)
    if "api_key" not in options:
        _require_home(type(model).__name__, options)
    return model


@contextmanager
def replayed(tape: Path) -> Iterator[BaseChatModel]:
    with serve(tape) as server:
        yield as_recorded(server.source, server.url, server.key)


def description(name: str, options: dict[str, Any]) -> dict[str, Any]:
    """What a recording notes about its model: all that shapes a request, and no key or address."""
    kept = {option: value for option, value in options.items() if not CONNECTION.search(option)}
    return {"model": name, "options": kept}


def as_recorded(noted: dict[str, Any], url: str, key: str) -> BaseChatModel:
    """The client that made a recording, from its `description`, but pointed at a replay."""
    name, options = noted.get("model", "local"), noted.get("options", {})
    if name.startswith("ollama:"):  # Its client has no argument for a key.
        return chat_model(name, **options, base_url=url, client_kwargs={"headers": {"key": key}})
    return chat_model(name, **options, base_url=url, api_key=key)


def _compatible_server(options: dict[str, Any]) -> dict[str, Any]:
    url = options.get("base_url") or os.getenv("COMPATIBLE_BASE_URL", "").strip()
    if not url.startswith(("http://", "https://")):
        raise ModelSettingError(
            "Set COMPATIBLE_BASE_URL to an address such as http://localhost:8080/v1."
        )
    key = os.getenv("COMPATIBLE_API_KEY") or NO_KEY
    usual = {"use_responses_api": False, "stream_usage": True}
    return {"base_url": url, "api_key": key, **usual} | options


def _require_home(client: str, options: dict[str, Any]) -> None:
    """Refuse to send a provider's key to another's server. A proxy on this machine may have it."""
    if client not in HOMES:
        return
    domain, variables = HOMES[client]
    names = ("base_url", "openai_api_base", "anthropic_api_url", "client_options")
    given = [("AGENT_OPTIONS", options.get(name)) for name in names]
    given += [(variable, os.getenv(variable)) for variable in variables]
    setting, url = next(((setting, url) for setting, url in given if url), ("", ""))
    host = urlsplit(str(url)).hostname or ""
    if url and not (host.endswith(domain) or host in THIS_MACHINE):
        raise ModelSettingError(
            f"{setting} names a server outside {domain[1:]}, so that provider's key is not sent. "
            'Use AGENT_MODEL=compatible:MODEL, or give that server\'s "api_key" in AGENT_OPTIONS.'
        )
