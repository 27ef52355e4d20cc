"""The chat model for a provider: which class it is, and which settings that model can take."""

import re
from typing import TYPE_CHECKING, Any

from helpers.clients.ollama_context import context_length
from helpers.clients.rules import fit_to_model
from helpers.config.providers import Endpoint

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

# LangChain's names for the providers whose OpenAI layer is not enough: docs/providers.md says why.
PACKAGES = {"anthropic": "anthropic", "gemini": "google_genai"}
# These may serve a model that writes its reasoning into its answer.
OPEN_MODELS = ("ollama", "huggingface", "compatible")
USUAL_CONTEXT = 8192  # The local model's, and a safe guess for one that nobody lists.


def chat_model(endpoint: Endpoint, model: str, asked: dict[str, Any]) -> "BaseChatModel":
    return _build(endpoint, model, options_for(endpoint, model, asked))


def context_tokens(endpoint: Endpoint) -> int:
    """What Ollama runs the model with, or else what LangChain's table lists for it."""
    if endpoint.provider == "ollama":
        host = (endpoint.real_url or endpoint.url).removesuffix("/v1")
        return context_length(host, endpoint.model) or USUAL_CONTEXT
    profile = chat_model(endpoint, endpoint.model, {}).profile or {}
    return profile.get("max_input_tokens") or USUAL_CONTEXT


def options_for(endpoint: Endpoint, model: str, asked: dict[str, Any]) -> dict[str, Any]:
    """The arguments for `init_chat_model`, apart from the model's name and the key."""
    options: dict[str, Any] = {"model_provider": PACKAGES.get(endpoint.provider, "openai")}
    options["base_url"] = endpoint.native_url or endpoint.url
    if endpoint.provider == "ollama" and model.lower().startswith("qwen3"):
        # Its thinking is slow, and can fill the context that Ollama gives it by default.
        return options | {"reasoning_effort": "none"} | asked
    if endpoint.provider not in ("openai", *PACKAGES):
        return options | asked

    if _binds_its_thinking(model):
        # Else a trimmed history or a new system prompt is refused, for its earlier thinking blocks.
        binding = {"prefix_mismatch_behavior": "drop_block"}
        options["thinking"] = {"type": "adaptive", "block_binding": binding}
        options["betas"] = ["thinking-binding-controls-2026-08-01"]

    profile = dict(_build(endpoint, model, options).profile or {})
    return options | fit_to_model(endpoint.provider, model, profile, asked)


def _binds_its_thinking(model: str) -> bool:
    """Is this a Claude of version 5.1 or later?"""
    version = re.match(r"claude-[a-z]+-(\d+)(?:-(\d\d?)\b)?", model)
    return version is not None and (int(version[1]), int(version[2] or 0)) >= (5, 1)


def _build(endpoint: Endpoint, model: str, options: dict[str, Any]) -> "BaseChatModel":
    options = {"model": model, "api_key": endpoint.key, **options}
    package = options.pop("model_provider")
    if endpoint.provider == "gemini":
        from helpers.clients.gemini import ChatGemini

        return ChatGemini(**options)
    if endpoint.provider in OPEN_MODELS:
        from helpers.clients.thinking import ChatWithoutThinking

        return ChatWithoutThinking(**options)
    if package == "openai":  # Importing init_chat_model would slow the start of every lesson.
        from langchain_openai import ChatOpenAI

        return ChatOpenAI(**options)
    from helpers.clients.claude import ChatClaude

    return ChatClaude(**options)
