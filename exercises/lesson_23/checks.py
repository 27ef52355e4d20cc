from collections.abc import Callable
from functools import partial
from typing import Any

from langchain.agents import AgentState, create_agent
from langchain.agents.middleware import wrap_model_call
from langchain.tools import ToolRuntime, tool
from langchain_core.messages import HumanMessage

from helpers.exercises import expect

from ..scripted import ScriptedModel, asks_for


class Pantry(AgentState):
    stock: dict[str, int]


def calling(name: str, argument: str, values: list) -> list:
    return [asks_for((f"{name}-{n}", name, {argument: value})) for n, value in enumerate(values)]


def check_use_up(use_up: Callable) -> None:
    """Your tool reads the state, writes to it, and answers every call."""

    @tool
    def use(item: str, runtime: ToolRuntime) -> Any:
        """Use one."""
        return use_up(item, runtime)

    def run(items: list[str]) -> dict:
        model = ScriptedModel(replies=[*calling("use", "item", items), "Done."])
        given = {"eggs": 2, "tea": 5}
        agent: Any = create_agent(model, [use], state_schema=Pantry)
        state = agent.invoke({"messages": ["Cook."], "stock": given})
        said = [message.text for message in state["messages"] if message.type == "tool"]
        return {"stock": state["stock"], "said": said, "the first dict": given}

    used, none = "Used.", "None left."

    def judge(items: list, eggs: int, said: list, hint: str) -> None:
        stock = {"eggs": eggs, "tea": 5}
        expected = {"stock": stock, "said": said, "the first dict": {"eggs": 2, "tea": 5}}
        given = f"2 eggs and 5 tea, and a scripted model that uses {items}"
        expect(given, partial(run, items), expected, hint)

    judge(
        items=["eggs"],
        eggs=1,
        said=[used],
        hint="Put a new dict, with the other items too, in the Command's update.",
    )
    judge(items=["eggs"] * 3, eggs=0, said=[used, used, none], hint="A count never goes below 0.")
    judge(
        items=["jam"],
        eggs=2,
        said=[none],
        hint="An unknown item changes nothing, but its call needs an answer.",
    )


def check_shorten(shorten: Callable) -> None:
    """The model sees old results cut short, and the state keeps them whole."""
    question = "Please read all of these letters for me."
    pages = [f"Letter {n}: abcdefghijklmnopqrstuvwxyz" for n in range(3)]

    @tool
    def read(number: int) -> str:
        """Read a letter."""
        return pages[number]

    def run(count: int) -> dict:
        calls = calling("read", "number", [*range(count)])
        model = ScriptedModel(replies=[*calls, "I have read every one of the letters.", "Yes."])
        middleware: Any = wrap_model_call(shorten)
        agent: Any = create_agent(model, [read], middleware=[middleware])
        messages = agent.invoke({"messages": [question]})["messages"]
        messages = agent.invoke({"messages": [*messages, HumanMessage("Sure?")]})["messages"]
        return {
            "sent": [message.text for message in model.requests[-1] if message.text],
            "results in the state": [m.text for m in messages if m.type == "tool"],
        }

    def judge(count: int, hint: str) -> None:
        results = [page[:20] for page in pages[:count][:-1]] + pages[:count][-1:]
        sent = [question, *results, "I have read every one of the letters.", "Sure?"]
        expected = {"sent": sent, "results in the state": pages[:count]}
        given = f"a scripted model that reads {count} letter(s), and then a second question"
        expect(given, partial(run, count), expected, hint)

    judge(count=0, hint="Pass on every message that is not a tool's result as it is.")
    judge(count=1, hint="The newest result stays whole, even when other messages follow it.")
    judge(
        count=3,
        hint="Cut each older result to 20 characters. Change a copy, and not the message itself.",
    )


def check_build_personal(build_personal: Callable) -> None:
    """Each call gets its own prompt, tools and model."""

    @tool
    def cook(eggs: int) -> str:
        """Cook eggs."""
        return "Cooked, with no error."

    @tool
    def drive(miles: int) -> str:
        """Drive."""
        return "Arrived."

    def offered() -> list:
        cheap = ScriptedModel(replies=["Yes."] * 3)
        agent, seen = build_personal(cheap, ScriptedModel(replies=[]), [cook, drive]), []
        for user, allowed in [("Ana", ["cook"]), ("Bruce", ["cook", "drive"]), ("Jim", [])]:
            agent.invoke({"messages": ["Hello."]}, context={"user": user, "allowed": allowed})
            seen.append((cheap.requests[-1][0].text, sorted(cheap.tool_names)))
        return seen

    expect(
        "scripted models; Ana may cook, Bruce may cook and drive, and Jim may do neither",
        offered,
        [("You serve Ana.", ["cook"]), ("You serve Bruce.", ["cook", "drive"])]
        + [("You serve Jim.", [])],
        "Read request.runtime.context on each call, and override the tools.",
    )

    def models() -> dict:
        wrong, right = calling("cook", "eggs", ["many", 2])
        cheap, best = ScriptedModel(replies=[wrong, "Done."]), ScriptedModel(replies=[right])
        agent = build_personal(cheap, best, [cook, drive])
        agent.invoke({"messages": ["Eggs."]}, context={"user": "Ana", "allowed": ["cook"]})
        return {"cheap": len(cheap.requests), "best": len(best.requests), "tools": best.tool_names}

    expect(
        "scripted models: a call that fails, then one that works, then an answer",
        models,
        {"cheap": 2, "best": 1, "tools": ["cook"]},
        'Use `best` only if the last message is a ToolMessage whose status is "error".',
    )
