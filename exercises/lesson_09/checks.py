from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.tools import BaseTool
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode

from helpers.config.files import course_folder
from helpers.exercises import expect

from ..scripted import asks_for


class AgentState(MessagesState):
    input_file: str | None


class PageCase(NamedTuple):
    number: int
    found: list[str]
    absent: list[str]
    hint: str
    file: str = "handbook.pdf"


class QuotationCase(NamedTuple):
    answer: str
    invented: list[str]
    hint: str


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

    book = "cellar_book.pdf"
    for case in [
        PageCase(
            number=3, found=["boiler"], absent=["silver", "roses"], hint="Pages count from 1."
        ),
        PageCase(number=1, found=["doors"], absent=["silver"], hint="Page 1 is the first page."),
        PageCase(number=4, found=["roses"], absent=["boiler"], hint="The last page exists too."),
        PageCase(
            file=book,
            number=83,
            found=["Madeira"],
            absent=[],
            hint="Read the file named in the state.",
        ),
        PageCase(number=9, found=["4"], absent=[], hint="Say how many pages there are, in digits."),
        PageCase(
            file=book,
            number=121,
            found=["120"],
            absent=[],
            hint="Say how many pages this document has.",
        ),
        PageCase(
            number=0,
            found=["4"],
            absent=["roses"],
            hint="There is no page 0, though pages[-1] exists.",
        ),
        PageCase(
            number=-1,
            found=["4"],
            absent=["boiler", "roses"],
            hint="No page has a negative number.",
        ),
    ]:
        words = sorted(case.found + case.absent)
        given = f"page {case.number} of {case.file}: which of {words} are in the result?"
        expect(given, partial(mentions, case.file, case.number, words), case.found, case.hint)


def check_invented_quotations(invented_quotations: Callable) -> None:
    """Only the quotations that no source has come back, whatever their case and spacing."""
    sources = ["The door is locked\nat  eleven.", "Roses are pruned in February."]
    for case in [
        QuotationCase(
            answer="It is locked at ten.",
            invented=[],
            hint="Only text between quotation marks counts.",
        ),
        QuotationCase(
            answer='It says "The door is Open".',
            invented=["The door is Open"],
            hint="Return the quotation as it is written, without its marks.",
        ),
        QuotationCase(
            answer='It says "pruned in February".',
            invented=[],
            hint="A quotation may be a part of any one of the sources.",
        ),
        QuotationCase(
            answer='It says "roses are PRUNED".', invented=[], hint="Ignore case, on both sides."
        ),
        QuotationCase(
            answer='It says "is\nlocked at eleven".',
            invented=[],
            hint="Make each run of spaces and line breaks one space, on both sides.",
        ),
        QuotationCase(
            answer='It says "the do or".',
            invented=["the do or"],
            hint="Keep one space between words.",
        ),
        QuotationCase(
            answer='It says "in May", "The door" and "at noon".',
            invented=["in May", "at noon"],
            hint="End each quotation at the next mark, and keep their order.",
        ),
        QuotationCase(
            answer="It says “in May” and “The door”.",
            invented=["in May"],
            hint="Curly marks make a quotation too.",
        ),
        QuotationCase(
            answer='It says "eleven. Roses".',
            invented=["eleven. Roses"],
            hint="Do not join the sources: a quotation must be whole in one.",
        ),
    ]:
        given = f"{case.answer!r} and the sources {sources}"
        expect(given, partial(invented_quotations, case.answer, sources), case.invented, case.hint)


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
