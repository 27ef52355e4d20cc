"""For each exercise, plausible mistakes: a change to its solution, and what the check must say."""

from importlib import import_module
from pathlib import Path

WRONG_ANSWERS = {
    name: mistakes
    for path in sorted(Path(__file__).parent.glob("lesson_*.py"))
    for name, mistakes in import_module(f".{path.stem}", __name__).WRONG_ANSWERS.items()
}
