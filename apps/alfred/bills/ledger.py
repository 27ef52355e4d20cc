"""Every bill's thread, and the list of the files that have a row, in one SQLite file."""

import json
import os
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from langchain_core.language_models import BaseChatModel
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.types import Command
from tqdm import tqdm

from helpers import CourseError

from ..files import files_in, fingerprint, only_run
from . import clerk, sheet
from .clerk import Answer, Entry
from .currencies import currency_of
from .repeats import doubt_repeats, identity


class Listed(NamedTuple):
    name: str
    digest: str  # Of the file's contents. It names the bill's thread.


def bills_in(folder: Path) -> dict[str, Path]:
    """Every file under the folder, apart from the sheets that the clerk itself wrote."""
    files = files_in(folder)
    sheets = [name for name in files if name.lower().endswith((".csv", ".xlsx"))]
    ours = {name for name in sheets if files[name].is_file() and sheet.is_ours(files[name])}
    if not files.keys() - ours:
        raise CourseError(f"There are no bills in {folder}.")
    return {name: file for name, file in files.items() if name not in ours}


class Ledger:
    def __init__(self, saver: SqliteSaver, model: BaseChatModel) -> None:
        self.saver = saver
        self.graph: Any = clerk.build(model).compile(saver)
        with saver.cursor() as cursor:
            cursor.execute("CREATE TABLE IF NOT EXISTS listing (id INTEGER PRIMARY KEY, json TEXT)")
            (stored,) = cursor.execute("SELECT json FROM listing").fetchone() or ["{}"]
        self.listing = {path: Listed(*each) for path, each in json.loads(stored).items()}

    def add(self, folder: Path, files: dict[str, Path], in_sheet: list[str]) -> list[str]:
        """Read a folder's bills, and return the paths of those that it held before and has lost."""
        folder = folder.resolve()
        before = self.listing or self._listing_of_an_earlier_release(in_sheet)
        now = {str(folder / name): Listed(name, fingerprint(file)) for name, file in files.items()}
        first_with = {listed.digest: path for path, listed in reversed(now.items())}
        pool = ThreadPoolExecutor(3)
        try:
            done = pool.map(self._advance, first_with.values(), first_with)
            list(tqdm(done, total=len(first_with), unit="bill", disable=None))
        finally:
            pool.shutdown(cancel_futures=True)
        missing = {path: listed for path, listed in before.items() if not os.path.lexists(path)}
        folders = {folder, *self._earlier_names(missing, now)}
        kept, gone = {}, []
        for path, listed in before.items():
            if listed.digest in first_with and path in missing:
                continue  # It has moved.
            if listed.digest in first_with or folders.isdisjoint(Path(path).parents):
                kept[path] = listed
            else:
                gone.append(path)
        self.listing = kept | now
        with self.saver.cursor() as cursor:
            cursor.execute("REPLACE INTO listing VALUES (1, ?)", [json.dumps(self.listing)])
        return gone

    def entries(self) -> dict[str, Entry]:
        """A row for each file of every folder so far. No bill is counted twice."""
        entries: dict[str, Entry] = {}
        first_with: dict[str, str] = {}
        for path, (name, digest) in self.listing.items():
            name = path if name in entries else name
            if first_with.setdefault(digest, name) != name:
                entries[name] = {"file": path, "doubts": [f"It is a copy of {first_with[digest]}."]}
            else:
                entries[name] = self._entry(digest) | {"file": path}
        doubt_repeats(entries)
        return entries

    def correct(self, path: str, **answer: Any) -> list[str]:
        """Give a listed bill the fields of an `Answer`, and return the doubts that remain."""
        config = _thread(self.listing[path].digest)
        resume = Answer.model_validate(answer).model_dump(mode="json")
        if not self.graph.get_state(config).interrupts:  # It is not waiting, so reopen it.
            self.graph.invoke(Command(goto="review"), config)
        return self.graph.invoke(Command(resume=resume), config)["doubts"]

    def _entry(self, digest: str) -> Any:
        return self.graph.get_state(_thread(digest)).values

    def _earlier_names(self, missing: dict[str, Listed], now: dict[str, Listed]) -> list[Path]:
        """Folders that are no more, if half of their bills are here, or half here are theirs."""
        if not missing:
            return []
        digests = {listed.digest for listed in now.values()}
        bills = {identity(self._entry(digest)) for digest in digests} - {()}
        held, found = Counter[Path](), Counter[Path]()
        for path, (name, digest) in missing.items():
            folder = Path(path.removesuffix(str(Path(name))))
            held[folder] += 1
            found[folder] += digest in digests or identity(self._entry(digest)) in bills
        return [f for f in held if 2 * found[f] >= min(held[f], len(now)) and not f.exists()]

    def _advance(self, path: str, digest: str) -> None:
        config = _thread(digest)
        state = self.graph.get_state(config)
        entry = state.values
        if entry.get("reviewed"):  # A person's values stay as they are.
            if "currency" not in entry["values"]:  # The first release had none.
                currency, _ = currency_of("\n".join(entry.get("pages", [])), "")
                values = entry["values"] | {"currency": currency}
                self.graph.update_state(config, {"values": values}, as_node="check")
            elif state.next == ("check",):
                self.graph.invoke(None, config, durability="sync")
        elif entry.get("rules") != clerk.RULES or entry["failure"]:  # New, or to be checked again.
            self.graph.invoke({"file": path}, config, durability="sync")
        elif state.next and not state.interrupts:  # The last run stopped in the middle.
            self.graph.invoke(None, config, durability="sync")

    def _listing_of_an_earlier_release(self, in_sheet: list[str]) -> dict[str, Listed]:
        """Such a ledger has only threads. Its sheet says which of them had a row."""
        with self.saver.cursor() as cursor:
            query = "SELECT thread_id FROM checkpoints GROUP BY 1 ORDER BY MAX(checkpoint_id)"
            digests = [digest for (digest,) in cursor.execute(query).fetchall()]
        listing, names = {}, set(in_sheet)
        for digest in digests:
            entry = self._entry(digest)
            file = Path(entry.get("file", ""))
            path = file.parent.resolve() / file.name
            endings = (path.relative_to(parent).as_posix() for parent in reversed(path.parents))
            if "doubts" in entry and (name := next((e for e in endings if e in names), "")):
                listing[str(path)] = Listed(name, digest)
        return listing


@contextmanager
def open_ledger(path: Path, model: BaseChatModel) -> Iterator[Ledger]:
    with only_run(path):
        path.touch(0o600)  # It holds the text of every bill.
        with SqliteSaver.from_conn_string(str(path)) as saver:
            saver.serde = JsonPlusSerializer(allowed_msgpack_modules=None)  # It holds only data.
            yield Ledger(saver, model)


def _thread(name: str) -> dict[str, Any]:
    return {"configurable": {"thread_id": name}}
