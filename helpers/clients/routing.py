"""Sending every client's calls to the present choice of provider, and each key to its own."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from helpers.clients import failures
from helpers.clients.ollama_context import require_room
from helpers.clients.relay import Target, relay
from helpers.config import environment
from helpers.config.providers import Endpoint
from helpers.config.settings import Settings

TAVILY = "https://api.tavily.com"


def stop_earlier_clients() -> None:
    """Refuse their calls from now on, unless the same choice is made again."""
    relay().open.clear()


def through_relay(
    endpoint: Endpoint, settings: Settings, count: Callable[[str], None] | None
) -> Endpoint:
    """Return the endpoint with the relay's address in place of the provider's."""

    def check(body: bytes) -> None:
        settings.require_unchanged()
        if endpoint.provider == "ollama":
            require_room(endpoint.url, body)

    root = endpoint.native_url or endpoint.url
    is_remote = endpoint.provider not in ("local", "ollama") and not endpoint.native_url
    proxy = settings.get("OPENAI_PROXY") if is_remote else ""
    explain = partial(failures.explain, endpoint)
    target = Target(root, endpoint.key, endpoint.model, check, explain, proxy or None, count)
    relayed = relay().address_of(target)
    return replace(
        endpoint,
        url=relayed + endpoint.url.removeprefix(root),
        native_url=relayed if endpoint.native_url else "",
        # Any client may pick up OPENAI_API_KEY, so it never holds another provider's key.
        key=endpoint.key if endpoint.provider == "openai" else relay().key,
        real_url=endpoint.url,
    )


def tavily_url(settings: Settings) -> str:
    """Return the relay's address for Tavily's own service."""

    def check(body: bytes) -> None:
        settings.require_unchanged()

    key, proxy = settings.key("TAVILY_API_KEY"), settings.get("TAVILY_HTTPS_PROXY")
    return relay().address_of(Target(TAVILY, key, "", check, failures.of_tavily, proxy or None))


def point_clients_at(endpoint: Endpoint) -> None:
    """Set the variables from which a client that is given no address or key takes them."""
    variables: dict[str, str | None] = {
        "OPENAI_BASE_URL": endpoint.url,
        "OPENAI_API_BASE": endpoint.url,  # ChatOpenAI looks at this one first.
        "OPENAI_API_KEY": endpoint.key,
        "OPENAI_PROXY": None,  # ChatOpenAI would use it despite NO_PROXY.
    }
    if endpoint.provider == "anthropic":
        variables["ANTHROPIC_API_URL"] = variables["ANTHROPIC_BASE_URL"] = endpoint.native_url
    if endpoint.provider == "gemini":
        variables["GOOGLE_GEMINI_BASE_URL"] = endpoint.native_url
        variables["GOOGLE_API_KEY"] = None  # Google's client prefers it to GEMINI_API_KEY.
        variables["GOOGLE_GENAI_USE_VERTEXAI"] = "false"
    environment.export(variables)
