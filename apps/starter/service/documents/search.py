"""A search of a folder that follows its changes, and shows each user only what they may read."""

import asyncio
import threading
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, closing
from dataclasses import asdict, dataclass, field
from pathlib import Path
from time import monotonic
from typing import Any

from langchain.tools import BaseTool, ToolRuntime, tool

from service.documents import listing, meaning, reading
from service.documents.index import Index
from service.documents.kept import NO_VECTORS, Kept
from service.documents.reading import Passage, Reading
from service.notices import FOUND, NOT_FOUND
from service.redaction import log
from service.seam import Context
from service.settings import Settings

MAX_PASSAGES, MAX_PROBLEMS = 4, 10
PATIENCE = 10  # Seconds after a change is noticed, for which searches wait until it is read.
DESCRIPTION = "Search the documents. Give a few key words, in the language of the documents."
IN_OWN_WORDS = "Search the documents. Give the user's question, in the language of the documents."


@dataclass(frozen=True)
class Found:
    passages: list[Passage]  # The best first.
    unreadable: list[str]  # Each file that was not searched in full, with the reason.


@dataclass
class Known:
    version: tuple[int, ...]
    problem: str = "it is still being read"
    noticed: float = field(default_factory=monotonic)
    is_read: threading.Event = field(default_factory=threading.Event)


class Documents:
    def __init__(self, folder: Path, by_meaning: bool = False) -> None:
        self.folder, self.by_meaning = folder, by_meaning
        self._kept = Kept(Settings().documents_cache, folder, by_meaning)
        self._index, self._lock = Index(), threading.Lock()
        self._known: dict[str, Known] = {}
        if by_meaning:
            meaning.model()
        files = listing.files_in(folder)
        self._kept.keep_only(files)
        self._read(self._changes(files))

    def close(self) -> None:
        with self._lock:
            self._known.clear()  # What is still being read is then dropped.
            self._index.close()

    def tool(self, description: str = "") -> BaseTool:
        """The search as a tool. The model reads the passages, and the page gets their sources."""
        description = description or (IN_OWN_WORDS if self.by_meaning else DESCRIPTION)

        @tool(description=description, response_format="content_and_artifact")
        def search_documents(
            query: str,
            runtime: ToolRuntime[Context] = None,  # type: ignore[assignment]  # Outside a graph.
        ) -> tuple[str, dict[str, Any]]:
            found = self.search(query, runtime.context.groups if runtime else ())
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

    def search(self, query: str, groups: Collection[str] = ()) -> Found:
        with self._lock:
            files = listing.files_in(self.folder)
            if changes := self._changes(files):
                threading.Thread(target=self._read, args=[changes], daemon=True).start()
            theirs = {name: self._known[name] for name in files if files[name].is_open_to(groups)}
        for known in theirs.values():
            known.is_read.wait(known.noticed + PATIENCE - monotonic())
        problems = [f"{name}: {known.problem}" for name, known in theirs.items() if known.problem]
        # A wiki's many attachments must not hide a PDF that could not be read.
        problems.sort(key=lambda problem: (problem.endswith(reading.OTHER_TYPE), problem))
        vector = meaning.embed(query) if self.by_meaning and meaning.understands(query) else None
        return Found(self._index.best(query, vector, theirs.keys(), MAX_PASSAGES), problems)

    def _changes(self, files: dict[str, listing.File]) -> list[tuple[str, Path, Known]]:
        """Forget what has changed or gone, and return what must be read, the smallest first."""
        versions = {name: file.version() for name, file in files.items()}
        stale = [name for name, known in self._known.items() if versions.get(name) != known.version]
        for name in stale:
            del self._known[name]
            self._index.remove(name)
        if stale:
            self._kept.keep_only(files)
        new = sorted(files.keys() - self._known.keys(), key=lambda n: (versions[n][2:3], n))
        self._known |= {name: Known(versions[name]) for name in new}
        return [(name, files[name].path, self._known[name]) for name in new]

    def _read(self, changes: list[tuple[str, Path, Known]]) -> None:
        for name, path, known in changes:
            try:
                read, vectors = self._kept.read(name, path)
            except Exception:  # It was removed meanwhile, or it has beaten the reader.
                log.exception("The document %s could not be read", name)
                read, vectors = Reading(problem="it could not be read"), NO_VECTORS
            with self._lock:
                if self._known.get(name) is known:
                    self._index.add(name, read.passages, vectors)
            if read.problem:
                log.warning("The document %s cannot be searched in full: %s.", name, read.problem)
            known.problem = read.problem
            known.is_read.set()


@asynccontextmanager
async def open_documents(folder: Path, *, by_meaning: bool = False) -> AsyncIterator[Documents]:
    """Read the folder now, so that no question waits for that, and free the index at the end."""
    with closing(await asyncio.to_thread(Documents, folder, by_meaning)) as documents:
        yield documents
