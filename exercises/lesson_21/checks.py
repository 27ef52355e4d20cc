from collections.abc import Callable
from contextlib import suppress
from functools import partial

from langchain_core.messages import convert_to_messages
from langgraph.graph import END

from helpers.exercises import expect


def check_in_order(in_order: Callable) -> None:
    """It allows extra steps, and checks order and repeats."""

    def case(required: str, *, ran: str, expected: bool, hint: str) -> None:
        attempt = partial(in_order, required.split(), ran.split())
        expect(f"required={required.split()}, ran={ran.split()}", attempt, expected, hint)

    case("count order", ran="count order", expected=True, hint="An exact match passes.")
    hint = "Other tools may come in between."
    case("count order", ran="dust count dust order", expected=True, hint=hint)
    case("count order", ran="order count", expected=False, hint="The order matters.")
    hint = "A later call may be the one that counts."
    case("count order", ran="order count order", expected=True, hint=hint)
    case("count count", ran="count order", expected=False, hint="One call cannot count twice.")
    hint = "A tool may be required twice."
    case("count order count", ran="count order count dust", expected=True, hint=hint)
    case("count", ran="", expected=False, hint="A tool that never ran is missing.")
    case("", ran="dust", expected=True, hint="If nothing is required, anything passes.")


def check_wilson(wilson: Callable) -> None:
    """It gives the Wilson interval, at the extremes too."""

    def case(*, right: int, n: int, expected: list[float], hint: str) -> None:
        def attempt() -> list[float]:
            return [round(end, 3) for end in wilson(right, n)]

        expect(f"{right} right of {n}, to three places", attempt, expected, hint)

    hint = "Divide all of it by 1 + z²/n, and put the lower end first."
    case(right=10, n=20, expected=[0.299, 0.701], hint=hint)
    case(right=20, n=20, expected=[0.839, 1], hint="The interval is not centred on p.")
    case(right=0, n=5, expected=[0, 0.434], hint="The interval is not centred on p.")
    hint = "Check the parentheses under the square root."
    case(right=810, n=1000, expected=[0.785, 0.833], hint=hint)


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
    faulty_by_hint = {
        "Try a message with no calls.": _router(has_order, otherwise="tools"),
        "Try a call that needs no approval.": _router(bool),
        "Try an order that comes second.": _router(lambda names: names[0] == "order"),
        "Try an order with a call after it.": _router(lambda names: names[-1] == "order"),
        "Try an order in an earlier message, not the last.": _router(has_order, looks_back=True),
    }
    for number, (hint, faulty) in enumerate(faulty_by_hint.items(), start=1):
        expect(f"faulty router {number} of 5", partial(verdict, faulty), "the test fails", hint)
