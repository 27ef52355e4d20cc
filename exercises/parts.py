"""Judging several things about one run of a learner's graph."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from helpers.exercises import expect


def expect_parts(
    given: str, run: Callable[[], dict], hint: str, parts: list[tuple[str, Any, str]]
) -> None:
    """Call `run` once, with `hint` if it raises. A part is a key, its expected value and a hint."""
    found = cache(run)
    expect(f"{given}: does the run end?", lambda: bool(found()), True, hint)
    for part, expected, advice in parts:
        expect(f"{given}: {part}", partial(found().get, part), expected, advice)
