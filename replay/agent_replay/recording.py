"""A tape on disk: JSON that a person can read and git can compare."""

import hashlib
import json
import os
import re
import tempfile
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from .entries import is_whole
from .errors import ReplayError
from .matching import key_of
from .server import Json

FORMAT = 3
LINE_WIDTH = 120


class Recording:
    """One file's entries in order, notes on their `source`, and the `secrets` that they need."""

    def __init__(
        self, path: Path, source: Json, entries: list[Json], secrets: Iterable[str] = ()
    ) -> None:
        self.path, self.source, self.entries, self.secrets = path, source, entries, set(secrets)
        self._first_added = self._saved = len(entries)
        # The file's entries as we last wrote them, so that a save need not format them again.
        self._written: list[bytes] = []
        self._version: tuple[int, int] | None = None

    @classmethod
    def open(cls, path: Path) -> "Recording":
        """A file that does not exist yet is an empty recording."""
        if not path.exists():
            return cls(path, {}, [])
        text = path.read_bytes()
        match _document(text):
            case {"format": int(version)} if version > FORMAT:
                raise ReplayError(f"The recording {path} is of a newer format.", "newer_format")
            case {"format": 1 | 2 | 3, "source": dict(source), "entries": list(entries)} as whole:
                secrets = whole.get("secrets", [])
                if all(map(is_whole, entries)) and isinstance(secrets, list):
                    return cls(path, source, entries, map(str, secrets))
        if re.search(rb"^<{7}( |\r?$)", text, re.MULTILINE):
            raise ReplayError(
                f"The recording {path} holds git's conflict markers. Keep one side whole, with "
                "`git checkout --ours` or `--theirs` on that file, and record what is missing.",
                "merge_conflict",
            )
        raise ReplayError(f"The recording {path} is damaged.", "damaged_recording")

    def keys(self) -> list[str]:
        """For each entry, a digest of what it asks."""
        return [*map(key_of, self.entries)]

    def save(self, clean: Callable[[Json], Json] | None = None) -> None:
        """Add the new `entries` to the file, which another server may have added to meanwhile.

        The entries that this object has added, now or earlier, first pass through `clean`.
        """
        with self._lock():
            if not (new := self.entries[self._saved :]):
                return
            if self._version is None or self._version != self._version_on_disk():
                on_disk = Recording.open(self.path)
                self.secrets |= on_disk.secrets
                self._written = [*map(_formatted, on_disk.entries)]
            if clean:
                ours = self.entries[self._first_added : self._saved]
                cleaned = {_formatted(entry): _formatted(clean(entry)) for entry in ours}
                self._written = [cleaned.get(text, text) for text in self._written]
                new = [*map(clean, new)]
            self._write([*self._written, *map(_formatted, new)])
            self._saved += len(new)

    def replace(self, entries: list[Json]) -> None:
        """Make these the file's only entries. If nothing changes, the file is not touched."""
        with self._lock():
            old = Recording.open(self.path)
            same = (old.entries, old.source, old.secrets) == (entries, self.source, self.secrets)
            if not (same and self.path.exists()):
                self._write([*map(_formatted, entries)])
            self.entries, self._saved = entries, len(entries)

    def _write(self, entries: list[bytes]) -> None:
        head = {"format": FORMAT, "source": self.source, "secrets": sorted(self.secrets)}
        fields = "".join(f'  "{name}": {_readable(value, "  ")},\n' for name, value in head.items())
        self.path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.path.with_name(f".{self.path.name}.draft")
        draft.write_bytes(
            b'{\n%s  "entries": [\n%s\n  ]\n}\n' % (_encode(fields), b",\n".join(entries))
        )
        draft.replace(self.path)
        self._written, self._version = entries, self._version_on_disk()

    def _version_on_disk(self) -> tuple[int, int] | None:
        status = self.path.stat() if self.path.exists() else None
        return (status.st_mtime_ns, status.st_size) if status else None

    def _lock(self) -> AbstractContextManager[Any]:
        from filelock import FileLock

        name = hashlib.sha256(os.fsencode(self.path.resolve())).hexdigest()[:16]
        return FileLock(Path(tempfile.gettempdir(), f"replay-{name}.lock"), poll_interval=0.002)


def _document(text: bytes) -> Any:
    if text.endswith(b"\t"):
        # Format 1 made room for an entry with tabs. This one was not finished, so leave it out.
        text = b"".join(text.rpartition(b"\n    }")[:2]) + b"]}"
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _formatted(entry: Json) -> bytes:
    return _encode("    " + _readable(entry, "    "))


def _encode(text: str) -> bytes:
    return text.encode(errors="backslashreplace")  # Half an emoji stays a JSON escape.


def _readable(value: Any, indent: str) -> str:
    """Indented JSON in which whatever is short, such as one piece of a stream, takes one line."""
    line = json.dumps(value, ensure_ascii=False)
    is_numbers = isinstance(value, list) and all(isinstance(n, int | float) for n in value)
    if len(line) <= LINE_WIDTH or is_numbers or not isinstance(value, dict | list):
        return line
    inner = indent + "  "
    if isinstance(value, dict):
        items = [f"{json.dumps(key)}: {_readable(item, inner)}" for key, item in value.items()]
    else:
        items = [_readable(item, inner) for item in value]
    return f"{line[0]}\n{inner}" + f",\n{inner}".join(items) + f"\n{indent}{line[-1]}"
