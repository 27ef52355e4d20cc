"""The graph: a model with two tools, and a node that reports a failed read word for word."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, SystemMessage, ToolMessage
from langchain_core.tools import BaseTool, ToolException, tool
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, ToolRuntime, tools_condition

from helpers import Course
from helpers.documents import DocumentError, Page, read_document

from .passages import excerpt
from .vision import read_by_eye


class AgentState(MessagesState):
    input_file: str | None  # In the state, so that no document can talk the model into another.


class Alfred:
    def __init__(self, course: Course) -> None:
        self.read_pages: Callable[[str], list[Page]] = partial(read_document, partial=True)
        if course.vision_model:
            eye = course.chat_model(course.vision_model, temperature=0)
            self.read_pages = partial(read_by_eye, eye)
        tools = [_reading_tool(self.read_pages), divide]
        model = course.chat_model(temperature=0)
        self._model = model.bind_tools(tools, parallel_tool_calls=False)
        self._dividing = model.bind_tools(tools, tool_choice="divide")
        builder: Any = StateGraph(AgentState).add_edge(START, "assistant")
        builder.add_node("assistant", self._assistant).add_node("apologise", _apologise)
        builder.add_node("tools", ToolNode(tools, handle_tool_errors=_explain))
        builder.add_conditional_edges("assistant", tools_condition)
        builder.add_conditional_edges("tools", _after_tools, ["apologise", "assistant"])
        self.graph = builder.compile().with_config(recursion_limit=12)

    def ask(self, question: str, file: Path | None = None) -> list[BaseMessage]:
        inputs = {"messages": [question], "input_file": file and str(file)}
        return self.graph.invoke(inputs)["messages"]

    def _assistant(self, state: AgentState) -> dict[str, Any]:
        text = "You are Alfred, a butler. Use divide for any division."
        if state.get("input_file"):
            text += " A document is attached. First read it with extract_text."
        prompt = [SystemMessage(text), *state["messages"]]
        reply = self._model.invoke(prompt)
        if _has_new_figure(reply, prompt):
            reply = self._dividing.invoke(prompt)
        notes = [m.artifact for m in state["messages"] if m.type == "tool" and m.artifact]
        if notes and not reply.tool_calls:
            reply.content = "\n".join([reply.text, *dict.fromkeys(notes)])
        return {"messages": [reply]}


def _reading_tool(read_pages: Callable[[str], list[Page]]) -> BaseTool:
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
        asked = [message.text for message in runtime.state["messages"] if message.type == "human"]
        text, note = excerpt(pages, f"{asked[-1]} {topic}")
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


def _has_new_figure(reply: AIMessage, messages: Sequence[BaseMessage]) -> bool:
    """A sign that the model has done a sum in its head."""

    def figures(text: str) -> set[str]:
        return set(re.findall(r"\d\d+", text.replace(",", "")))

    if reply.tool_calls or [m.name for m in messages if m.type == "tool"] != ["extract_text"]:
        return False  # Only just after the first reading, so that this cannot become a loop.
    return bool(figures(reply.text) - figures(" ".join(message.text for message in messages)))


def _explain(error: DocumentError | ZeroDivisionError | ToolException) -> str:
    return f"I am sorry. {error}" if isinstance(error, DocumentError) else f"Error: {error}"


def _after_tools(state: AgentState) -> str:
    return "apologise" if failed_reads(state["messages"]) else "assistant"


def _apologise(state: AgentState) -> dict[str, Any]:
    return {"messages": [AIMessage(failed_reads(state["messages"])[-1])]}
