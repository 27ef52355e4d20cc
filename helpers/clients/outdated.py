"""Stopping the clients that were made before the provider changed, which might still be billed."""

import gc
import sys
from typing import Any, NoReturn

from helpers.config.errors import CourseError
from helpers.config.providers import Endpoint

PINNED_HEADER = "X-Course-Pinned"  # Marks a client that is meant for the recordings.
# Each SDK's class that builds its requests, beneath LangChain's models and embeddings.
CLIENTS = {
    "openai._base_client": "BaseClient",
    "anthropic._base_client": "BaseClient",
    "google.genai._api_client": "BaseApiClient",
}
_chosen: list[Endpoint] = []


def switch_to(endpoint: Endpoint) -> None:
    if _chosen and _chosen[0] != endpoint:
        _stop_clients_of(_chosen[0])
    _chosen[:] = [endpoint]


def _stop_clients_of(old: Endpoint) -> None:
    def refuse(*_: Any, **__: Any) -> NoReturn:
        raise CourseError(
            f"This model was made for {old.description}, before the settings changed, so nothing "
            "was sent. Run the cell that makes the model again, and the cells after it."
        )

    for model in _instances({"langchain_anthropic": "ChatAnthropic"}):
        _ = model._client, model._async_client  # It makes them on first use.
    for client in _instances(CLIENTS):
        address = getattr(client, "_http_options", client).base_url
        pinned = PINNED_HEADER in getattr(client, "default_headers", {})
        if str(address).rstrip("/") in (old.url, old.native_url) and not pinned:
            client._build_request = refuse


def _instances(classes: dict[str, str]) -> list[Any]:
    """A learner's own client may be inside a graph or a closure, and is listed nowhere else."""
    kinds = tuple(getattr(sys.modules[m], name) for m, name in classes.items() if m in sys.modules)
    return [each for each in gc.get_objects() if issubclass(type(each), kinds)] if kinds else []
