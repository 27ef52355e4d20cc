from collections.abc import Callable
from functools import partial
from typing import Any

from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.tools import BaseTool
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode

from helpers.config.files import course_folder
from helpers.exercises import expect

from ..scripted import asks_for


class AgentState(MessagesState):
    input_file: str | None


def check_read_page(read_page: Any) -> None:
    """The model chooses the page, and the state chooses the file."""
    expect(
        "the arguments that a model is offered",
        lambda: isinstance(read_page, BaseTool) and list(read_page.args),
        ["number"],
        "Decorate it with @tool, and take the file from runtime.state.",
    )
    graph: Any = StateGraph(AgentState).add_node("tools", ToolNode([read_page]))
    graph = graph.add_edge(START, "tools").compile()

    def mentions(name: str, number: int, words: list[str]) -> list[str]:
        call = asks_for(("1", read_page.name, {"number": number}))
        file = str(course_folder() / "data/documents" / name)
        text = graph.invoke({"messages": [call], "input_file": file})["messages"][-1].text
        return [word for word in words if word in text]

    for name, number, words, found, hint in [
        ("handbook.pdf", 3, ["silver", "boiler", "roses"], ["boiler"], "Pages count from 1."),
        ("handbook.pdf", 1, ["doors", "silver"], ["doors"], "Page 1 is the first page."),
        ("handbook.pdf", 4, ["boiler", "roses"], ["roses"], "The last page exists too."),
        ("cellar_book.pdf", 83, ["Madeira"], ["Madeira"], "Read the file named in the state."),
        ("handbook.pdf", 9, ["4"], ["4"], "Say how many pages there are, in digits."),
        ("cellar_book.pdf", 121, ["120"], ["120"], "Say how many pages this document has."),
        ("handbook.pdf", 0, ["4", "roses"], ["4"], "There is no page 0, though pages[-1] exists."),
        ("handbook.pdf", -1, ["4", "boiler", "roses"], ["4"], "No page has a negative number."),
    ]:
        given = f"page {number} of {name}: which of {words} are in the result?"
        expect(given, partial(mentions, name, number, words), found, hint)


def check_invented_numbers(invented_numbers: Callable) -> None:
    """Numbers are compared by value, and only the unsupported ones come back."""
    sources = ["Divide 6790 by 5", "1358.0", "It cost 1,250,000."]
    cases: list[tuple[str, list[float], str]] = [
        (
            "6790 over 5 is 1358.",
            [],
            'Compare floats. A "." that ends a sentence is not part of one.',
        ),
        ("It is 1,358.", [], "Take the commas out of a number before you convert it."),
        ("It is 35, or 2.5.", [35, 2.5], "Compare complete numbers, not substrings."),
        ("It cost 1250000.", [], "A number in a source may have commas too, and more than one."),
    ]
    for answer, invented, hint in cases:
        given = f"{answer!r} and the sources {sources}"
        expect(given, partial(invented_numbers, answer, sources), invented, hint)


def check_open_first(open_first: Callable) -> None:
    """An attached file is always opened, with the latest question and a new id."""
    graph: Any = StateGraph(AgentState).add_node("open", lambda state: open_first(state))
    graph = graph.add_edge(START, "open").compile()

    def added(messages: list, file: str | None) -> list:
        return graph.invoke({"messages": messages, "input_file": file})["messages"][len(messages) :]

    def calls(messages: list, file: str | None) -> list:
        return [call for message in added(messages, file) for call in message.tool_calls]

    def outline(messages: list, file: str | None) -> list:
        return [(call["name"], call["args"]) for call in calls(messages, file)]

    question = [HumanMessage("Dinner?")]
    expect(
        "no file: the new messages",
        partial(added, question, None),
        [],
        "Without a file, return {}.",
    )
    expect(
        "a file, and the question 'Dinner?'",
        partial(outline, question, "plan.png"),
        [("extract_text", {"topic": "Dinner?"})],
        'Build AIMessage("", tool_calls=[...]), with a name, args and an id.',
    )

    def next_turn(messages: list, text: str) -> list:
        (call,) = calls(messages, "plan.png")
        answered = [AIMessage("", tool_calls=[call]), ToolMessage("Fish.", tool_call_id=call["id"])]
        return [*messages, *answered, AIMessage("Fish."), HumanMessage(text)]

    def different_ids() -> int:
        messages = next_turn(next_turn(later, "Lunch?"), "Thank you.")
        return len({message.tool_call_id for message in messages if message.type == "tool"})

    later = next_turn(question, "Lunch?")
    expect(
        "a second question, 'Lunch?'",
        partial(outline, later, "plan.png"),
        [("extract_text", {"topic": "Lunch?"})],
        "Use the last message, not the first.",
    )
    expect(
        "the questions 'Dinner?', 'Lunch?' and 'Lunch?' again: how many different ids?",
        different_ids,
        3,
        "Make the id from something that changes, such as the number of messages.",
    )
