"""Judging several things about one run of a learner's graph."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

from helpers.exercises import expect


class Part(NamedTuple):
    """One thing to judge. `name` is its key in the dict that the run returns."""

    name: str
    expected: Any
    hint: str


def expect_parts(given: str, run: Callable[[], dict], hint: str, parts: list[Part]) -> None:
    """Call `run` once, and compare each part of its result. `hint` is shown if it raises."""
    found = cache(run)
    expect(f"{given}: does the run end?", lambda: bool(found()), True, hint)
    for name, expected, advice in parts:
        expect(f"{given}: {name}", partial(found().get, name), expected, advice)
