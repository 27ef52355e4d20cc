"""The course's own model: its weights, how it is prompted, and whether it is running."""

import hashlib
import json
import urllib.request
from http.client import HTTPException
from typing import Any, NamedTuple

from helpers.config import models


class Weights(NamedTuple):
    repository: str
    revision: str
    quantization: str
    download: str


# After a change to any of these, see docs/recordings.md.
WEIGHTS = {
    models.NAME: Weights(
        "ibm-granite/granite-3.3-2b-instruct",
        "707f574c62054322f6b5b04b6d075f0a8f05e0f0",
        "q8_0",
        "5.1 GB",
    ),
    models.LARGER: Weights(
        "ibm-granite/granite-3.3-8b-instruct",
        "51dd4bc2ade4059a6bd87649d68aa11e4fb2529b",
        "q4_0",
        "16 GB",
    ),
}
EMBEDDING_REPOSITORY = "sentence-transformers/all-MiniLM-L6-v2"
EMBEDDING_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
CONTEXT_TOKENS, REPLY_TOKENS = 8192, 1024
# Ollama's usual penalty on repeats would make the model misspell what it has to copy.
PARAMETERS = {"num_ctx": CONTEXT_TOKENS, "num_predict": REPLY_TOKENS, "repeat_penalty": 1}
TEMPLATE = (
    "{{ range .Messages }}<|start_of_role|>{{ .Role }}<|end_of_role|>{{ .Content }}"
    "<|end_of_text|>\n{{ end }}<|start_of_role|>assistant<|end_of_role|>"
)


def fingerprint(name: str = models.NAME) -> str:
    """Changes with the weights, the template, the constraint or the embedding model."""
    from course_tools.local_model.samples import prompts

    weights = [WEIGHTS[name].revision, WEIGHTS[name].quantization, EMBEDDING_REVISION]
    recipe = [*weights, PARAMETERS, TEMPLATE, prompts()]
    return hashlib.sha256(json.dumps(recipe).encode()).hexdigest()[:12]


def status(host: str) -> dict[str, Any]:
    """What the running server says of itself. Empty if nothing of ours is listening."""
    try:
        with urllib.request.build_opener().open(f"http://{host}/api/version", timeout=3) as reply:
            return dict(json.load(reply))
    except (OSError, HTTPException, ValueError, TypeError):
        return {}


def sources(ollama_version: str) -> dict[str, dict[str, str]]:
    """For each model, what a recording notes about where its answers came from."""
    return {
        name: {
            "model": f"{weights.repository} ({weights.quantization})",
            "embedding_model": EMBEDDING_REPOSITORY,
            "server": f"Ollama {ollama_version}",
            "modelfile": fingerprint(name),
        }
        for name, weights in WEIGHTS.items()
    }
