"""A lesson's recording on disk. docs/recordings.md describes the format."""

import hashlib
import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

from helpers.errors import CourseError
from helpers.files import write_atomically

Json = dict[str, Any]
FORMAT = 1
LINE_WIDTH = 120


def shaping_part(request: Json) -> Json:
    """A request without the fields that only say how the reply is to be delivered."""
    return {key: value for key, value in request.items() if key not in ("stream", "stream_options")}


def canonical(value: Any) -> str:
    """One spelling for all the ways of writing the same JSON."""

    def normal(value: Any, keep_order: bool) -> Any:
        if isinstance(value, dict):
            # A model writes a schema's properties in the order given, so that order is kept.
            keys = value if keep_order else sorted(value)
            return {key: normal(value[key], key == "properties") for key in keys}
        if isinstance(value, list):
            return [normal(item, False) for item in value]
        return int(value) if isinstance(value, float) and value.is_integer() else value

    return json.dumps(normal(value, False))


def key_of(request: Json) -> str:
    return hashlib.sha256(canonical(shaping_part(request)).encode()).hexdigest()


class Recording:
    """The entries of one file by key, and what made them."""

    def __init__(self, path: Path, source: Json, entries: list[Json]) -> None:
        self.path = path
        self.source = source
        self.entries = {key_of(entry["request"]): entry for entry in entries}

    @classmethod
    def open(cls, path: Path, *, create: bool = False) -> "Recording":
        if create and not path.exists():
            return cls(path, {}, [])
        fix = f"Restore it with `git restore data/recordings/{path.name}`"
        again = f"`course record {path.stem}`"
        try:
            document = json.loads(path.read_bytes())
        except FileNotFoundError:
            missing = f"The recording {path} is missing. {fix}, or make it with {again}."
            raise CourseError(missing) from None
        except (ValueError, RecursionError):
            document = None
        match document:
            case {"format": int(version)} if version > FORMAT:
                raise CourseError(f"The recording {path} is of a newer format. Update the course.")
            case {"format": 1, "source": dict(source), "entries": list(entries)} if all(
                map(_is_whole, entries)
            ):
                return cls(path, source, entries)
        raise CourseError(f"The recording {path} is damaged. {fix}, or delete it and run {again}.")

    @property
    def model(self) -> str | None:
        """The name that its chats were sent to, which a request must use to match one."""
        requests = (entry["request"] for entry in self.entries.values() if "stream" in entry)
        return next((request.get("model") for request in requests), None)

    def require_source(self, source: Json) -> None:
        if self.entries and source["modelfile"] != self.source.get("modelfile"):
            raise CourseError(
                f"{self.path.name} was recorded from another model, or another release of it. "
                "Delete it and record the lesson again, so that all its answers have one source."
            )

    def add(self, entry: Json, source: Json) -> None:
        self.source = source
        # A new dict, since other threads may be reading the old one.
        self.entries = {**self.entries, key_of(entry["request"]): entry}
        self.save()

    def keep_only(self, keys: Collection[str]) -> None:
        self.entries = {key: entry for key, entry in self.entries.items() if key in keys}
        self.save()

    def save(self) -> None:
        document = {"format": FORMAT, "source": self.source, "entries": [*self.entries.values()]}
        self.path.parent.mkdir(exist_ok=True)
        write_atomically(self.path, _readable(document) + "\n")


def _is_whole(entry: Any) -> bool:
    match entry:
        case {
            "request": {"messages": [{}, *_]},
            "reply": {"id": _, "choices": [{"message": {}}]},
            "stream": [{"delta": {}}, *_] as stream,
        }:
            return bool(isinstance(stream[-1], dict) and stream[-1].get("finish_reason"))
        case {"request": {"input": _}, "reply": {"data": [{"embedding": _}, *_]}}:
            return True
    return False


def _readable(value: Any, indent: str = "") -> str:
    """Indented JSON in which whatever is short, such as one piece of a stream, takes one line."""
    line = json.dumps(value, ensure_ascii=False)
    if len(line) <= LINE_WIDTH or not isinstance(value, dict | list):
        return line
    inner = indent + "  "
    if isinstance(value, dict):
        items = [f"{json.dumps(key)}: {_readable(item, inner)}" for key, item in value.items()]
    else:
        items = [_readable(item, inner) for item in value]
    return f"{line[0]}\n{inner}" + f",\n{inner}".join(items) + f"\n{indent}{line[-1]}"
