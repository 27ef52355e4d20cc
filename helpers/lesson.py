"""`setup`: the first call of every lesson, and the one place that wires the rest together."""

import json
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from agent_replay.errors import ERROR_TYPE
from agent_replay.upstream import Upstream
from course_tools import local_model
from helpers import clients, gateway
from helpers.clients import outdated
from helpers.config import environment, files, models, providers
from helpers.config.errors import CourseError
from helpers.config.frontend import person_is_there
from helpers.config.settings import Settings, load
from helpers.display import tracebacks
from helpers.gateway import usage
from helpers.gateway.answers import STRICT_HEADER, Answers, require_source
from helpers.search.corpus import Corpus

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel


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
    _gateway: dict[str, Any] = field(repr=False)
    _answers: Answers = field(repr=False)
    _endpoint: providers.Endpoint = field(repr=False)

    @property
    def is_our_model(self) -> bool:
        """Is this the model that the lessons' figures describe, recorded or live?"""
        return self.model == models.NAME and self.provider in ("recorded", "local")

    @property
    def can_embed(self) -> bool:
        """Is there an embedding for whatever the model writes?"""
        return self.provider in ("recorded", "local") or not self.embedding_server

    def chat_model(self, model: str | None = None, **options: Any) -> "BaseChatModel":
        """The chosen provider's chat model. A `temperature` is left out if it would be refused."""
        return clients.chat_model(self._endpoint, model or self.model, options)

    def model_options(self, **options: Any) -> dict[str, Any]:
        """The same as arguments for `init_chat_model(course.model, ...)`, with no key in them."""
        return clients.options_for(self._endpoint, self.model, options)

    def recorded(self, *, strict: bool = False) -> dict[str, Any]:
        """Arguments for a ChatOpenAI that replays the recordings, whatever the provider is.

        With `strict`, a request that has no recording fails even if the local model is running.
        """
        headers = {outdated.PINNED_HEADER: "1"} | ({STRICT_HEADER: "1"} if strict else {})
        return {"model": self._answers.model(), **self._gateway, "default_headers": headers}


def setup(lesson: str | None = None, *, probe: bool = True) -> Course:
    """Point the OpenAI client at the chosen provider, and say which one that is.

    A name that is no lesson's gets a recording of its own, and no name gets none.
    Without `probe`, a live provider need not be up yet, as suits a service.
    """
    path, is_lesson = _recording_of(lesson)
    own_file = not is_lesson and not files.enclosing_course(Path.cwd()) and Path(".env").is_file()
    settings = load(Path.cwd() if own_file else None)
    _refuse_clashes(settings)
    provider, data = settings.provider, files.course_folder() / "data"
    answers = Answers(path, settings, settings.on_miss, paced=person_is_there())
    url, key = _serve(answers, Corpus(data / "corpus"))
    again = "Run the cell that calls helpers.setup again, and the cells after it."
    endpoint = ours = providers.Endpoint("recorded", "the recordings", url, "", again, key=key)
    embedding_model, our_embedder = None, models.EMBEDDING_NAME

    if provider == "recorded":
        endpoint = replace(ours, model=answers.model())  # A damaged file is reported here.
        our_embedder = answers.model("embedding_model")
        source = f"recordings of {endpoint.model}: no key, no network"
        if not is_lesson:
            source = _keep_local_answers(answers)
    else:
        endpoint = providers.live_endpoint(settings)
        if probe:
            providers.require_ready(endpoint)
        source = f"{endpoint.description}, live: {endpoint.model}"
        embedding_model = settings.get("COURSE_EMBEDDING_MODEL")
        embedding_model = embedding_model or providers.EMBEDDING_MODELS.get(provider)
        if path and not is_lesson and endpoint.native_url:
            source += ". Nothing is recorded, since the replay speaks only OpenAI's API"
        elif path and (not is_lesson or settings.get("COURSE_RECORD_LIVE")):
            _keep_live_answers(answers, endpoint, embedding_model, is_lesson)
            source += f". They are kept in {path.name}, and replayed from there"
            endpoint = replace(endpoint, url=url, key=key)
        elif path and (folder := settings.get("COURSE_USAGE_FOLDER")):
            usage.count_live_calls(folder, path.stem)

    search_url = url.removesuffix("/v1")
    if settings.search == "tavily":
        search_url = "https://api.tavily.com"
        source += ". Searches go to Tavily"
    _point_clients(settings, endpoint, key, url)
    outdated.switch_to(ours if provider == "recorded" else endpoint)
    tracebacks.shorten(endpoint, embedding_model or our_embedder, ERROR_TYPE)
    print(f"Answers come from {source}.")
    arguments = {"base_url": url, "api_key": key, "openai_proxy": None}
    return Course(
        model=endpoint.model,
        provider=provider,
        data=data,
        search=settings.search,
        search_url=search_url,
        vision_model=settings.get("COURSE_VISION_MODEL") or None,
        embedding_model=embedding_model or our_embedder,
        embedding_server={} if embedding_model else arguments,
        _gateway=arguments,
        _answers=answers,
        _endpoint=endpoint,
    )


