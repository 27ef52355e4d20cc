"""Which settings a hosted model can take. `course new` copies this file into a project."""

import re
from typing import Any


def fit_to_model(
    provider: str, model: str, profile: dict[str, Any], asked: dict[str, Any]
) -> dict[str, Any]:
    """`profile` is LangChain's own table of what the model takes. A newer model is not in it."""
    is_unknown_reasoner = not profile and re.match(r"o\d|gpt-([5-9]|\d\d)", model)
    must_reason = is_unknown_reasoner or profile.get("temperature") is False
    # Google advises against a temperature from Gemini 3 on, and the newest ignore or refuse it.
    if must_reason or (provider == "gemini" and not model.startswith(("gemini-2", "gemma"))):
        asked = {name: value for name, value in asked.items() if name != "temperature"}
    if provider != "openai":
        return asked
    # OpenAI's take a temperature, and tools on Chat Completions, only with reasoning off.
    if must_reason or asked.get("reasoning_effort") not in (None, "none"):
        return {"use_responses_api": True} | asked
    can_stop = "none" in profile.get("reasoning_effort_levels", [])
    must_stop = "temperature" in asked or not re.match(r"gpt-5\.[1-4]\b", model)  # Those begin off.
    has_chosen = asked.keys() & {"reasoning", "reasoning_effort"} or asked.get("use_responses_api")
    if can_stop and must_stop and not has_chosen:
        return {"reasoning_effort": "none", "use_responses_api": "codex" in model} | asked
    return asked
