"""Runs inside the browser's Python, before any cell, and stands in for what a browser lacks."""

import importlib
import sys
import time
from collections.abc import Callable
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from itertools import count
from typing import Any

# Every lesson needs these, so they are imported while the page shows its progress.
FIRST = ["pyodide_kernel", "helpers", "langchain_openai", "langgraph.graph"]


class Downloader(MetaPathFinder):
    """Fetches the rest of a library when one of its modules is missing."""

    def __init__(self, fetch: Callable[[str], bool]) -> None:
        self.fetch = fetch

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if not self.fetch(name.partition(".")[0]):
            return None
        importlib.invalidate_caches()
        return PathFinder.find_spec(name, path)


def stand_in() -> None:
    from . import compiled, sockets, threads

    compiled.stand_in()
    threads.stand_in()
    sockets.stand_in()
    # A browser's clock is coarse, and a trace's spans are put in order by their times.
    ticks, coarse = count(), time.time_ns
    time.time_ns = lambda: coarse() + next(ticks) * 1000


def start(fetch: Callable[[str], bool], draw: Callable[[str, str], str]) -> None:
    sys.meta_path.append(Downloader(fetch))
    stand_in()
    for name in FIRST:
        importlib.import_module(name)

    from . import drawing, notices

    drawing.stand_in(draw)
    shell = sys.modules["pyodide_kernel"].ipython_shell
    shell.Completer.use_jedi = False
    notices.install(shell)
