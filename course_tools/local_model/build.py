"""From nothing to a running server that has the course's model."""

import hashlib
import shutil
from pathlib import Path

import httpx
import ollama
from filelock import FileLock

from course_tools import local_model
from course_tools.local_model import Weights, server
from helpers.config import models
from helpers.config.errors import CourseError
from helpers.config.settings import Settings

WEIGHT_FILES = ["model*.safetensors", "config.json", "tokenizer.json"]
EMBEDDING_FILES = ["model.safetensors", "*config.json", "*token*.json", "modules.json"]
INSTALL = "Run `pip install gguf huggingface-hub py-rattler`, and this again."


def ensure_running(settings: Settings, name: str = models.NAME) -> None:
    """Do whichever steps are still to do."""
    cache = server.cache_folder(settings)
    with FileLock(cache / "build.lock"):  # A second run would delete the first's download.
        try:
            _build(server.start(settings.local_host, cache), cache / "weights" / name, name)
        except ImportError:
            raise CourseError(INSTALL) from None
        except (ollama.ResponseError, httpx.TransportError) as error:
            raise CourseError(
                f"Ollama could not import the model: {error}\n"
                f"Check the disk space in {cache}, and run this command again."
            ) from None
    print(f"{name} is running on {settings.local_host}.")


def _build(address: str, downloads: Path, name: str) -> None:
    client = ollama.Client(address, trust_env=False)
    present = [model.model for model in client.list().models]
    # The weights are a model of their own, so that a changed template costs a second.
    source = local_model.WEIGHTS[name]
    weights = f"weights:{source.revision[:12]}-{source.quantization}"
    if weights not in present:
        converted = _converted(source, downloads / f"{source.revision}.gguf")
        print("Importing the weights into Ollama.", flush=True)
        client.create(weights, files={converted.name: _upload(client, address, converted)})
    template, parameters = local_model.TEMPLATE, local_model.PARAMETERS
    client.create(name, from_=weights, template=template, parameters=parameters)
    if f"{models.EMBEDDING_NAME}:latest" not in present:
        embedder = local_model.EMBEDDING_REPOSITORY, local_model.EMBEDDING_REVISION
        folder = _download(downloads, *embedder, EMBEDDING_FILES, "90 MB")
        paths = [path for pattern in EMBEDDING_FILES for path in folder.rglob(pattern)]
        files = {p.relative_to(folder).as_posix(): _upload(client, address, p) for p in paths}
        client.create(models.EMBEDDING_NAME, files=files)
    shutil.rmtree(downloads, ignore_errors=True)


def _converted(source: Weights, path: Path) -> Path:
    if not path.exists():
        from course_tools.local_model.convert import convert

        repository, revision, quantization, size = source
        folder = _download(path.parent, repository, revision, WEIGHT_FILES, size)
        print("Converting the weights (a minute or two).", flush=True)
        convert(folder, path, quantization)
        shutil.rmtree(folder)
    return path


def _upload(client: ollama.Client, address: str, path: Path) -> str:
    with path.open("rb") as file:
        digest = f"sha256:{hashlib.file_digest(file, 'sha256').hexdigest()}"
    # Ollama hangs up on the upload of a file that it already has.
    if httpx.head(f"http://{address}/api/blobs/{digest}", trust_env=False).is_error:
        client.create_blob(path)
    return digest


def _download(downloads: Path, repository: str, revision: str, files: list[str], size: str) -> Path:
    """The hub's client carries on from wherever an earlier download stopped."""
    from huggingface_hub import snapshot_download

    folder = downloads / repository
    print(f"Downloading {repository} ({size}).", flush=True)
    try:
        snapshot_download(repository, revision=revision, local_dir=folder, allow_patterns=files)
    except Exception as error:  # The hub's client raises its transport's errors as well as its own.
        raise CourseError(
            f"The download from huggingface.co failed: {error}\n"
            "Check your connection and disk space, and run this command again."
        ) from None
    return folder
