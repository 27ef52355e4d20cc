"""`setup`: the first call of every lesson."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from helpers import environment, gateway, local_model, providers, settings, tracebacks
from helpers.errors import CourseError
from helpers.files import course_folder, find_lesson, recording_path
from helpers.frontend import person_is_there
from helpers.gateway import usage
from helpers.gateway.corpus import Corpus
from helpers.gateway.replay import ON_MISS, Replay


@dataclass(frozen=True)
class Course:
    """What a lesson needs to know about where it is running."""

    model: str
    provider: str
    data: Path
    search: str
    search_url: str
    vision_model: str | None
    embedding_model: str
    # More arguments for OpenAIEmbeddings: the gateway's address, if the provider embeds nothing.
    embedding_server: dict[str, Any] = field(repr=False)
    _gateway: gateway.Address = field(repr=False)
    _replay: Replay = field(repr=False)

    def recorded(self, *, strict: bool = False) -> dict[str, Any]:
        """Arguments for a ChatOpenAI that replays the recordings, whatever the provider is.

        With `strict`, a request that has no recording fails even if the local model is running.
        """
        return {
            "model": self._replay.model(),
            "base_url": f"{self._gateway.url}/v1",
            "api_key": self._gateway.token,
            "default_headers": {gateway.STRICT_HEADER: "1"} if strict else None,
            "openai_proxy": None,
        }


def setup(lesson: str, *, probe: bool = True) -> Course:
    """Point the OpenAI client at the chosen provider, and say which one that is.

    Without `probe`, a live provider need not be up yet, as suits a service.
    """
    name = find_lesson(lesson).stem
    data = course_folder() / "data"
    settings.load()
    provider = settings.choice("COURSE_PROVIDER", providers.PROVIDERS)
    search = settings.choice("COURSE_SEARCH", ("local", "tavily"))
    if search == "tavily" and provider == "recorded":
        raise CourseError(
            "COURSE_SEARCH=tavily needs a live model, since no recording has today's results. "
            "Set COURSE_PROVIDER as well, or set COURSE_SEARCH=local."
        )
    vision_model = settings.get("COURSE_VISION_MODEL") or None
    if vision_model and provider == "recorded":
        raise CourseError(
            "COURSE_VISION_MODEL names a model of a live provider. "
            "Set COURSE_PROVIDER as well, or remove COURSE_VISION_MODEL to read with OCR."
        )
    replay = Replay(
        recording_path(name),
        on_miss=settings.choice("COURSE_ON_MISS", ON_MISS),
        local=providers.local_endpoint(),
        paced=person_is_there(),
        usage_folder=settings.get("COURSE_USAGE_FOLDER"),
    )
    address = _parents_gateway(name) or gateway.serve(replay, Corpus(data / "corpus"))

    if provider == "recorded":
        model = replay.model()  # A damaged file is reported here, not from inside a model call.
        again = "Run the cell that calls helpers.setup again, and the cells after it."
        url = f"{address.url}/v1"
        endpoint = providers.Endpoint(provider, "the gateway", url, model, again, key=address.token)
        source = f"recordings of {model}: no key, no network"
    else:
        endpoint = providers.live_endpoint(provider)
        if probe:
            providers.require_ready(endpoint)
        source = f"{endpoint.description}, live: {endpoint.model}"
        if replay.usage_folder:
            usage.count_live_calls(Path(replay.usage_folder), name)

    if search == "tavily":
        search_url, search_key = "https://api.tavily.com", settings.key("TAVILY_API_KEY")
        source += ". Searches go to Tavily"
    else:
        search_url, search_key = address.url, address.token
        environment.export("TAVILY_HTTP_PROXY", None)

    environment.export("TAVILY_API_KEY", search_key)
    environment.export("OPENAI_BASE_URL", endpoint.url)
    environment.export("OPENAI_API_BASE", endpoint.url)  # ChatOpenAI looks at this one first.
    environment.export("OPENAI_API_KEY", endpoint.key)
    if provider in ("recorded", "local", "ollama"):
        environment.export("OPENAI_PROXY", None)  # ChatOpenAI would use it despite NO_PROXY.
    environment.export("COURSE_GATEWAY", json.dumps([name, address.url, address.token]))
    tracebacks.shorten(endpoint)
    print(f"Answers come from {source}.")
    embedder = _embedder(provider, address)
    return Course(
        endpoint.model, provider, data, search, search_url, vision_model, *embedder, address, replay
    )


def _embedder(provider: str, address: gateway.Address) -> tuple[str, dict[str, Any]]:
    model = settings.get("COURSE_EMBEDDING_MODEL") or providers.EMBEDDING_MODELS.get(provider)
    if model and provider != "recorded":
        return model, {}
    server = {"base_url": f"{address.url}/v1", "api_key": address.token, "openai_proxy": None}
    return local_model.EMBEDDING_NAME, server


def _parents_gateway(lesson: str) -> gateway.Address | None:
    """The gateway of the process that started this one, so that one process writes a recording."""
    name, url, token = json.loads(os.environ.get("COURSE_GATEWAY") or '["", "", ""]')
    return gateway.Address(url, token) if name == lesson else None
