from collections.abc import Callable
from functools import partial
from typing import Any

from langchain.agents import create_agent
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.tools import tool
from langgraph.graph import START, MessagesState, StateGraph

from helpers.exercises import expect

from ..scripted import ScriptedModel, asks_for, outline


def check_brief(brief: Callable) -> None:
    """The specialist gets the user's own words, and then the request."""
    talk = [HumanMessage("I like Rioja."), AIMessage("Noted."), HumanMessage("Is there any?")]

    def judge(request: str, expected: str, hint: str) -> None:
        expect(f"{outline(talk)} and {request!r}", partial(brief, talk, request), expected, hint)

    judge(
        request="Count it.",
        expected="I like Rioja.\nIs there any?\nCount it.",
        hint="Only the human messages.",
    )
    judge(
        request="Is there any?",
        expected="I like Rioja.\nIs there any?",
        hint="Do not say the request twice.",
    )
    judge(
        request="I like Rioja.",
        expected="Is there any?\nI like Rioja.",
        hint="The request comes last, and only there.",
    )
    judge(
        request="Rioja",
        expected="I like Rioja.\nIs there any?\nRioja",
        hint="Compare whole messages with the request.",
    )
    result = ToolMessage("8", tool_call_id="1")
    longer = [SystemMessage("Be brief."), *talk, asks_for(("1", "count", {})), result, *talk]
    expect(
        f"{outline(longer)} and 'Count it.'",
        partial(brief, longer, "Count it."),
        "I like Rioja.\nIs there any?\n" * 2 + "Count it.",
        "Keep every human message, even a repeated one, and no message of another type.",
    )


def check_without_tools(without_tools: Callable) -> None:
    """What was said stays, and the calls and their results are removed."""

    def run(text: str) -> dict:
        asked = asks_for(("1", "count", {})).model_copy(update={"content": text})
        result = ToolMessage("8", tool_call_id="1")
        kept = without_tools([HumanMessage("Wine?"), asked, result, AIMessage("Eight.")])
        calls = sum(len(getattr(message, "tool_calls", [])) for message in kept)
        return {"kept": outline(kept), "calls": calls, "original unchanged": bool(asked.tool_calls)}

    def judge(text: str, hint: str) -> None:
        said = [("ai", text)] if text else []
        kept = [("human", "Wine?"), *said, ("ai", "Eight.")]
        given = f"a question, a call with the text {text!r}, its result, and an answer"
        expect(
            given, partial(run, text), {"kept": kept, "calls": 0, "original unchanged": True}, hint
        )

    judge(text="", hint="Drop the result, and a message that was only a call.")
    judge(text="I will look.", hint="Keep its text in a new message, with no calls.")
    turn = [HumanMessage("Wine?"), asks_for(("1", "count", {})), ToolMessage("8", tool_call_id="1")]
    messages = [SystemMessage("Be brief."), *turn, AIMessage("Eight."), *turn]
    expect(
        f"{outline(messages)}: (what is kept, the length of the original list afterwards)",
        lambda: (outline(without_tools(messages)), len(messages)),
        ([("system", "Be brief."), ("human", "Wine?"), ("ai", "Eight."), ("human", "Wine?")], 8),
        "Clean every turn, keep a system message, and build a new list.",
    )


@tool
def count() -> int:
    """Count the bottles."""
    return 8


def check_transfer_tool(transfer_tool: Callable) -> None:
    """The next agent continues, and finds every call answered."""

    def run(role: str, names: list[str]) -> list:
        calls = [asks_for((f"call to {name}", name, {})) for name in names]
        first = ScriptedModel(replies=[*calls, "Still here."])
        second = ScriptedModel(replies=["At your service."])
        builder: Any = StateGraph(MessagesState).add_edge(START, "first")
        builder.add_node("first", create_agent(first, [count, transfer_tool(role)]))
        builder.add_node(role, create_agent(second)).compile().invoke({"messages": ["Hello"]})
        return [
            f"result of {message.tool_call_id}"
            if isinstance(message, ToolMessage)
            else message.type
            for request in second.requests
            for message in request
        ]

    expect(
        "the role 'cook': (the tool's name, the arguments that a model is offered)",
        lambda: (transfer_tool("cook").name, transfer_tool("cook").args),
        ("transfer_to_cook", {}),
        "Give @tool the name as its first argument. The function takes only a ToolRuntime.",
    )

    def judge(role: str, before: list, hint: str) -> None:
        names = [*before, f"transfer_to_{role}"]
        sent = [each for name in names for each in ("ai", f"result of call to {name}")]
        given = f"a scripted agent that calls {names}; what the {role} is then sent"
        expect(given, partial(run, role, names), ["human", *sent], hint)

    judge(
        role="gardener",
        before=[],
        hint="Pass goto=role and graph=Command.PARENT. Put the state's messages in the update, "
        "and then a ToolMessage that answers runtime.tool_call_id.",
    )
    judge(
        role="cook",
        before=["count"],
        hint="Put all of the state's messages in the update, not only the last.",
    )
