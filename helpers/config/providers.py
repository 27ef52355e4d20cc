"""The live providers: where each one is, which key it takes, and whether it is ready."""

import json
import re
import urllib.error
import urllib.request
from dataclasses import dataclass, field, replace
from http.client import HTTPException
from typing import NamedTuple
from urllib.parse import urlsplit

from helpers.config import models
from helpers.config.errors import CHOOSE, CourseError
from helpers.config.settings import KEY_NAMES, Settings

# Anthropic and the Hugging Face router embed nothing, and a compatible server may not.
EMBEDDING_MODELS = {
    "local": models.EMBEDDING_NAME,
    "ollama": "all-minilm",
    "openai": "text-embedding-3-small",
}


class Hosted(NamedTuple):
    name: str
    url: str
    model: str


HOSTED = {
    "openai": Hosted("OpenAI", "https://api.openai.com/v1", "gpt-5.4-mini"),
    "huggingface": Hosted(
        "Hugging Face", "https://router.huggingface.co/v1", "openai/gpt-oss-120b"
    ),
    "anthropic": Hosted("Anthropic", "https://api.anthropic.com", "claude-haiku-4-5"),
    "gemini": Hosted("Gemini", "https://generativelanguage.googleapis.com", "gemini-3.8-flash"),
}
OPENAI_LAYERS = {"anthropic": "/v1", "gemini": "/v1beta/openai"}  # Below the provider's own API.
NO_KEY = "unused"  # The OpenAI client insists on a key even where the server wants none.
GO_BACK = f"To go back to the recordings, or choose again, run {CHOOSE} in a new cell."
PATIENCE = 3  # Seconds to wait for a server's list of models.


@dataclass(frozen=True)
class Endpoint:
    """An OpenAI-compatible server and the model to ask there."""

    provider: str
    description: str
    url: str
    model: str
    how_to_start: str
    key_name: str = ""
    key: str = field(default=NO_KEY, repr=False)
    native_url: str = ""  # The provider's own API, where that is not OpenAI's.
    embedding_model: str = ""  # Empty if it has none.
    real_url: str = ""  # The provider's address, where `url` is the relay's.

    def unreachable(self) -> str:
        address = urlsplit(self.real_url or self.url).netloc.rpartition("@")[2]
        silent = f"There is no answer from {self.description} at {address}."
        return f"{silent} {self.how_to_start}\n{GO_BACK}"

    def key_refused(self) -> str:
        refused = f"The key was refused by {self.description}."
        if not self.key_name:
            return f"{refused} Check its address."
        return f"{refused} Check {self.key_name}: helpers.choose_provider() replaces it."


def local_endpoint(settings: Settings, url: str = "", model: str = "") -> Endpoint:
    url = url or f"http://{settings.local_host}/v1"
    start = f"Start it with {models.command_for(model)} (or `course model`)."
    return Endpoint("local", "the course's local model", url, model or models.NAME, start)


def live_endpoint(settings: Settings) -> Endpoint:
    """The endpoint that the settings describe. Nothing is sent to it yet."""
    embedder = settings.get("COURSE_EMBEDDING_MODEL") or EMBEDDING_MODELS.get(settings.provider, "")
    return replace(_chat_endpoint(settings), embedding_model=embedder)


def _chat_endpoint(settings: Settings) -> Endpoint:
    url, model = _checked_url(settings.get("COURSE_BASE_URL")), settings.get("COURSE_MODEL")
    provider = settings.provider
    match provider:
        case "local":
            return local_endpoint(settings, url, model)
        case "ollama":
            start = "Start it with `ollama serve`, or correct OLLAMA_HOST."
            url = url or _ollama_url(settings.get("OLLAMA_HOST"))
            return Endpoint(provider, "Ollama", url, model or "qwen3:8b", start)
        case _ if provider in HOSTED:
            return _hosted(settings, url, model)
    if not (url and model):
        raise CourseError(
            "The provider compatible needs both an address, such as http://localhost:8000/v1, "
            "and a model. In .env they are COURSE_BASE_URL and COURSE_MODEL."
        )
    key_name = KEY_NAMES[provider]
    key = settings.key(key_name, default=NO_KEY)
    start = "Start it, or correct COURSE_BASE_URL."
    return Endpoint(provider, "your server", url, model, start, key_name, key)


