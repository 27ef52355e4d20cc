from collections.abc import Callable
from functools import partial

from helpers.exercises import expect

from ..graph_errors import hint_for_string_end
from ..scripted import ScriptedModel, outline

PRICES = {"tea": 4, "rice": 3}


def price_of(item: str) -> int:
    return PRICES[item]


def check_printed_by(printed_by: Callable) -> None:
    """You return what a program printed, and how it failed."""

    def judge(code: str, expected: str, hint: str) -> None:
        expect(repr(code), lambda: printed_by(code, {"price_of": price_of}), expected, hint)

    judge(
        code="print(price_of('tea'))\nprint('done')",
        expected="4\ndone\n",
        hint="Pass the tools as external_lookup, and return all that the collector holds.",
    )
    judge(code="2 + 2", expected="", hint="The value of the last line is not printed.")
    judge(
        code="print('so far')\nraise ValueError('no tea')",
        expected="so far\nFailed with ValueError: no tea",
        hint="Keep what was printed before the error.",
    )
    judge(
        code="import subprocess",
        expected="Failed with ModuleNotFoundError: No module named 'subprocess'",
        hint="Run the program in Monty, and never with exec.",
    )
    expect(
        "'print(', which is not Python: does the result start with 'Failed with '?",
        lambda: printed_by("print(", {}).startswith("Failed with "),
        True,
        "Catch MontyError, which covers errors of syntax too.",
    )


def check_first_action(first_action: Callable) -> None:
    """The program reads freely, and stops before it acts."""

    def run(code: str) -> dict:
        done = []
        tools = {
            "price_of": price_of,
            "buy": lambda item, packs=1: done.append(item),
            "complain": lambda: done.append("a complaint"),
        }
        return {"result": first_action(code, tools, {"buy", "complain"}), "actions done": done}

    def judge(code: str, result: tuple | None, hint: str) -> None:
        expected: dict = {"result": result, "actions done": []}
        expect(f"{code!r}, where buy and complain act", partial(run, code), expected, hint)

    judge(
        code="buy('tea', packs=2)",
        result=("buy", ("tea",), {"packs": 2}),
        hint="Return the call's name, args and kwargs, and do not make it.",
    )
    judge(
        code="if price_of('tea') > price_of('rice'):\n    complain()\nbuy('tea')",
        result=("complain", (), {}),
        hint="Let each tool that only reads run, with resume_auto.",
    )
    judge(code="price_of('tea')", result=None, hint="A program that never acts gives None.")
    judge(
        code="order = buy\norder('rice')",
        result=("buy", ("rice",), {}),
        hint="Not every stop is a FunctionSnapshot. Resume the others.",
    )


@hint_for_string_end
def check_build_voter(build_voter: Callable) -> None:
    """It answers when two programs agree, and gives up at the limit."""

    def run(programs: list[str], limit: int) -> dict:
        model = ScriptedModel(replies=[*programs])
        state = build_voter(model, {"price_of": price_of}, limit).invoke({"question": "How much?"})
        return {"answer": state["answer"], "sent": [outline(each) for each in model.requests]}

    def judge(programs: list[str], limit: int, answer: int | None, hint: str) -> None:
        expected = {"answer": answer, "sent": [[("human", "How much?")]] * len(programs)}
        given = f"a limit of {limit}, and a scripted model that writes {programs}"
        expect(given, partial(run, programs, limit), expected, hint)

    judge(
        programs=["price_of('tea')", "2 + 2"],
        limit=5,
        answer=4,
        hint="Send only the question each time, and stop when two values are equal.",
    )
    judge(programs=["1", "2", "1"], limit=3, answer=1, hint="Compare with every earlier value.")
    judge(programs=["1", "2", "3"], limit=3, answer=None, hint="Give up after `limit` programs.")
    judge(programs=["0", "0"], limit=4, answer=0, hint="Zero is an answer too.")
    judge(programs=["1 / 0"] * 2, limit=2, answer=None, hint="A failure uses up a try.")
    judge(
        programs=["7", "1 / 0", "1 / 0", "7"],
        limit=4,
        answer=7,
        hint="A failure has no vote, and the earlier values still count.",
    )
