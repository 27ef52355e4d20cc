from collections.abc import Callable
from functools import partial
from typing import Any

from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.tools import BaseTool, tool
from langchain_core.utils.function_calling import convert_to_openai_tool

from helpers.exercises import expect

from ..scripted import asks_for


def check_scale(scale: Any) -> None:
    """The tool computes the right amount, and its schema tells a model how to ask."""
    expect(
        "is `scale` a tool?",
        lambda: isinstance(scale, BaseTool),
        True,
        "In the docstring, after a blank line, add `Args:` and a line for each argument. Give "
        "each argument a type. Then decorate the function with @tool(parse_docstring=True).",
    )
    schema = convert_to_openai_tool(scale)["function"]["parameters"]["properties"]
    expect(
        "the arguments' types, in the schema that a model is sent",
        lambda: {name: field.get("type") for name, field in schema.items()},
        {"grams": "number", "serves": "integer", "guests": "integer"},
        "The types come from the annotations. A weight is a float, and people are an int.",
    )
    expect(
        "the arguments that have no description in the schema",
        lambda: [name for name, field in schema.items() if not field.get("description")],
        [],
        "Describe each one under `Args:` in the docstring, and pass parse_docstring=True.",
    )

    def judge(grams: float, serves: int, guests: int, scaled: float) -> None:
        arguments = {"grams": grams, "serves": serves, "guests": guests}
        expect(
            repr(arguments),
            partial(lambda arguments: round(scale.invoke(arguments), 6), arguments),
            scaled,
            "Calculate one person's share, without rounding, and multiply by the guests.",
        )

    judge(grams=200, serves=4, guests=6, scaled=300)
    judge(grams=2.5, serves=2, guests=1, scaled=1.25)
    judge(grams=100, serves=3, guests=3, scaled=100)


def check_unanswered(unanswered: Callable) -> None:
    """Every call without an answer is found, wherever it is."""
    question = HumanMessage("Sums, please.")
    two = asks_for(("a", "add", {"a": 1, "b": 2}), ("b", "add", {"a": 3, "b": 4}))
    third = asks_for(("c", "add", {"a": 5, "b": 6}))
    a, b, c = (ToolMessage("7", tool_call_id=call, name="add") for call in "abc")

    def judge(given: str, messages: list, missing: list, hint: str) -> None:
        expect(f"a conversation with {given}", partial(unanswered, messages), missing, hint)

    judge(
        given="no calls",
        messages=[question, AIMessage("No.")],
        missing=[],
        hint="Only an AIMessage has tool_calls.",
    )
    judge(
        given="calls a and b, no answers",
        messages=[question, two],
        missing=["a", "b"],
        hint="Return the ids in order.",
    )
    judge(
        given="calls a and b, both answered",
        messages=[question, two, b, a],
        missing=[],
        hint="Answers come in any order.",
    )
    judge(
        given="calls a and b to one tool, b answered",
        messages=[question, two, b],
        missing=["a"],
        hint="Match by id.",
    )
    judge(
        given="calls a and b, a answered; then call c, answered",
        messages=[question, two, a, third, c],
        missing=["b"],
        hint="Look at every reply in the conversation, not only the last.",
    )
    judge(
        given="call c; then a new question, and calls a and b; no answers",
        messages=[question, third, question, two],
        missing=["c", "a", "b"],
        hint="Include earlier turns, and keep the order in which the calls were made.",
    )


def check_answer_calls(answer_calls: Callable) -> None:
    """Every call gets its answer, whatever goes wrong with the others."""

    @tool
    def halve(n: int) -> float:
        """Halve a number."""
        return n / 2

    @tool
    def invert(n: int) -> float:
        """Divide one by a number."""
        return 1 / n

    def answers(*calls: Any) -> list:
        messages = answer_calls(asks_for(*calls), [halve, invert])
        return [(m.tool_call_id, m.status, m.text if m.status == "success" else bool(m.text))
                for m in messages]  # fmt: skip

    good, shape = ("ok", "halve", {"n": 5}), "as (id, status, result or whether it says why)"
    expect("a reply with no calls", answers, [], "With no calls, return an empty list.")
    expect(
        f"the call {good}; answers {shape}",
        partial(answers, good),
        [("ok", "success", "2.5")],
        "Find the tool in the `tools` argument, and invoke it with the whole call.",
    )
    three = [("z", "invert", {"n": 4}), good, ("a", "halve", {"n": 1})]
    expect(
        f"the calls {three}; answers {shape}",
        partial(answers, *three),
        [("z", "success", "0.25"), ("ok", "success", "2.5"), ("a", "success", "0.5")],
        "Find each call's tool by its name, and answer in the order of the calls.",
    )

    def judge(bad: tuple, hint: str) -> None:
        expect(
            f"the calls {bad} and {good}; answers {shape}",
            partial(answers, bad, good),
            [("x", "error", True), ("ok", "success", "2.5")],
            hint,
        )

    judge(
        bad=("x", "halve", {"n": "lots"}),
        hint='Catch the error, answer with status="error", and continue.',
    )
    judge(bad=("x", "triple", {"n": 1}), hint="A model can name a tool that does not exist.")
    judge(
        bad=("x", "invert", {"n": 0}),
        hint="A tool can raise any exception, not only ValidationError.",
    )