def _hosted(settings: Settings, url: str, model: str) -> Endpoint:
    provider, native_url = settings.provider, ""
    name, usual_url, usual_model = HOSTED[provider]
    if url and urlsplit(url).hostname != urlsplit(usual_url).hostname:
        name = f"{name} (by way of {urlsplit(url).hostname})"  # The key goes there, so say it.
    url, key_name = url or usual_url, KEY_NAMES[provider]
    if provider in OPENAI_LAYERS:
        native_url = re.sub(r"/v1(beta)?(/openai|/messages)?$", "", url)
        url = native_url + OPENAI_LAYERS[provider]
    online, key = "Check your network connection.", settings.key(key_name)
    return Endpoint(provider, name, url, model or usual_model, online, key_name, key, native_url)


def require_ready(endpoint: Endpoint) -> None:
    """Raise now, and clearly, what would otherwise be a long traceback at the first call."""
    if endpoint.provider in HOSTED:
        return  # A round trip over the internet would slow every lesson's start.
    request = urllib.request.Request(f"{endpoint.url}/models")
    request.add_unredirected_header("Authorization", f"Bearer {endpoint.key}")
    try:
        with urllib.request.build_opener().open(request, timeout=PATIENCE) as response:
            body = response.read()
    except urllib.error.HTTPError as error:
        if error.code == 401 and endpoint.provider != "compatible":
            raise CourseError(endpoint.key_refused()) from None
        return  # It is there; not every server lists its models, or lets every key see them.
    except (OSError, HTTPException):
        raise CourseError(endpoint.unreachable()) from None
    if endpoint.provider != "compatible":
        _require_pulled(endpoint, body)


def local_source(endpoint: Endpoint) -> dict[str, str]:
    """Ask the local model's server what a recording should note about it."""
    try:
        address = f"{endpoint.url.removesuffix('/v1')}/api/version"
        with urllib.request.build_opener().open(address, timeout=PATIENCE) as response:
            return dict(json.load(response)["sources"][endpoint.model])
    except (OSError, HTTPException, ValueError, KeyError, TypeError):
        raise CourseError("The local model is stopped or out of date. Run `make model`.") from None


def _require_pulled(endpoint: Endpoint, listing: bytes) -> None:
    try:
        names = {model["id"].lower() for model in json.loads(listing)["data"] or []}
    except (ValueError, KeyError, TypeError):
        raise CourseError(endpoint.unreachable()) from None  # Something else has that port.
    if not names & {endpoint.model.lower(), f"{endpoint.model.lower()}:latest"}:
        ours = models.is_ours(endpoint.model)
        fix = models.command_for(endpoint.model) if ours else f"`ollama pull {endpoint.model}`"
        raise CourseError(f"Ollama does not have the model {endpoint.model}. Run {fix}.\n{GO_BACK}")


def _ollama_url(host: str) -> str:
    """Read OLLAMA_HOST as Ollama does: with no scheme, the port is 11434 unless it is given."""
    try:
        parts = urlsplit(host if "://" in host else f"//{host}")
        port = parts.port or {"http": 80, "https": 443}.get(parts.scheme, 11434)
    except ValueError:
        raise CourseError("OLLAMA_HOST is not an address such as 127.0.0.1:11434.") from None
    name = parts.hostname or "0.0.0.0"
    if name in ("0.0.0.0", "::"):  # Ollama listens there; a client must name this machine.
        name = "127.0.0.1"
    address = f"[{name}]:{port}" if ":" in name else f"{name}:{port}"
    return f"{parts.scheme or 'http'}://{address}{parts.path.rstrip('/').removesuffix('/v1')}/v1"


def _checked_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if url and not valid:
        raise CourseError("COURSE_BASE_URL is not an address such as http://localhost:8000/v1.")
    return url.rstrip("/").removesuffix("/chat/completions")
