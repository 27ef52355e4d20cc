"""The course's settings: from the process environment, then .env, then Colab's secrets."""

import getpass
import io
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dotenv import dotenv_values
from dotenv.parser import parse_stream

from helpers.config import colab, environment, network
from helpers.config.errors import CHOOSE, CourseError
from helpers.config.files import OWN_COPY, work_folder
from helpers.config.frontend import person_is_there

PROVIDERS = (
    "recorded",
    "local",
    "ollama",
    "openai",
    "huggingface",
    "compatible",
    "anthropic",
    "gemini",
)
NAMES = (
    "COURSE_PROVIDER",
    "COURSE_MODEL",
    "COURSE_BASE_URL",
    "COURSE_ON_MISS",
    "COURSE_SEARCH",
    "COURSE_VISION_MODEL",
    "COURSE_EMBEDDING_MODEL",
    "COURSE_CONTEXT_TOKENS",
    "COURSE_LOCAL_HOST",
    "COURSE_CACHE",
)

KEY_NAMES = {
    "openai": "OPENAI_API_KEY",
    "huggingface": "HF_TOKEN",
    "compatible": "COMPATIBLE_API_KEY",
    "anthropic": "ANTHROPIC_API_KEY",
    "gemini": "GEMINI_API_KEY",
}
CHOICE_CHANGED = (
    "The settings have changed since this client was made, so nothing was sent. In a notebook, "
    "choose Kernel → Restart Kernel and Run All Cells. Start any other program again."
)

_typed_keys: dict[str, str] = {}


@dataclass(frozen=True)
class Settings:
    """What the user has set, as it stood when it was read."""

    values: Mapping[str, str] = field(repr=False)
    file: Path | None = None
    in_file: Mapping[str, str] = field(default_factory=dict, repr=False)

    def require_unchanged(self) -> None:
        """Raise CourseError if .env now chooses another provider, model, address, key or search."""
        now = _read_env_file(self.file) if self.file else {}
        names = ["COURSE_PROVIDER", "COURSE_MODEL", "COURSE_BASE_URL", "COURSE_SEARCH"]
        names += ["OLLAMA_HOST", KEY_NAMES.get(self.provider, "")]
        if any(now.get(name) != self.in_file.get(name) for name in names):
            raise CourseError(CHOICE_CHANGED, code="settings_changed")

    def get(self, name: str) -> str:
        """A setting without its outer spaces; empty if it is not set."""
        return self.values.get(name, "").strip()

    def choice(self, name: str, choices: Sequence[str]) -> str:
        """A setting that takes one of a few values, the first being its default."""
        value = self.get(name).lower() or choices[0]
        if value not in choices:
            # A long value may be a key pasted on the wrong line.
            found = repr(value) if len(value) <= 24 else "an unknown value"
            raise CourseError(f"{name} is set to {found}. Choose one of: {', '.join(choices)}.")
        return value

    def key(self, name: str, default: str = "") -> str:
        """A secret. If it is missing and has no default, ask for it, if someone is there."""
        value = self.get(name) or _typed_keys.get(name) or colab.secret(name) or default
        if not value and person_is_there():
            value = getpass.getpass(f"{name}: ").strip()
            _typed_keys[name] = value if _fits_in_a_header(value) else ""
        if not value:
            raise CourseError(
                f"{name} is not set. To type it, or to go back to the recordings, run "
                f"{CHOOSE} in a new cell. Or add it to .env in the course folder, "
                "or on Colab to the notebook's secrets."
            )
        if not _fits_in_a_header(value):
            # The HTTP client would refuse it too, but with the key in its message.
            raise CourseError(
                f"{name} holds a space or a curly quote, or the like. Paste it again."
            )
        if value != self.values.get(name):
            environment.export({name: value})  # So that a child process need not ask again.
        return value

    @property
    def provider(self) -> str:
        return self.choice("COURSE_PROVIDER", PROVIDERS)

    @property
    def search(self) -> str:
        return self.choice("COURSE_SEARCH", ("local", "tavily"))

    @property
    def on_miss(self) -> str:
        return self.choice("COURSE_ON_MISS", ("ask", "fail", "record"))

    @property
    def local_host(self) -> str:
        """Not Ollama's usual port, so that the course's server never disturbs the user's own."""
        value = self.get("COURSE_LOCAL_HOST") or "127.0.0.1:11534"
        if not re.fullmatch(r"[\w.-]+:\d{1,5}", value) or int(value.split(":")[1]) > 65535:
            raise CourseError("COURSE_LOCAL_HOST is not a host and port such as 127.0.0.1:11534.")
        return value


def load(folder: Path | None = None) -> Settings:
    """Read the settings, and export those that the environment lacks, for the libraries."""
    environment.restore()
    chosen = read(folder)
    chosen.choice("COURSE_PROVIDER", PROVIDERS)
    environment.export({k: v for k, v in chosen.values.items() if os.environ.get(k) != v})
    network.prepare()
    return chosen


def read(folder: Path | None = None) -> Settings:
    """Read the settings, with the .env in `folder`, and change nothing."""
    values, file = environment.without_exports(), env_file(folder).absolute()
    in_file = _read_env_file(file)
    values |= {name: value for name, value in in_file.items() if not values.get(name, "").strip()}
    for name in NAMES:
        if not Settings(values).get(name) and (value := colab.secret(name)):
            values[name] = value
        if Settings(values).get("COURSE_PROVIDER").lower() in ("", "recorded"):
            break  # Each secret is a round trip to the browser, and the recordings need none.
    return Settings(values, file, in_file)


def env_file(folder: Path | None = None) -> Path:
    if named := os.environ.get("COURSE_ENV_FILE", "").strip():
        return Path(named)
    usual, inner = (folder or work_folder()) / ".env", work_folder() / OWN_COPY / ".env"
    if folder or not inner.exists():
        return usual
    if usual.exists():  # Else a change to one of them would have no effect.
        raise CourseError(f"There are two files of settings, {usual} and {inner}. Keep one.")
    return inner


def _fits_in_a_header(value: str) -> bool:
    return all("!" <= character <= "~" for character in value)


def _read_env_file(path: Path) -> dict[str, str]:
    """Return the settings in the file that have a value."""
    if not path.exists() or path.is_dir():
        if path.with_name(f"{path.name}.txt").exists():
            raise CourseError(f"Your editor saved {path.name} as {path.name}.txt. Rename it.")
        return {}
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise CourseError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    for line in parse_stream(io.StringIO(text)):
        # The messages give a line's number and never its text, which may be a key.
        source = line.original.string
        number = line.original.line + source[: -len(source.lstrip())].count("\n")
        if line.error or (line.key and line.value is None) or "\0" in source:
            raise CourseError(f"Line {number} of {path} is not of the form NAME=value.")
        if line.key and line.key.upper().startswith("COURSE_") and line.key not in NAMES:
            raise CourseError(
                f"Line {number} of {path} sets {line.key}, which is not a setting. "
                f"The settings are: {', '.join(NAMES)}."
            )
    values = dotenv_values(stream=io.StringIO(text))
    return {name: value.strip() for name, value in values.items() if value and value.strip()}
