"""Every small change to a solution must fail the exercise's check.

A mutant that still does what the task asks goes in `EQUIVALENT`, in
tests/wrong_answers/lesson_NN.py, as {exercise: {label: reason}}. For the counts, run

    PYTHONPATH=tests python -m test_mutants [lesson or exercise ...]
"""

import ast
import io
import sys
from collections import Counter
from contextlib import redirect_stdout
from types import ModuleType
from unittest.mock import patch

import pytest
from mutants import mutants
from wrong_answers import EQUIVALENT

import helpers
from helpers import exercises

LOOPS_AND_FUNCTIONS = (ast.For, ast.AsyncFor, ast.While, ast.FunctionDef, ast.AsyncFunctionDef)


class Steps:
    """Stops code that never ends. It counts calls and turns of loops, so speed plays no part."""

    def __init__(self, limit=float("inf")):
        self.limit, self.taken = limit, 0

    def take(self):
        self.taken += 1
        if self.taken > self.limit:
            raise RuntimeError("too many steps")

    def run(self, code, namespace):
        tree = ast.parse(code)
        for node in ast.walk(tree):
            if isinstance(node, LOOPS_AND_FUNCTIONS):
                has_docstring = hasattr(node, "name") and ast.get_docstring(node) is not None
                node.body.insert(has_docstring, ast.parse("_take_step()").body[0])
        namespace["_take_step"] = self.take
        exec(compile(tree, "<answer>", "exec"), namespace)


def passes(name, code, steps):
    """Check code as a learner would, after the solutions to the lesson's earlier exercises."""
    module = ModuleType("answer")
    earlier = exercises.names()[: exercises.names().index(name)]
    # A mutant that has lost an address must not connect to a library's default one.
    offline = patch("socket.socket.connect", side_effect=OSError("a check needs no network"))
    with offline, redirect_stdout(io.StringIO()):
        sys.modules["answer"] = module
        try:
            for other in (other for other in earlier if other[:2] == name[:2]):
                exec(exercises.read_solution(other)[1], vars(module))
            steps.run(code, vars(module))
            answer = getattr(module, name.partition(".")[2])
        except Exception:
            return False
        else:
            return bool(helpers.check(name, answer)) and steps.taken <= steps.limit
        finally:
            del sys.modules["answer"]


def verdicts(name):
    """{label: whether that mutant passes the check}."""
    _, solution = exercises.read_solution(name)
    needed = Steps()
    assert passes(name, solution, needed), f"the solution to {name} fails"
    limit = 3 * needed.taken + 100
    return {label: passes(name, code, Steps(limit)) for label, code in mutants(solution).items()}


@pytest.mark.slow
@pytest.mark.parametrize("name", exercises.names())
def test_only_equivalent_mutants_pass(name):
    survivors = {label for label, passed in verdicts(name).items() if passed}
    equivalent = EQUIVALENT.get(name, {})
    assert not survivors - equivalent.keys(), "strengthen the check, or list these as EQUIVALENT"
    assert not equivalent.keys() - survivors, "these no longer pass: remove them from EQUIVALENT"


def test_every_equivalent_mutant_has_an_exercise_and_a_reason():
    assert EQUIVALENT.keys() <= set(exercises.names())
    assert all(reason for listed in EQUIVALENT.values() for reason in listed.values())


def test_mutants_leave_annotations_and_docstrings_alone():
    found = mutants('def f(n: Literal[1]) -> Literal[2]:\n    "Text."\n    return n < 3')
    assert [*found] == [
        "drop return n < 3",
        "n < 3 -> n <= 3",
        "n < 3 -> n >= 3",
        "3 -> 4",
        "3 -> 2",
    ]
    assert found["3 -> 4"].endswith('-> Literal[2]:\n    """Text."""\n    return n < 4')


def test_an_answer_that_never_ends_is_stopped():
    steps = Steps(50)
    assert not passes("01.next_step", "def next_step(state):\n while True: pass", steps)
    assert steps.taken == 51


if __name__ == "__main__":
    counts = Counter()
    for name in exercises.names():
        if name.startswith(tuple(sys.argv[1:]) or ""):
            for label, passed in verdicts(name).items():
                listed = label in EQUIVALENT.get(name, {})
                counts["caught" if not passed else "equivalent" if listed else "survived"] += 1
                if passed != listed:
                    print(name, "survived:" if passed else "wrongly listed:", label, flush=True)
    totals = (f"{counts[kind]} {kind}" for kind in ("caught", "equivalent", "survived"))
    print(f"{counts.total()} mutants:", ", ".join(totals))
