"""Bringing a folder up to date with a release, without losing what its owner has changed.

The folder's `.course.json` holds a digest of each file as it was handed over. A file that still
has that digest is ours to replace, and any other is the owner's.
"""

import hashlib
import json
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from helpers.config import files

# The digests of the last release that wrote no .course.json, for each kind of folder.
UNMARKED = Path(__file__).with_name("unmarked.json")


class Update:
    """What bringing `folder` up to the `published` files would do. Nothing is done yet."""

    def __init__(
        self, folder: Path, published: dict[str, bytes], kind: str, untouched: tuple[str, ...] = ()
    ) -> None:
        self.folder, self.published = folder, published
        self.notes = files.read_notes(folder) or {"files": json.loads(UNMARKED.read_bytes())[kind]}
        self.added: list[str] = []
        self.replaced: list[str] = []
        self.removed: list[str] = []
        self.mended: list[str] = []
        self.yours: list[str] = []
        self._handed_over: dict[str, str] = self.notes["files"]
        self._digests = {name: digest(name, content) for name, content in published.items()}
        for name in sorted({*published, *self._handed_over}):
            if not name.startswith(untouched):
                self._sort(name)

    def _sort(self, name: str) -> None:
        path, new = self.folder / name, self.published.get(name)
        if not path.exists():
            if new is not None:
                self.added.append(name)
            return
        content = path.read_bytes()
        if content == new or (now := digest(name, content)) == self._digests.get(name):
            self._handed_over[name] = self._digests[name]
        elif now == self._handed_over.get(name):
            (self.removed if new is None else self.replaced).append(name)
        elif new is not None and _is_cut_short(name, content, new):
            self.mended.append(name)
        else:
            self.yours.append(name)

    def waits(self) -> bool:
        return bool(self.added or self.replaced or self.removed or self.mended)

    def has_newer(self, name: str) -> bool:
        """Has the release changed this file since it was handed over?"""
        return self._digests.get(name) != self._handed_over.get(name)

    def apply(self) -> None:
        """Each file is replaced whole, so after an interruption a new Update finishes the job."""
        for name in self.mended:
            self.set_aside(name)
        for name in (*self.added, *self.replaced, *self.mended):
            self.write(name)
        for name in self.removed:
            (self.folder / name).unlink()
            del self._handed_over[name]
        self.save()

    def report(self) -> None:
        lists = {
            "Added": self.added,
            "Replaced, since you had not changed them": self.replaced,
            "Removed, since they have left the course": self.removed,
            "Mended, since they were cut short or damaged": self.mended,
            "Kept, since you have changed them": [
                f"{name}  (the course has changed it too)" if self.has_newer(name) else name
                for name in self.yours
            ],
        }
        for title, names in lists.items():
            if names:
                print(f"{title}:", *names, sep="\n  ")
        print(f"{self.folder} is up to date.")

    def write(self, name: str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        files.write_atomically(self.folder / name, self.published[name])
        self._handed_over[name] = self._digests[name]

    def set_aside(self, name: str) -> None:
        path = self.folder / name
        spare = path.rename(next(each for each in _spare_names(path) if not each.exists()))
        print(f"Your {name} is now {spare.name}.")

    def save(self) -> None:
        here = {n: value for n, value in self._handed_over.items() if (self.folder / n).exists()}
        notes = json.dumps(self.notes | {"files": here}, indent=1, sort_keys=True)
        files.write_atomically(self.folder / files.NOTES, notes + "\n")


def digest(name: str, content: bytes) -> str:
    """The same after Jupyter or Windows has saved the file, if nobody has changed what it says."""
    if name.endswith(".ipynb") and (cells := _cells(content)):
        content = json.dumps(cells).encode()
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def _cells(notebook: bytes) -> list[Any]:
    """Each cell's source and the text of its outputs. Empty if this is no notebook."""

    def text(output: dict[str, Any]) -> str:
        return "".join(output.get("text") or output.get("data", {}).get("text/plain", ""))

    try:
        return [
            ["".join(cell["source"]), "".join(map(text, cell.get("outputs", [])))]
            for cell in json.loads(notebook)["cells"]
        ]
    except (ValueError, LookupError, TypeError, AttributeError):
        return []


def _is_cut_short(name: str, content: bytes, original: bytes) -> bool:
    if name.endswith((".ipynb", ".json")):  # It may be the start of an earlier release's file.
        try:
            json.loads(content)
        except ValueError:
            return True
    return original.startswith(content)


def _spare_names(path: Path) -> Iterator[Path]:
    """A notebook keeps its ending, to be opened. Others lose it, so that no lesson loads them."""
    for number in count(1):
        if path.suffix == ".ipynb":
            yield path.with_stem(f"{path.stem}-old{number}")
        else:
            yield path.with_name(f"{path.name}-old{number}")
