"""The graph: a model with two tools, a check of its answer, and a report of a failed read."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.tools import BaseTool, ToolException, tool
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, ToolRuntime, tools_condition

from helpers import Course
from helpers.documents import DocumentError, Page, read_document

from .passages import budget_for, excerpt
from .replies import require_whole, unsupported_numbers
from .vision import read_by_eye


class AgentState(MessagesState):
    input_file: str | None  # In the state, so that no document can talk the model into another.


class Alfred:
    def __init__(self, course: Course) -> None:
        self.read_pages: Callable[[str], list[Page]] = partial(read_document, partial=True)
        if course.vision_model:
            eye = course.chat_model(course.vision_model, temperature=0)
            self.read_pages = partial(read_by_eye, eye)
        tools = [_reading_tool(self.read_pages, budget_for(course.context_tokens)), divide]
        self._model = course.chat_model(temperature=0).bind_tools(tools, parallel_tool_calls=False)
        builder: Any = StateGraph(AgentState).add_edge(START, "assistant")
        builder.add_node("assistant", self._assistant).add_node("check", _check)
        builder.add_node("tools", ToolNode(tools, handle_tool_errors=_explain))
        builder.add_node("apologise", _apologise)
        builder.add_conditional_edges(
            "assistant", tools_condition, {"tools": "tools", END: "check"}
        )
        builder.add_conditional_edges("tools", _after_tools, ["apologise", "assistant"])
        builder.add_conditional_edges("check", _after_check, ["assistant", END])
        self.graph = builder.compile().with_config(recursion_limit=16)

    def ask(self, question: str, file: Path | None = None) -> list[BaseMessage]:
        inputs = {"messages": [question], "input_file": file and str(file)}
        return self.graph.invoke(inputs)["messages"]

    def _assistant(self, state: AgentState) -> dict[str, Any]:
        text = "You are Alfred, a butler. Use divide for any division."
        if state.get("input_file"):
            text += " A document is attached. First read it with extract_text."
        reply = self._model.invoke([SystemMessage(text), *state["messages"]])
        return {"messages": [require_whole(reply)]}


def _reading_tool(read_pages: Callable[[str], list[Page]], budget: int) -> BaseTool:
    @tool(parse_docstring=True, response_format="content_and_artifact")
    def extract_text(topic: str, runtime: ToolRuntime) -> tuple[str, str]:
        """Read the attached document.

        Args:
            topic: What to look for in the document.
        """
        if not runtime.state.get("input_file"):
            raise DocumentError("No document was attached.")
        pages = read_pages(runtime.state["input_file"])
        if not any(page.text.strip() for page in pages):
            raise DocumentError("I found no text in the document.")
        asked = [m.text for m in runtime.state["messages"] if m.type == "human" and not m.name]
        text, note = excerpt(pages, f"{asked[-1]} {topic}", budget)
        unread = [
            f"(I could not read all of page {p.number}: {p.problem}.)" for p in pages if p.problem
        ]
        return text, "\n".join(filter(None, [note, *unread]))

    return extract_text


@tool
def divide(a: float, b: float) -> float:
    """Divide a by b."""
    return a / b


def failed_reads(messages: Sequence[BaseMessage]) -> list[str]:
    failures = [m.text for m in messages if isinstance(m, ToolMessage) and m.status == "error"]
    return [text for text in failures if text.startswith("I am sorry.")]


def _check(state: AgentState) -> dict[str, Any]:
    """Send back, once, an answer whose numbers have no source. Otherwise add the notes to it."""
    *earlier, answer = state["messages"]
    sources = [m.text for m in earlier if m.type != "ai" and m.name != "check"]
    doubted = ", ".join(unsupported_numbers(answer.text, sources))
    notes = [m.artifact for m in earlier if m.type == "tool" and m.artifact]
    if doubted and state.get("input_file"):
        problem = f"Not found in the document or in a tool's result: {doubted}."
        if [m for m in earlier if m.type == "human"][-1].name != "check":
            advice = "Use a tool to calculate, or give only numbers that the document has."
            return {"messages": [HumanMessage(f"{problem} {advice}", name="check")]}
        notes.append(f"({problem})")
    text = "\n".join([answer.text, *dict.fromkeys(notes)])
    return {
        "messages": [answer.model_copy(update={"content": text})] if notes and answer.text else []
    }


def _after_check(state: AgentState) -> str:
    return "assistant" if state["messages"][-1].name == "check" else END


def _explain(error: DocumentError | ZeroDivisionError | ToolException) -> str:
    return f"I am sorry. {error}" if isinstance(error, DocumentError) else f"Error: {error}"


def _after_tools(state: AgentState) -> str:
    return "apologise" if failed_reads(state["messages"]) else "assistant"


def _apologise(state: AgentState) -> dict[str, Any]:
    return {"messages": [AIMessage(failed_reads(state["messages"])[-1])]}
