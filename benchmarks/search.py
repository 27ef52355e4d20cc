"""The starter's search, on an invented help desk: how often it finds the document, and how fast."""

import os
import sys
import tempfile
import time
import tomllib
from contextlib import closing
from importlib import import_module
from pathlib import Path
from statistics import median
from typing import Any

from helpers.config.files import course_folder

DESK = tomllib.loads(Path(__file__).with_name("help_desk.toml").read_text("utf-8"))


def measure() -> None:
    sys.path.append(str(course_folder() / "apps/starter"))
    open_folder = import_module("service.documents").Documents
    with tempfile.TemporaryDirectory() as place:
        os.environ["AGENT_DOCUMENTS_CACHE"] = f"{place}/cache.sqlite"
        for label, by_meaning in {"words": False, "words and meaning": True}.items():
            with closing(open_folder(written(Path(place, "desk"), 1), by_meaning)) as documents:
                for half in ("practice", "held_out"):
                    print(f"  {label}, {half}: {_score(documents, half)}")
                empty = sum(not documents.search(each).passages for each in DESK["unanswerable"])
                print(f"  {label}: no passage for {empty} of {len(DESK['unanswerable'])} with none")
        folder = written(Path(place, "large"), 25)
        for label in ("first start", "restart"):
            start = time.perf_counter()
            with closing(open_folder(folder, True)) as documents:
                seconds = time.perf_counter() - start
                each = median(_seconds(documents, page["practice"]) for page in DESK["documents"])
            print(f"  1,000 files, {label}: {seconds:.1f} s, and then {each * 1e3:.0f} ms a search")


def written(folder: Path, copies: int) -> Path:
    """The files have numbers for names, so that only their text can be matched."""
    folder.mkdir(exist_ok=True)
    for copy in range(copies):
        for page in DESK["documents"]:
            text = f"# {page['title']}\n\n{page['text']}"
            (folder / f"{page['name']}-{copy}.md").write_text(text, "utf-8")
    return folder


def _score(documents: Any, half: str) -> str:
    hits = [
        [
            passage.title.startswith(page["name"])
            for passage in documents.search(page[half]).passages
        ]
        for page in DESK["documents"]
    ]
    first = sum(any(each[:1]) for each in hits)
    return f"{sum(map(any, hits))} of {len(hits)} in the first four sources, and {first} first"


def _seconds(documents: Any, question: str) -> float:
    start = time.perf_counter()
    documents.search(question)
    return time.perf_counter() - start
