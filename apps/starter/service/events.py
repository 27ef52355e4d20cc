"""What the client is told: a message as a line, an interrupt as an approval, a run as events."""

from collections.abc import Iterator
from typing import Any

from langchain.messages import AIMessage, AIMessageChunk, ToolMessage
from langgraph.types import Interrupt
from pydantic_core import to_jsonable_python


def plain(value: Any) -> Any:
    return to_jsonable_python(value, bytes_mode="base64", inf_nan_mode="null", fallback=str)


def line(message: Any) -> dict[str, Any]:
    calls = [{"name": c["name"], "args": c["args"]} for c in getattr(message, "tool_calls", [])]
    artifact = plain(getattr(message, "artifact", None))
    return {"role": message.type, "text": str(message.text), "calls": calls, "artifact": artifact}


def is_review(waiting: Interrupt) -> bool:
    """Whether it comes from the approval middleware, and not from an agent's own `interrupt`."""
    return isinstance(waiting.value, dict) and "action_requests" in waiting.value


def approval(waiting: Interrupt) -> dict[str, Any]:
    if is_review(waiting):
        actions = [{"name": a["name"], "args": a["args"]} for a in waiting.value["action_requests"]]
    else:
        actions = [{"name": "confirm", "args": {"question": plain(waiting.value)}}]
    return {"id": waiting.id, "actions": actions}


class Narrator:
    """Turns the parts of a graph's stream into events."""

    def __init__(self, earlier: list[Any]) -> None:
        self.told = list(earlier)  # A middleware may write these again.
        self.has_asked = False  # Of several interrupts, the client answers one at a time.

    def events(self, part: dict[str, Any]) -> Iterator[tuple[str, Any]]:
        if part["type"] == "messages":
            chunk, where = part["data"]
            is_reply = isinstance(chunk, AIMessageChunk) and where["langgraph_node"] == "model"
            if is_reply and chunk.text:
                yield "token", {"text": str(chunk.text)}
            return
        for node, update in part["data"].items():
            if node != "__interrupt__":
                yield from (("line", line(message)) for message in self.news(update))
            elif update and not self.has_asked:
                self.has_asked = True
                yield "approval", approval(update[0])

    def news(self, update: Any) -> Iterator[Any]:
        for each in update if isinstance(update, list) else [update]:
            messages = each.get("messages", []) if isinstance(each, dict) else []
            for message in messages if isinstance(messages, list) else [messages]:
                if isinstance(message, AIMessage | ToolMessage) and self.is_new(message):
                    self.told.append(message)
                    yield message

    def is_new(self, message: Any) -> bool:
        return message.id is None or all(message.id != each.id for each in self.told)
