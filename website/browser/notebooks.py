"""The notebooks as a browser gets them: the same cells, not yet run."""

import hashlib
import json
import re
import tomllib
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from helpers import exercises
from helpers.config import files
from website import translations
from website.downloads import COLAB_BADGE

LIMITS = tomllib.loads(Path(__file__).with_name("lessons.toml").read_text(encoding="utf-8"))
NOTICE = (
    "**This cell needs {}, so it does not run in a browser.** "
    "To run it, get the course and type `make lab`."
)
SAVED = " Here is what it showed on a computer, with no edits:"
STUB = re.compile(r"^(?:async def|def|class) (\w+)(?s:.*)^ +\.\.\.$|^(\w+) = \.\.\.", re.MULTILINE)


def need_of(notebook: Path) -> str:
    """What keeps this notebook out of the browser, if anything does."""
    return str(LIMITS["lessons"].get(notebook.name[:2], ""))


def offered() -> dict[Path, str]:
    """Each notebook that has the button, with its language. A new prompt needs a live model."""
    every = translations.notebooks().items()
    return {path: code for path, code in every if not need_of(path) and path.stem != "scratch"}


def name_of(notebook: Path) -> str:
    return notebook.relative_to(files.course_folder()).as_posix()


def for_the_browser(path: Path) -> NotebookNode:
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells:
        cell.source = COLAB_BADGE.sub("", cell.source)  # Its picture is on another host.
        cell.metadata.course = {}  # So that a reader's own cells can be told from ours.
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = _in_place_of(cell), None
            if stub := STUB.search(cell.source):
                check = re.search(r'helpers\.check\("(.+?)"', cell.source)
                cell.metadata.course = {"answer": check[1] if check else stub[1] or stub[2]}
    code = json.dumps([cell.source for cell in notebook.cells])
    notebook.metadata.course = {"release": hashlib.sha256(code.encode()).hexdigest()[:12]}
    return notebook


def cells_that_cannot_run() -> list[dict[str, Any]]:
    """For the kernel, which knows such a cell by its lesson and its text."""
    return [
        {"lesson": path.stem, "text": text, "source": cell.source, "outputs": _in_place_of(cell)}
        for path, language in offered().items()
        for cell in nbformat.read(path, as_version=4).cells
        if language == translations.ENGLISH and (text := _limit_of(cell))
    ]


def exercises_of(path: Path) -> list[str]:
    if path.stem in files.PROJECTS:
        return [f"{path.name[:2]}.rules"]
    return [name for name in exercises.names() if name[:2] == path.name[:2]]


def _limit_of(cell: NotebookNode) -> str:
    texts = LIMITS["cells"] if cell.cell_type == "code" else []
    return next((text for text in texts if text in cell.source), "")


def _in_place_of(cell: NotebookNode) -> list[NotebookNode]:
    if not (text := _limit_of(cell)):
        return []
    words = NOTICE.format(LIMITS["cells"][text]) + (SAVED if cell.outputs else "")
    shown: list[tuple[Any, Any]] = [({"text/markdown": words, "text/plain": words}, {})]
    for output in cell.outputs:
        shown.append(
            (output.get("data") or {"text/plain": output.text}, output.get("metadata", {}))
        )
    return [nbformat.v4.new_output("display_data", data, metadata=notes) for data, notes in shown]
