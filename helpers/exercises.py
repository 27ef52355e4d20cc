"""Checking an exercise, and revealing its solution. The checks themselves are in exercises/."""

import importlib
import importlib.util
import inspect
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any, Literal

from helpers.config.errors import CourseError
from helpers.config.files import course_folder
from helpers.display import emit, layout
from helpers.display.layout import Row, Text

PACKAGE = "course_exercises"
RETIRED = " (retired)"  # Ends the heading of a solution that only earlier notebooks ask for.


@dataclass(frozen=True)
class Result:
    """The verdict on an answer. It is true if the answer passed."""

    name: str
    status: Literal["passed", "failed", "not attempted"]
    report: str

    def __bool__(self) -> bool:
        return self.status == "passed"

    def __str__(self) -> str:
        return self.report

    def _ipython_display_(self) -> None:
        """`check` has shown the report already."""


class Mismatch(Exception):
    """One input on which an answer did not do what was expected."""

    def __init__(self, given: str, expected: str, got: str, hint: str) -> None:
        self.rows = [
            Row("given", [Text(given)]),
            Row("expected", [Text(expected, code=True)]),
            Row("got", [Text(got[:600] + "…" * (len(got) > 600), code=True)]),
            Row("hint", [Text(hint)]),
        ]


def expect(given: str, attempt: Callable[[], Any], expected: Any, hint: str) -> None:
    """For checks: `attempt`, which runs the learner's code on `given`, must return `expected`."""
    try:
        got = attempt()
        if got == expected:
            return
    except (Exception, SystemExit) as error:
        hint = f"Read that error first; it may be about something else. {hint}"
        raise Mismatch(given, repr(expected), _raised(error), hint) from None
    raise Mismatch(given, repr(expected), repr(got), hint)


def check(name: str, answer: Any) -> Result:
    """Try an answer on several inputs and report. Nothing that the answer does is raised."""
    number, exercise = _find(name)
    judge = getattr(_checks(number), f"check_{exercise}")
    reveal = Text(f'helpers.solution("{name}") shows a solution.')
    if _is_stub(answer):
        body = [Text("not attempted. Write your answer in place of the three dots."), reveal]
        return _report(name, "not attempted", body, "grey")
    try:
        judge(answer)
    except Mismatch as mismatch:
        return _report(name, "failed", [Text("not yet."), *mismatch.rows], "red")
    except (Exception, SystemExit) as error:
        return _report(name, "failed", [Text(f"not yet. Your answer {_raised(error)}")], "red")
    return _report(name, "passed", [Text(f"passed. {inspect.getdoc(judge)}")], "green")


def solution(name: str) -> None:
    """Show an exercise's solution, with its explanation."""
    explanation, code = read_solution(name)
    markdown = f"{explanation}\n\n```python\n{code}\n```"
    emit({"text/plain": f"{explanation}\n\n{code}", "text/markdown": markdown})


def read_solution(name: str) -> tuple[str, str]:
    """The explanation and the code."""
    _find(name)
    sections = _solutions()
    lines = (sections.get(name) or sections[name + RETIRED]).splitlines()
    comments = [*takewhile(lambda line: line.startswith("#"), lines)]
    return "\n".join(line[2:] for line in comments), "\n".join(lines[len(comments) :]).strip()


def names() -> list[str]:
    return [heading for heading in _solutions() if not heading.endswith(RETIRED)]


def retired_names() -> list[str]:
    """Exercises that have left the lessons, and are still checked for a notebook that has them."""
    return [heading.removesuffix(RETIRED) for heading in _solutions() if heading.endswith(RETIRED)]


def _folder() -> Path:
    return course_folder() / "exercises"


def _solutions() -> dict[str, str]:
    sections: dict[str, str] = {}
    for path in sorted(_folder().glob("lesson_*/solutions.py")):
        _, *parts = re.split(r"^# %% (.+)\n", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
        sections.update(zip(parts[::2], parts[1::2], strict=True))
    return sections


def _find(name: str) -> tuple[str, str]:
    known = names()
    number, _, exercise = str(name).partition(".")
    if name not in known and name not in retired_names():
        near = [other for other in known if other.startswith(f"{number}.")] or known
        raise CourseError(f"There is no exercise {name!r}. Choose one of: {', '.join(near)}.")
    return number, exercise


def _checks(number: str) -> Any:
    # Loaded by path, since the course folder need not be on sys.path.
    if PACKAGE not in sys.modules:
        spec = importlib.util.spec_from_file_location(PACKAGE, _folder() / "__init__.py")
        assert spec
        sys.modules[PACKAGE] = importlib.util.module_from_spec(spec)
    return importlib.import_module(f"{PACKAGE}.lesson_{number}.checks")


def _report(name: str, status: Any, body: list[Any], colour: str) -> Result:
    bundle = layout.bundle([Row(name, body, colour)])
    emit(bundle)
    return Result(name, status, bundle["text/plain"])


def _raised(error: BaseException) -> str:
    return f"raised {type(error).__name__}: {error}"


def _is_stub(answer: Any) -> bool:
    """Is this `...`, or a function (or a tool made from one) with nothing but that in its body?"""
    function = getattr(answer, "func", None) or answer
    if not inspect.isfunction(function):
        return answer is ...
    code = function.__code__
    constants_are_idle = all(value in (None, ..., function.__doc__) for value in code.co_consts)
    return constants_are_idle and code.co_code in _STUB_BODIES


# A notebook's functions may have no source to read, so they are compared as compiled.
_STUB_BODIES = {
    compile(f"{kind} f():\n {docstring}\n {body}", "", "exec").co_consts[0].co_code
    for kind in ("def", "async def")
    for docstring in ("", "'Docstring.'")
    for body in ("...", "pass")
}
