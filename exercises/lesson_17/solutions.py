# %% 17.cost
# Each reply's input_tokens covers the whole conversation up to that point, and you pay for it again
# at every call. That is why a long conversation costs much more than its length suggests.
def cost(messages: list, input_price: float, output_price: float) -> float:
    usages = [m.usage_metadata for m in messages if m.type == "ai" and m.usage_metadata]
    read = sum(usage["input_tokens"] for usage in usages)
    written = sum(usage["output_tokens"] for usage in usages)
    return (read * input_price + written * output_price) / 1_000_000


# %% 17.is_inside
# Check where the name leads, and not how it is written. `resolve` follows `..` and links, and
# `is_relative_to` compares whole folder names, which `startswith` does not.
from pathlib import Path


def is_inside(folder: Path, name: str) -> bool:
    return (folder / name).resolve().is_relative_to(folder.resolve())


# %% 17.quarantine
# The rule never looks at what the letter says, so no wording can defeat it. It also never expires:
# the letter stays in the conversation, and the model could obey it ten turns later.
from collections.abc import Callable
from typing import Any

from langchain_core.messages import ToolMessage


def quarantine(request: Any, handler: Callable) -> Any:
    call, messages = request.tool_call, request.state["messages"]
    calls = [each for m in messages if m.type == "ai" for each in m.tool_calls]
    readings = {each["id"] for each in calls if each["name"] == "read_letter"}
    has_read = any(m.type == "tool" and m.tool_call_id in readings for m in messages)
    if has_read and call["name"] == "send_note":
        return ToolMessage("No notes after a letter.", tool_call_id=call["id"], status="error")
    return handler(request)
