"""The course's own model: which one it is and where it listens."""

import hashlib
import json
import re
import urllib.request
from http.client import HTTPException

from helpers import settings
from helpers.errors import CourseError

# The one place that names the model. After a change, see docs/recordings.md.
REPOSITORY = "ibm-granite/granite-3.3-2b-instruct"
REVISION = "707f574c62054322f6b5b04b6d075f0a8f05e0f0"
QUANTIZATION = "q8_0"
NAME = REPOSITORY.split("/")[1].lower()
EMBEDDING_REPOSITORY = "sentence-transformers/all-MiniLM-L6-v2"
EMBEDDING_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
EMBEDDING_NAME = EMBEDDING_REPOSITORY.split("/")[1].lower()
CONTEXT_TOKENS, REPLY_TOKENS = 8192, 1024
# Ollama's usual penalty on repeats would make the model misspell what it has to copy.
PARAMETERS = {"num_ctx": CONTEXT_TOKENS, "num_predict": REPLY_TOKENS, "repeat_penalty": 1}
TEMPLATE = (
    "{{ range .Messages }}<|start_of_role|>{{ .Role }}<|end_of_role|>{{ .Content }}"
    "<|end_of_text|>\n{{ end }}<|start_of_role|>assistant<|end_of_role|>"
)


def host() -> str:
    """Not Ollama's usual port, so that the course's server never disturbs the user's own."""
    value = settings.get("COURSE_LOCAL_HOST") or "127.0.0.1:11534"
    if not re.fullmatch(r"[\w.-]+:\d{1,5}", value):
        raise CourseError("COURSE_LOCAL_HOST is not a host and port such as 127.0.0.1:11534.")
    return value


def fingerprint() -> str:
    """Changes with the weights, the template, the constraint or the embedding model."""
    from helpers.local_model.samples import prompts

    recipe = [REVISION, QUANTIZATION, EMBEDDING_REVISION, PARAMETERS, TEMPLATE, prompts()]
    return hashlib.sha256(json.dumps(recipe).encode()).hexdigest()[:12]


def status() -> dict[str, str]:
    """What the running server says of itself. Empty if nothing of ours is listening."""
    try:
        with urllib.request.build_opener().open(f"http://{host()}/api/version", timeout=3) as reply:
            return dict(json.load(reply))
    except (OSError, HTTPException, ValueError, TypeError):
        return {}


def describe() -> dict[str, str]:
    """What a recording notes about the source of its answers."""
    running = status()
    if running.get("fingerprint") != fingerprint():
        raise CourseError("The local model that is running is out of date. Run `make model`.")
    return {
        "model": f"{REPOSITORY} ({QUANTIZATION})",
        "embedding_model": EMBEDDING_REPOSITORY,
        "server": f"Ollama {running['version']}",
        "modelfile": running["fingerprint"],
    }
