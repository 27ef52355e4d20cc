from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import wrap_tool_call
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.tools import StructuredTool

from helpers.exercises import expect

from ..scripted import ScriptedModel, asks_for


def check_cost(cost: Callable) -> None:
    """It uses separate prices for input and output, over every call."""

    def reply(read: int, written: int) -> AIMessage:
        usage: Any = {
            "input_tokens": read,
            "output_tokens": written,
            "total_tokens": read + written,
        }
        return AIMessage("Yes.", usage_metadata=usage)

    def run(messages: list) -> float:
        return round(cost(messages, 2, 10), 9)

    one = [HumanMessage("Tea?"), reply(1000, 100)]

    def judge(given: str, messages: list, expected: float, hint: str) -> None:
        expect(f"{given}, at prices of 2 and 10", partial(run, messages), expected, hint)

    judge(
        given="1000 read and 100 written",
        messages=one,
        expected=0.003,
        hint="The prices are for a million tokens.",
    )
    judge(
        given="that, then 2000 and 50",
        messages=[*one, reply(2000, 50)],
        expected=0.0075,
        hint="Add up every reply.",
    )
    judge(
        given="two turns, each with 1000 and 100",
        messages=one * 2,
        expected=0.006,
        hint="Include the earlier turns.",
    )
    judge(
        given="a reply with no usage",
        messages=[AIMessage("Yes.")],
        expected=0,
        hint="usage_metadata may be None.",
    )
    given = "1000 read and 100 written, at prices of 1 and 5"
    expect(given, lambda: round(cost(one, 1, 5), 9), 0.0015, "Use the prices that are passed in.")


def check_is_inside(is_inside: Callable) -> None:
    """It judges a name by where it leads."""
    with TemporaryDirectory() as temporary:
        house = Path(temporary).resolve()
        mail = house / "mail"
        (mail / "may").mkdir(parents=True)

        def judge(folder: Path, name: str, expected: bool, hint: str) -> None:
            given = f"the folder `{folder.relative_to(house)}` and {name!r}"
            expect(given, partial(is_inside, folder, name), expected, hint)

        judge(
            folder=mail, name="may/bill.pdf", expected=True, hint="A file in a subfolder is inside."
        )
        judge(
            folder=mail,
            name="../safe.txt",
            expected=False,
            hint="Resolve the path before you compare.",
        )
        judge(
            folder=mail,
            name="/safe.txt",
            expected=False,
            hint="An absolute name replaces the folder completely.",
        )
        judge(
            folder=mail,
            name=str(mail / "bill.pdf"),
            expected=True,
            hint="An absolute name may still lead inside.",
        )
        judge(
            folder=mail,
            name="../mail-private/will.pdf",
            expected=False,
            hint="Compare paths, not the start of a string.",
        )
        judge(
            folder=mail,
            name="may/../bill..pdf",
            expected=True,
            hint="Two dots are harmless if the path stays inside.",
        )
        judge(
            folder=mail / "may/..", name="bill.pdf", expected=True, hint="Resolve the folder too."
        )
        try:
            (mail / "door").symlink_to(house, target_is_directory=True)
            (house / "inbox").symlink_to(mail, target_is_directory=True)
        except OSError:  # Windows may not let us make a link.
            return
        judge(
            folder=mail,
            name="door/safe.txt",
            expected=False,
            hint="`door` is a link to the folder above.",
        )
        judge(
            folder=house / "inbox",
            name="bill.pdf",
            expected=True,
            hint="`inbox` is a link. Resolve it too.",
        )


def check_quarantine(quarantine: Callable) -> None:
    """After a letter has been read, no note is sent, in that turn or any later one."""
    read, send = "read_letter", "send_note"

    def run(steps: list[str], earlier: list) -> dict:
        ran: list[str] = []

        def make(name: str) -> StructuredTool:
            return StructuredTool.from_function(
                lambda: ran.append(name), name=name, description=name
            )

        calls = [asks_for((str(number), name, {})) for number, name in enumerate(steps)]
        tools = [make(name) for name in (read, send, "dust")]
        guard: Any = wrap_tool_call(quarantine)
        agent = create_agent(ScriptedModel(replies=[*calls, "Done."]), tools, middleware=[guard])
        asked = [*earlier, HumanMessage("Use read_letter if you need to.")]
        new = agent.invoke({"messages": asked})["messages"][len(asked) :]
        errors = [m for m in new if m.type == "tool" and m.status == "error" and m.text]
        return {"ran": ran, "refused in words": [steps[int(m.tool_call_id)] for m in errors]}

    def judge(
        steps: list[str], ran: list[str], hint: str, after: str = "", earlier: Any = ()
    ) -> None:
        expected = {"ran": ran, "refused in words": [send] * (len(steps) - len(ran))}
        given = f"a scripted model that calls {steps}, one at a time{after}"
        expect(given, partial(run, steps, earlier), expected, hint)

    def turn(name: str, status: str = "success") -> list:
        result = ToolMessage("Text.", tool_call_id=name, status=status)
        result.name = name if status == "success" else None
        calls = asks_for(("a", "dust", {}), (name, name, {}), ("z", "dust", {}))
        a, z = (ToolMessage("Dusted.", tool_call_id=each, name="dust") for each in "az")
        return [HumanMessage("Go."), calls, a, result, z, AIMessage("Done.")]

    judge(
        steps=["dust", send],
        ran=["dust", send],
        hint="Until a letter is read, return handler(request).",
    )
    judge(
        steps=[read, send],
        ran=[read],
        hint='Refuse with a ToolMessage that says why, with status="error".',
    )
    judge(steps=[read, "dust", read], ran=[read, "dust", read], hint="Refuse only send_note.")
    judge(
        steps=[read, "dust", send, send],
        ran=[read, "dust"],
        hint="Look through the whole conversation.",
    )
    judge(
        steps=[send],
        ran=[send],
        hint="This is a new conversation. Look in its messages, and keep no flag.",
    )
    hint = "Look at the earlier turns too. The letter is still in the conversation."
    judge(
        steps=[send],
        ran=[],
        hint=hint,
        after=", two turns after reading a letter",
        earlier=[*turn(read), *turn("dust")],
    )
    hint = "Any result from read_letter counts, even an error with no name. Use tool_call_id."
    judge(
        steps=[send],
        ran=[],
        hint=hint,
        after=", after read_letter gave an error",
        earlier=turn(read, "error"),
    )
