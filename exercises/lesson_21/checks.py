from collections.abc import Callable
from contextlib import suppress
from functools import partial

from langchain_core.messages import convert_to_messages
from langgraph.graph import END

from helpers.exercises import expect


def check_in_order(in_order: Callable) -> None:
    """It allows extra steps, and checks order and repeats."""
    for required, ran, expected, hint in [
        ("count order", "count order", True, "An exact match passes."),
        ("count order", "dust count dust order", True, "Other tools may come in between."),
        ("count order", "order count", False, "The order matters."),
        ("count order", "order count order", True, "A later call may be the one that counts."),
        ("count count", "count order", False, "One call cannot count twice."),
        ("count order count", "count order count dust", True, "A tool may be required twice."),
        ("count", "", False, "A tool that never ran is missing."),
        ("", "dust", True, "If nothing is required, anything passes."),
    ]:
        attempt = partial(in_order, required.split(), ran.split())
        expect(f"required={required.split()}, ran={ran.split()}", attempt, expected, hint)


def check_wilson(wilson: Callable) -> None:
    """It gives the Wilson interval, at the extremes too."""

    def run(right: int, n: int) -> list[float]:
        return [round(end, 3) for end in wilson(right, n)]

    for right, n, expected, hint in [
        (10, 20, [0.299, 0.701], "Divide all of it by 1 + z²/n, and put the lower end first."),
        (20, 20, [0.839, 1], "The interval is not centred on p."),
        (0, 5, [0, 0.434], "The interval is not centred on p."),
        (810, 1000, [0.785, 0.833], "Check the parentheses under the square root."),
    ]:
        expect(f"{right} right of {n}, to three places", partial(run, right, n), expected, hint)


def _router(needs_approval: Callable, otherwise: str = END, looks_back: bool = False) -> Callable:
    def route(state: dict) -> str:
        *earlier, last = [
            [call["name"] for call in getattr(message, "tool_calls", [])]
            for message in convert_to_messages(state["messages"])
        ]
        if looks_back and any(map(needs_approval, earlier)):
            return "approve"
        return otherwise if not last else "approve" if needs_approval(last) else "tools"

    return route


def check_test_route(test_route: Callable) -> None:
    """It passes a correct router, and catches all five faulty ones."""

    def verdict(route: Callable) -> str:
        try:
            test_route(route)
        except AssertionError:
            return "the test fails"
        return "the test passes"

    def has_order(names: list[str]) -> bool:
        return "order" in names

    hint = "One of your asserts demands something that the rule does not."
    with suppress(Exception):
        test_route(_router(has_order, otherwise="END"))
        hint = 'A router returns the constant END, not the string "END". It is in langgraph.graph.'
    expect("a correct router", partial(verdict, _router(has_order)), "the test passes", hint)
    for number, (faulty, hint) in enumerate(
        [
            (_router(has_order, otherwise="tools"), "Try a message with no calls."),
            (_router(bool), "Try a call that needs no approval."),
            (_router(lambda names: names[0] == "order"), "Try an order that comes second."),
            (_router(lambda names: names[-1] == "order"), "Try an order with a call after it."),
            (
                _router(has_order, looks_back=True),
                "Try an order in an earlier message, not the last.",
            ),
        ],
        start=1,
    ):
        expect(f"faulty router {number} of 5", partial(verdict, faulty), "the test fails", hint)
