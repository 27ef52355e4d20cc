"""For each exercise, plausible mistakes: a change to its solution, and what the check must say.

`EQUIVALENT` lists the mechanical changes that are not mistakes: see tests/test_mutants.py.
"""

from importlib import import_module
from pathlib import Path

_LESSONS = [
    import_module(f".{path.stem}", __name__)
    for path in sorted(Path(__file__).parent.glob("lesson_*.py"))
]
WRONG_ANSWERS = {
    name: mistakes for lesson in _LESSONS for name, mistakes in lesson.WRONG_ANSWERS.items()
}
EQUIVALENT = {
    name: reasons
    for lesson in _LESSONS
    for name, reasons in getattr(lesson, "EQUIVALENT", {}).items()
}
