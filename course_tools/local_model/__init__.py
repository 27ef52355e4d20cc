"""The course's own model: how it is prompted, and whether it is running."""

import hashlib
import json
import urllib.request
from http.client import HTTPException

from helpers.config import models
from helpers.config.errors import CourseError

CONTEXT_TOKENS, REPLY_TOKENS = 8192, 1024
# Ollama's usual penalty on repeats would make the model misspell what it has to copy.
PARAMETERS = {"num_ctx": CONTEXT_TOKENS, "num_predict": REPLY_TOKENS, "repeat_penalty": 1}
TEMPLATE = (
    "{{ range .Messages }}<|start_of_role|>{{ .Role }}<|end_of_role|>{{ .Content }}"
    "<|end_of_text|>\n{{ end }}<|start_of_role|>assistant<|end_of_role|>"
)


def fingerprint() -> str:
    """Changes with the weights, the template, the constraint or the embedding model."""
    from course_tools.local_model.samples import prompts

    weights = [models.REVISION, models.QUANTIZATION, models.EMBEDDING_REVISION]
    recipe = [*weights, PARAMETERS, TEMPLATE, prompts()]
    return hashlib.sha256(json.dumps(recipe).encode()).hexdigest()[:12]


def status(host: str) -> dict[str, str]:
    """What the running server says of itself. Empty if nothing of ours is listening."""
    try:
        with urllib.request.build_opener().open(f"http://{host}/api/version", timeout=3) as reply:
            return dict(json.load(reply))
    except (OSError, HTTPException, ValueError, TypeError):
        return {}


def describe(host: str) -> dict[str, str]:
    """What a recording notes about the source of its answers."""
    running = status(host)
    if running.get("fingerprint") != fingerprint():
        raise CourseError("The local model that is running is out of date. Run `make model`.")
    return {
        "model": f"{models.REPOSITORY} ({models.QUANTIZATION})",
        "embedding_model": models.EMBEDDING_REPOSITORY,
        "server": f"Ollama {running['version']}",
        "modelfile": running["fingerprint"],
    }
