"""Every bill's thread, in a SQLite file. A thread is named by the digest of its bill."""

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from langchain_core.language_models import BaseChatModel
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.types import Command
from tqdm import tqdm

from helpers import CourseError

from ..files import fingerprint, only_run
from . import clerk
from .clerk import Answer, Entry

CLUTTER = re.compile(r"(^|/)(\.|~\$|thumbs\.db$|desktop\.ini$)|\.(csv|xlsx)$", re.IGNORECASE)


def bills_in(folder: Path) -> dict[str, Path]:
    if not folder.is_dir():
        raise CourseError(f"{folder} is not a folder.")
    files = {file.relative_to(folder).as_posix(): file for file in sorted(folder.rglob("*"))}
    bills = {
        name: file for name, file in files.items() if not (file.is_dir() or CLUTTER.search(name))
    }
    if not bills:
        raise CourseError(f"There are no bills in {folder}.")
    return bills


class Ledger:
    def __init__(self, graph: Any) -> None:
        self.graph = graph

    def process(self, folder: Path, progress: bool = False) -> dict[str, Entry]:
        prints = {name: fingerprint(file) for name, file in bills_in(folder).items()}
        first = {mark: name for name, mark in reversed(prints.items())}

        def advance(name: str) -> Entry:
            if first[prints[name]] != name:
                return {"doubts": [f"It is a copy of {first[prints[name]]}."]}
            return self._advance(folder / name, _thread(prints[name]))

        pool = ThreadPoolExecutor(3)
        try:
            done = pool.map(advance, prints)
            bar = tqdm(done, total=len(prints), unit="bill", disable=None if progress else True)
            return dict(zip(prints, bar, strict=True))
        finally:
            pool.shutdown(cancel_futures=True)

    def correct(self, file: Path, accept: bool = False, **changes: str) -> list[str]:
        """Change some of a bill's values, and return the doubts that `accept` did not clear."""
        config = _thread(fingerprint(file))
        state = self.graph.get_state(config)
        if not state.values:
            raise CourseError(f"{file.name} is not in the ledger.")
        answer = Answer.model_validate(
            state.values.get("values", {}) | changes | {"accept": accept}
        )
        if not state.interrupts:  # It is not waiting, so reopen it.
            self.graph.invoke(Command(goto="review"), config)
        return self.graph.invoke(Command(resume=answer.model_dump(mode="json")), config)["doubts"]

    def _advance(self, file: Path, config: dict[str, Any]) -> Entry:
        entry = self.graph.get_state(config).values
        if "values" not in entry:
            return self.graph.invoke({"file": str(file)}, config, durability="sync")
        if entry.get("rules") != clerk.RULES:
            self.graph.update_state(config, clerk.brought_up_to_date(entry), as_node="extract")
        return self.graph.invoke(None, config, durability="sync")


@contextmanager
def open_ledger(path: Path, model: BaseChatModel) -> Iterator[Ledger]:
    with only_run(path), SqliteSaver.from_conn_string(str(path)) as saver:
        yield Ledger(clerk.build(model).compile(saver))


def _thread(name: str) -> dict[str, Any]:
    return {"configurable": {"thread_id": name}}
