"""The files in a folder, and who may read each."""

import os
import re
import unicodedata
from collections import deque
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from helpers.documents import decoding

LITTER = re.compile(r"\..*|~\$.*|.*~|thumbs\.db|desktop\.ini|__pycache__|__macosx", re.IGNORECASE)
# As only-for.txt may be typed or saved. A limit that went unnoticed would be a leak.
LIMIT = re.compile(r"only[-_ ]?for(\..*)?", re.IGNORECASE)
Limits = frozenset[frozenset[str]]  # A reader must be in one group of each.


@dataclass(frozen=True)
class File:
    path: Path
    limits: Limits

    def is_open_to(self, groups: Collection[str]) -> bool:
        return all(limit.intersection(groups) for limit in self.limits)

    def version(self) -> tuple[int, ...]:
        """Numbers that change when the file does, even if it is replaced by an older copy."""
        try:
            about = self.path.stat()
        except OSError:
            return ()  # Reading it will say why.
        return about.st_mtime_ns, about.st_ctime_ns, about.st_size, about.st_ino


def files_in(folder: Path) -> dict[str, File]:
    """Each file by its name within the folder. A folder that links lead to is listed once."""

    @cache
    def limits_of(real: Path) -> Limits:
        """Those where it really is, so that no link leads round them."""
        return _limits_in(real) | (limits_of(real.parent) if real != real.parent else frozenset())

    os.listdir(folder)  # That the whole folder has gone is an error.
    files: dict[str, File] = {}
    seen, waiting = set(), deque([("", folder, Limits())])
    while waiting:
        prefix, here, limits = waiting.popleft()
        if (real := Path(os.path.realpath(here))) in seen:
            continue
        seen.add(real)
        limits |= limits_of(real)
        try:
            entries = sorted(os.scandir(here), key=lambda entry: entry.name)
        except FileNotFoundError:  # It was removed just now.
            continue
        except OSError:
            files[prefix.rstrip("/")] = File(here, limits)  # To be named as unreadable.
            continue
        for entry in entries:
            if LITTER.fullmatch(entry.name) or LIMIT.fullmatch(entry.name):
                continue
            name, path = prefix + _readable(entry.name), Path(entry.path)
            if os.path.isdir(path):  # Links wait, so that a folder keeps its own name.
                add = waiting.append if entry.is_symlink() else waiting.appendleft
                add((f"{name}/", path, limits))
            elif entry.is_symlink():
                files[name] = File(path, limits | limits_of(Path(os.path.realpath(path)).parent))
            else:
                files[name] = File(path, limits)
    return dict(sorted(files.items()))


def _limits_in(folder: Path) -> Limits:
    try:
        names = os.listdir(folder)
    except OSError:  # Such as a home folder far above, which can be passed through but not listed.
        names = [name for name in ["only-for.txt"] if os.path.lexists(folder / name)]
    return frozenset(_groups_in(folder / name) for name in names if LIMIT.fullmatch(name))


def _groups_in(path: Path) -> frozenset[str]:
    """One on each line. A list that cannot be read lets nobody in."""
    try:
        text = unicodedata.normalize("NFC", decoding.plain(path.read_bytes()) or "")
    except OSError:
        text = ""
    return frozenset(line.strip() for line in text.splitlines() if line.strip())


def _readable(name: str) -> str:
    """macOS writes Korean names letter by letter, and an old zip's names may not be UTF-8."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="backslashreplace"))
