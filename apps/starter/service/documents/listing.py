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
# As only-for.txt may be typed, saved or copied. A limit that went unnoticed would be a leak.
LIMIT = re.compile(r"[._]?only[-_ ]?for([-_ ()\d]|copy)*(\..*)?", re.IGNORECASE)
Limits = frozenset[frozenset[str]]  # A reader must be in one group of each.


@dataclass(frozen=True)
class File:
    path: Path
    ways: list[Limits]  # Links may give several, and any one will do.

    def is_open_to(self, groups: Collection[str]) -> bool:
        theirs = {group.casefold() for group in groups}
        return any(all(limit & theirs for limit in limits) for limits in self.ways)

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
    claims: list[tuple[Path, Limits]] = []  # What limited folders link to, outside this one.
    seen, waiting = set(), deque([("", folder, Limits())])
    while waiting:
        prefix, here, limits = waiting.popleft()
        if (real := _real(here)) in seen:
            continue
        seen.add(real)
        limits |= limits_of(real)
        try:
            entries = sorted(os.scandir(here), key=lambda entry: entry.name)
        except FileNotFoundError:  # It was removed just now.
            continue
        except OSError:
            files[prefix.rstrip("/")] = File(here, [limits])  # To be named as unreadable.
            continue
        for entry in entries:
            if LITTER.fullmatch(entry.name) or LIMIT.fullmatch(entry.name):
                continue
            name, path = prefix + _readable(entry.name), Path(entry.path)
            if entry.is_symlink() and limits and not _real(path).is_relative_to(_real(folder)):
                claims.append((_real(path), limits))
            if os.path.isdir(path):  # Links wait, so that a folder keeps its own name.
                add = waiting.append if entry.is_symlink() else waiting.appendleft
                add((f"{name}/", path, limits))
            elif entry.is_symlink():
                files[name] = File(path, [limits | limits_of(_real(path).parent)])
            else:
                files[name] = File(path, [limits])
    for name, file in files.items() if claims else []:
        real = _real(file.path)
        if ways := [way | limits_of(real.parent) for to, way in claims if real.is_relative_to(to)]:
            files[name] = File(file.path, ways)
    return dict(sorted(files.items()))


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Unlike `resolve`, it never raises for a circle.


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
    names = re.split("[\r\n]" if "=" in text else "[\r\n,;]", text)  # LDAP's names hold commas.
    return frozenset(name.strip().casefold() for name in names if name.strip())


def _readable(name: str) -> str:
    """macOS writes Korean names letter by letter, and an old zip's names may not be UTF-8."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="backslashreplace"))
