"""A recording on disk: JSON that a person can read and git can compare."""

import hashlib
import json
import os
import tempfile
from collections.abc import Collection
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from .errors import ReplayError

Json = dict[str, Any]
FORMAT = 1
LINE_WIDTH = 120
ENTRY_END, FILE_END = b"\n    }", b"\n  ]\n}\n"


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
    def open(cls, path: Path) -> "Recording":
        """A file that does not exist yet is an empty recording."""
        if not path.exists():
            return cls(path, {}, [])
        text = path.read_bytes()
        if text.endswith(b"\t"):  # `_append` was interrupted, so leave out what it had begun.
            text = b"".join(text.rpartition(ENTRY_END)[:2]) + FILE_END
        try:
            document = json.loads(text)
        except (ValueError, RecursionError):
            document = None
        match document:
            case {"format": int(version)} if version > FORMAT:
                raise ReplayError(f"The recording {path} is of a newer format.", "newer_format")
            case {"format": 1, "source": dict(source), "entries": list(entries)} if all(
                map(is_whole, entries)
            ):
                return cls(path, source, entries)
        raise ReplayError(f"The recording {path} is damaged.", "damaged_recording")

    def requests(self) -> list[Json]:
        return [entry["request"] for entry in [*self.entries.values()]]  # A thread may add one.

    def add(self, entry: Json, source: Json) -> None:
        key = key_of(entry["request"])
        with self._lock():
            if source != self.source or not self._append(entry):
                on_disk = Recording.open(self.path).entries  # Another server may share the file.
                self.source, self.entries = source, {**on_disk, **self.entries}
                self._save([*{**self.entries, key: entry}.values()])
            self.entries[key] = entry

    def keep_only(self, keys: Collection[str]) -> None:
        with self._lock():
            self.entries = {key: entry for key, entry in self.entries.items() if key in keys}
            self._save([*self.entries.values()])

    def _lock(self) -> AbstractContextManager[Any]:
        from filelock import FileLock

        name = hashlib.sha256(os.fsencode(self.path.resolve())).hexdigest()[:16]
        return FileLock(Path(tempfile.gettempdir(), f"replay-{name}.lock"), poll_interval=0.002)

    def _append(self, entry: Json) -> bool:
        """Write only the new entry, since rewriting the file for each would take quadratic time."""
        ending = ENTRY_END + FILE_END
        if not self.path.exists() or (size := self.path.stat().st_size) < len(ending):
            return False
        addition = b",\n    " + _encode(_readable(entry, "    ")) + FILE_END
        with self.path.open("r+b") as file:
            file.seek(size - len(ending))
            if file.read() != ending:
                return False
            # Room is made first, so that a full disk fails while the file is still whole.
            file.write(b"\t" * (len(addition) - len(FILE_END)))
            file.flush()
            file.seek(size - len(FILE_END))
            file.write(addition)
        return True

    def _save(self, entries: list[Json]) -> None:
        document = {"format": FORMAT, "source": self.source, "entries": entries}
        self.path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.path.with_name(f".{self.path.name}.draft")
        draft.write_bytes(_encode(_readable(document) + "\n"))
        draft.replace(self.path)


def is_whole(entry: Any) -> bool:
    match entry:
        case {
            "request": {"messages": [{}, *_]},
            "reply": {"choices": [{"message": {}}, *_]},
            "stream": [_, *_] as stream,
        }:
            return any(isinstance(piece, dict) and piece.get("finish_reason") for piece in stream)
        case {"request": {"input": _}, "reply": {"data": [{"embedding": _}, *_]}}:
            return True
    return False


def _encode(text: str) -> bytes:
    return text.encode(errors="backslashreplace")  # Half an emoji stays a JSON escape.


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
