"""Lesson 04's agent, with tools for arithmetic."""

import json
import os

from langchain.chat_models import init_chat_model
from langchain_core.tools import ToolException, tool
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition


@tool
def add(a: int, b: int) -> int:
    """Add a and b."""
    return a + b


@tool
def multiply(a: int, b: int) -> int:
    """Multiply a and b."""
    return a * b


@tool
def divide(a: float, b: float) -> float:
    """Divide a by b."""
    return a / b


tools = [add, multiply, divide]
OPTIONS = os.environ.get("AGENT_OPTIONS") or '{"model_provider": "openai", "temperature": 0}'


def assistant(state: MessagesState) -> dict:
    model = init_chat_model(os.environ["AGENT_MODEL"], **json.loads(OPTIONS))
    return {"messages": [model.bind_tools(tools).invoke(state["messages"])]}


builder = StateGraph(MessagesState).add_node(assistant)
builder.add_node("tools", ToolNode(tools, handle_tool_errors=(ZeroDivisionError, ToolException)))
builder.add_edge(START, "assistant").add_edge("tools", "assistant")
builder.add_conditional_edges("assistant", tools_condition)
graph = builder.compile().with_config(recursion_limit=12)
