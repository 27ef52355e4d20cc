"""A ranked search of a folder, by SQLite's full-text index. It needs no model and no key."""

import asyncio
import logging
import sqlite3
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from langchain.tools import BaseTool, tool

from service.documents import reading, words
from service.documents.reading import Passage

log = logging.getLogger("uvicorn.error")
MAX_PASSAGES, MAX_PROBLEMS = 4, 10
DESCRIPTION = "Search the documents. Give a few key words, in the language of the documents."
FOUND = "Answer only from these passages. If they hold no answer, say that the documents do not."
NOT_FOUND = (
    "The documents hold no answer, so you do not know. Do not say yes or no. "
    'Tell the user, in their language: "I could not find that in the documents."'
)
SCHEMA = """CREATE VIRTUAL TABLE passages USING fts5(
    title_words, text_words, file UNINDEXED, title UNINDEXED, url UNINDEXED, text UNINDEXED,
    tokenize = "porter unicode61 remove_diacritics 2 categories 'L* M* N*'")"""
SEARCH = """SELECT title, url, text, -bm25(passages, 2, 1) AS score FROM passages
    WHERE passages MATCH ? ORDER BY round(score, 9) DESC, file, rowid LIMIT ?"""


@dataclass(frozen=True)
class Found:
    passages: list[Passage]  # The best first.
    unreadable: list[str]  # Each file that was not searched in full, with the reason.


@dataclass(frozen=True)
class Indexed:
    version: tuple[int, ...]
    rows: range
    problem: str


class Documents:
    """Every search first reads any file that was added or changed since the last one."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._files: dict[str, Indexed] = {}
        self._next_row = 1
        self._lock = threading.Lock()
        self._index = sqlite3.connect(":memory:", check_same_thread=False)
        self._index.execute(SCHEMA)
        self._refresh()

    def close(self) -> None:
        with self._lock:
            self._index.close()

    def tool(self, description: str = DESCRIPTION) -> BaseTool:
        """The search as a tool. The model reads the passages, and the page gets their sources."""

        @tool(description=description, response_format="content_and_artifact")
        def search_documents(query: str) -> tuple[str, dict[str, Any]]:
            found = self.search(query)
            parts = [f"[{passage.title}]\n{passage.text}" for passage in found.passages]
            parts.append(FOUND if found.passages else NOT_FOUND)
            unreadable = found.unreadable[:MAX_PROBLEMS]
            if more := len(found.unreadable[MAX_PROBLEMS:]):
                unreadable.append(f"and {more} more, which the service's log names")
            if unreadable:
                parts.append("These could not be searched in full:\n" + "\n".join(unreadable))
            sources = [asdict(passage) for passage in found.passages]
            return "\n\n".join(parts), {"sources": sources, "unreadable": unreadable}

        return search_documents

    def search(self, query: str) -> Found:
        match = words.any_word_of(query)
        with self._lock:
            self._refresh()
            rows = self._index.execute(SEARCH, [match, MAX_PASSAGES]).fetchall() if match else []
            problems = [f"{name}: {f.problem}" for name, f in self._files.items() if f.problem]
        # A passage far below the best shares only some common word with the query.
        good = [Passage(*row) for *row, score in rows if score >= rows[0][-1] / 3]
        # A wiki's many pictures must not hide a PDF that could not be read.
        problems.sort(key=lambda problem: (problem.endswith(reading.OTHER_TYPE), problem))
        return Found(good, problems)

    def _refresh(self) -> None:
        paths = reading.files_in(self.folder)
        versions = {name: _version(path) for name, path in paths.items()}
        with self._index:
            for name, old in list(self._files.items()):
                if versions.get(name) != old.version:
                    delete = "DELETE FROM passages WHERE rowid >= ? AND rowid < ?"
                    self._index.execute(delete, [old.rows.start, old.rows.stop])
                    del self._files[name]
        for name, path in paths.items():
            if name not in self._files:
                self._add(name, path, versions[name])

    def _add(self, name: str, path: Path, version: tuple[int, ...]) -> None:
        read = reading.read(name, path)
        if read.problem:
            log.warning("The document %s cannot be searched in full: %s.", name, read.problem)
        rows = range(self._next_row, self._next_row + len(read.passages))
        insert = """INSERT INTO passages (rowid, title_words, text_words, file, title, url, text)
            VALUES (?, ?, ?, ?, ?, ?, ?)"""
        with self._index:
            for row, passage in zip(rows, read.passages, strict=True):
                title, url, text = passage.title, passage.url, passage.text
                searchable = words.searchable(title), words.searchable(text)
                self._index.execute(insert, [row, *searchable, name, title, url, text])
        self._files[name], self._next_row = Indexed(version, rows, read.problem), rows.stop


@asynccontextmanager
async def open_documents(folder: Path) -> AsyncIterator[Documents]:
    """Read the folder now, so that no question waits for that, and free the index at the end."""
    with closing(await asyncio.to_thread(Documents, folder)) as documents:
        yield documents


def _version(path: Path) -> tuple[int, ...]:
    """Numbers that change when the file does, even if it is replaced by an older copy."""
    try:
        about = path.stat()
    except OSError:
        return ()  # Reading it will say why.
    return about.st_mtime_ns, about.st_ctime_ns, about.st_size, about.st_ino
