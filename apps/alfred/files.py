"""Listing a folder's files, telling one file from another, and replacing an output safely."""

import hashlib
import os
import re
import stat
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from helpers import CourseError

# What file managers and office programs leave in a folder, and what we keep beside an output.
LITTER = re.compile(
    r"thumbs\.db|desktop\.ini|\.ds_store|(~\$|\._|\.~lock\.).*|\..*\.(lock|sha256|sqlite(-\w+)?)",
    re.IGNORECASE,
)


def files_in(folder: Path) -> dict[str, Path]:
    """Every file under a folder, of any kind, by its relative name. Links are followed.

    A broken link, and a folder that cannot be opened, are listed too, so that each is reported
    as a failure. Whatever else is left out, apart from litter, is named in a printed line.
    """
    if not folder.is_dir():
        raise CourseError(f"{folder} is not a folder.")
    found: dict[str, Path] = {}
    top = folder.resolve()
    listed = {top}
    due = [folder]
    while due:
        current = due.pop(0)
        try:
            paths = sorted(current.iterdir())
        except OSError as error:
            if current == folder:
                raise
            print(f"Cannot open the folder {_shown(current)}: {error.strerror}.")
            found[current.relative_to(folder).as_posix()] = current
            continue
        for path in sorted(paths, key=os.path.islink):  # A folder's own name before a link's.
            if LITTER.fullmatch(path.name):
                continue
            if path.name.startswith("."):
                print(f"Left out {_shown(path)}: it is hidden.")
            elif not os.path.isdir(path):
                found[path.relative_to(folder).as_posix()] = path
            elif path.resolve() in top.parents:
                print(f"Left out {_shown(path)}: it is a link to a folder above this one.")
            elif path.resolve() in listed:
                print(f"Left out {_shown(path)}: that folder is read under another name.")
            else:
                listed.add(path.resolve())
                due.append(path)
    return dict(sorted(found.items(), key=lambda item: item[1]))


def _shown(path: Path) -> str:
    """A name may hold bytes that are not text, and those cannot be printed."""
    return str(path).encode(errors="backslashreplace").decode()


def fingerprint(file: Path) -> str:
    """The SHA-256 of a file's contents, or its path if it cannot be read."""
    with suppress(OSError):
        if file.is_file():  # Opening a named pipe would wait for ever.
            with file.open("rb") as contents:
                return hashlib.file_digest(contents, "sha256").hexdigest()
    return str(file)  # The reader will say what is wrong with it.


def rewrite(path: Path, content: str | bytes, *, like: Path | None = None) -> None:
    """Replace a file whole or not at all, through a link if it is one, and keep who may read it.

    With `like`, the file gets that file's mode and group, as a copy of a private file should.
    """
    path = path.resolve()
    model = like or path
    old = model.stat() if model.exists() else None
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}")
    try:
        draft.touch(0o600 if old else 0o666, exist_ok=False)
        with draft.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        if old:
            _give_access(draft, old)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_beside(path: Path, tag: str, content: str | bytes) -> Path:
    """Write a new file, such as accounts-old1.csv, that is as private as `path`."""
    spares = (path.with_stem(f"{path.stem}-{tag}{number}") for number in count(1))
    spare = next(spare for spare in spares if not spare.exists())
    rewrite(spare, content, like=path)
    return spare


def _give_access(draft: Path, old: os.stat_result) -> None:
    mode = stat.S_IMODE(old.st_mode)
    if draft.stat().st_gid != old.st_gid:
        try:
            os.chown(draft, -1, old.st_gid)
        except PermissionError:
            mode &= ~stat.S_IRWXG  # One group's rights must not pass to another.
    draft.chmod(mode)


@contextmanager
def only_run(output: Path) -> Iterator[None]:
    """Wait until no other run is writing this file."""
    output = output.resolve()
    lock = FileLock(output.with_name(f".{output.name.lstrip('.')}.lock"))
    try:
        lock.acquire(timeout=0)
    except Timeout:
        print("Waiting for another run that has the same output.", flush=True)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
