"""Refusing a prompt that Ollama would cut in silence.

Its OpenAI API can neither ask for a larger context nor turn the cutting off.
"""

import json
import re

from helpers.config.errors import CourseError

SMALLEST_CONTEXT = 2048
ROOM_FOR_THE_REPLY = 256
PICTURE = re.compile(r"data:[\w/+.-]+;base64,[\w+/=]*")
# An estimate: a token for each short word, and for each digit, sign or letter outside ASCII.
TOKEN = re.compile(r"[A-Za-z]{1,6}|\S")


def require_room(url: str, body: bytes) -> None:
    """Raise CourseError if the request's prompt may not fit in its model's context."""
    try:
        request = json.loads(body)
        model, prompt = request["model"], [request["messages"], request.get("tools")]
    except (ValueError, KeyError, TypeError):
        return  # Not a chat.
    tokens = len(TOKEN.findall(PICTURE.sub("", json.dumps(prompt, ensure_ascii=False))))
    if tokens + ROOM_FOR_THE_REPLY <= SMALLEST_CONTEXT:
        return
    context = context_length(url.removesuffix("/v1"), model)
    if context and tokens + ROOM_FOR_THE_REPLY > context:
        raise CourseError(
            f"The prompt has about {tokens:,} tokens, and Ollama runs {model} with a context of "
            f"{context:,}, so it might cut the prompt. Raise the context length in Ollama's "
            "settings, or start it with `OLLAMA_CONTEXT_LENGTH=32768 ollama serve`.",
            code="context_length_exceeded",
        )


def context_length(host: str, model: str) -> int | None:
    """Return None for a model that Ollama does not run itself, such as one in its cloud."""
    import httpx2

    httpx2.post(f"{host}/api/generate", json={"model": model}, timeout=None)  # Loads it.
    listing = httpx2.get(f"{host}/api/ps")
    if listing.is_error:
        raise CourseError(f"Ollama does not say how long a prompt {model} takes. Update Ollama.")
    for running in listing.json()["models"]:
        if running["name"].lower() in (model.lower(), f"{model.lower()}:latest"):
            return int(running.get("context_length", SMALLEST_CONTEXT))
    return None
