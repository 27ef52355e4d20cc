"""What the reader is told, in place of a traceback, when a cell needs more than a browser has."""

import json
import logging
import subprocess
import threading
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, NoReturn

import helpers
from helpers.config.errors import CourseError
from helpers.display import emit

ADVICE = "which a browser does not have. To run it, get the course and type `make lab`."
NO_MODEL = (
    "In a browser, the answers always come from the recordings, and no key is asked for.\n"
    "For a live model, get the course and type `make lab`. There, this cell shows a form."
)
NO_TYPING = "a kernel that can wait for typing"


class NotInABrowser(CourseError, OSError, RuntimeError):
    """A library that can do without a process or a thread expects one of the last two."""


def install(shell: Any) -> None:
    cells = json.loads(Path("/course/cannot_run.json").read_bytes())
    lesson, real_setup = None, helpers.setup

    def setup(name: str | None = None, **options: Any) -> Any:
        nonlocal lesson
        lesson = name
        return real_setup(name, **options)

    def replace_the_cell(lines: list[str]) -> list[str]:
        code = "".join(lines)
        likeness = {
            number: SequenceMatcher(None, cell["source"], code).ratio()
            for number, cell in enumerate(cells)
            if cell["lesson"] == lesson and cell["text"] in code
        }
        return [f"%saved_output {max(likeness, key=likeness.__getitem__)}\n"] if likeness else lines

    def saved_output(number: str) -> None:
        for output in cells[int(number)]["outputs"]:
            emit(output["data"], output["metadata"])

    logging.getLogger("langgraph.store.memory").setLevel("ERROR")  # It would ask for NumPy.
    shell.input_transformers_cleanup.append(replace_the_cell)
    shell.register_magic_function(saved_output)
    shell.register_magic_function(needs)
    helpers.setup = setup  # type: ignore[assignment]
    helpers.choose_provider = lambda *choice, **options: print(NO_MODEL)
    shell.user_ns["input"] = lambda prompt="": needs(NO_TYPING)
    shell.system = lambda command: needs("a second process")
    subprocess.Popen.__init__ = lambda *_, **__: needs("a second process")  # type: ignore[method-assign]
    threading.Thread.start = lambda self: needs("a second thread")  # type: ignore[method-assign]


def needs(what: str) -> NoReturn:
    raise NotInABrowser(f"This needs {what}, {ADVICE}")
