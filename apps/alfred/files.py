"""Telling one file from another, and one run from another."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout


def fingerprint(file: Path) -> str:
    try:
        with file.open("rb") as contents:
            return hashlib.file_digest(contents, "sha256").hexdigest()
    except OSError:
        return str(file)  # The reader will say what is wrong with it.


@contextmanager
def only_run(output: Path) -> Iterator[None]:
    """Wait until no other run is writing this file."""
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