def _recording_of(name: str | None) -> tuple[Path | None, bool]:
    """Its file, and whether it is that of a numbered notebook of the course."""
    if name is None:
        return None, False
    try:
        return files.recording_path(files.find_lesson(name).stem), True
    except CourseError:
        if str(name).strip().isdecimal():
            raise
    name = name.strip().removesuffix(".ipynb")
    if not re.fullmatch(r"\w[\w .-]{0,99}", name):
        raise CourseError(f"{name!r} cannot name a recording. Use letters, digits, _ and -.")
    if files.enclosing_course(Path.cwd()):
        return files.recording_path(name), False
    return Path.cwd() / "recordings" / f"{name}.json", False


def _refuse_clashes(settings: Settings) -> None:
    if settings.search == "tavily" and settings.provider == "recorded":
        raise CourseError(
            "COURSE_SEARCH=tavily needs a live model, since no recording has today's results. "
            "Set COURSE_PROVIDER as well, or set COURSE_SEARCH=local."
        )
    if settings.get("COURSE_EMBEDDING_MODEL") and settings.provider == "anthropic":
        raise CourseError("Anthropic makes no embeddings. Remove COURSE_EMBEDDING_MODEL.")
    if settings.get("COURSE_VISION_MODEL") and settings.provider == "recorded":
        raise CourseError(
            "COURSE_VISION_MODEL names a model of a live provider. "
            "Set COURSE_PROVIDER as well, or remove COURSE_VISION_MODEL to read with OCR."
        )


def _serve(answers: Answers, corpus: Corpus) -> tuple[str, str]:
    """The gateway's address and key. A child process uses its parent's, for the same recording."""
    path, url, key = json.loads(answers.settings.get("COURSE_GATEWAY") or '[null, "", ""]')
    if path != (name := answers.path.stem if answers.path else ""):
        server = gateway.serve(answers, corpus)
        url, key = server.url, server.key
    environment.export({"COURSE_GATEWAY": json.dumps([name, url, key])})
    return url, key


def _keep_local_answers(answers: Answers) -> str:
    if not answers.path:
        answers.on_miss = "ask" if answers.on_miss == "record" else answers.on_miss
        return "the local model, once `make model` has started it. Nothing is recorded"
    recording = answers.player.recording
    fits = not recording.entries or recording.source.get("modelfile") == local_model.fingerprint()
    if fits and not answers.settings.get("COURSE_ON_MISS"):
        answers.on_miss = "record"
    return f"your recording, {answers.path.name}, or else from the local model, if it is running"


def _keep_live_answers(
    answers: Answers, endpoint: providers.Endpoint, embedder: str | None, one_source: bool
) -> None:
    source = {"model": endpoint.model, "embedding_model": embedder, "server": endpoint.provider}
    if endpoint.provider == "local" and endpoint.model == models.NAME:
        source["modelfile"] = local_model.fingerprint()
    answers.on_miss = "record"
    if one_source:
        require_source(answers.player.recording, source)
    answers.live = Upstream(endpoint.url, endpoint.key, f"The provider {endpoint.provider}", source)


def _point_clients(
    settings: Settings, endpoint: providers.Endpoint, gateway_key: str, gateway_url: str
) -> None:
    variables: dict[str, str | None] = {
        "OPENAI_BASE_URL": endpoint.url,
        "OPENAI_API_BASE": endpoint.url,  # ChatOpenAI looks at this one first.
        "OPENAI_API_KEY": endpoint.key,
    }
    if endpoint.provider == "gemini":
        variables["GOOGLE_API_KEY"] = endpoint.key  # Google's client looks at this one first.
        variables["GOOGLE_GENAI_USE_VERTEXAI"] = "false"
    if endpoint.url == gateway_url or endpoint.provider in ("local", "ollama"):
        variables["OPENAI_PROXY"] = None  # ChatOpenAI would use it despite NO_PROXY.
    if settings.search == "tavily":
        variables["TAVILY_API_KEY"] = settings.key("TAVILY_API_KEY")
    else:
        variables |= {"TAVILY_API_KEY": gateway_key, "TAVILY_HTTP_PROXY": None}
    environment.export(variables)
