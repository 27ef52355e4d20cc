"""Each file's passages and vectors, kept on disk so that a restart reads and embeds nothing."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Collection
from contextlib import closing
from dataclasses import astuple
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from helpers.documents import kinds as reader
from service.documents import meaning, reading
from service.documents.reading import Passage, Reading
from service.redaction import log
from service.sqlite import create_private

SETUP = """PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS files (
        folder, name, digest, passages, problem, vectors, PRIMARY KEY (folder, name))"""
FIND = "SELECT passages, problem, vectors FROM files WHERE (folder, name, digest) = (?, ?, ?)"
KEEP = "REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?)"
PRUNE = "DELETE FROM files WHERE folder = ? AND name NOT IN (SELECT value FROM json_each(?))"
NO_VECTORS = np.zeros((0, meaning.SIZE), np.float32)


class Kept:
    """Workers share it. It can always be made again, so a failure of it loses only time."""

    def __init__(self, database: Path, folder: Path, by_meaning: bool) -> None:
        self.database, self.by_meaning = database, by_meaning
        self.folder = os.fsencode(folder.resolve())

    def read(self, name: str, path: Path) -> tuple[Reading, np.ndarray]:
        if refusal := reading.refusal(path):
            return Reading(problem=refusal), NO_VECTORS
        digest = self._digest(path)
        if row := self._run(FIND, name, digest):
            passages = [Passage(*each) for each in json.loads(row[0])]
            return Reading(passages, row[1]), _matrix(row[2])
        read, vectors = reading.read(name, path), bytearray()
        for passage in read.passages if self.by_meaning else []:
            vectors += meaning.embed(f"{passage.title}\n{passage.text}").tobytes()
        if read.passages and digest == self._digest(path):  # It may have changed meanwhile.
            as_json = json.dumps([astuple(each) for each in read.passages])
            self._run(KEEP, name, digest, as_json, read.problem, vectors)
        return read, _matrix(vectors)

    def keep_only(self, names: Collection[str]) -> None:
        self._run(PRUNE, json.dumps([*names]))

    def _digest(self, path: Path) -> str:
        with path.open("rb") as file:
            return f"{_code()} {self.by_meaning} {hashlib.file_digest(file, 'sha256').hexdigest()}"

    def _run(self, statement: str, *values: Any) -> Any:
        try:
            if not self.database.exists():
                create_private(self.database)
            with closing(sqlite3.connect(self.database, timeout=30)) as database, database:
                database.executescript(SETUP)
                return database.execute(statement, [self.folder, *values]).fetchone()
        except (OSError, sqlite3.Error) as error:
            log.warning("%s cannot be used, so files are read again: %s", self.database, error)


def _matrix(vectors: bytes | bytearray) -> np.ndarray:
    return np.frombuffer(vectors, np.float32).reshape(-1, meaning.SIZE)


@cache
def _code() -> str:
    """A new release of the reader or the model may make something else of the same file."""
    paths = sorted(Path(reader.__file__).parent.glob("*.py"))
    paths += [Path(reading.__file__), Path(meaning.__file__)]
    return hashlib.sha256(b"".join(each.read_bytes() for each in paths)).hexdigest()[:12]
