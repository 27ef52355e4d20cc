"""Messages, tool calls and states as rows."""

from collections.abc import Mapping
from pprint import pformat
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ChatMessage, RemoveMessage, ToolMessage
from pydantic import BaseModel

from helpers.display.layout import Block, Row, Text

ROLE_COLOURS = {"human": "blue", "ai": "green", "tool": "amber"}


def blocks(value: Any) -> list[Block]:
    match value:
        case BaseMessage():
            return [_message(value)]
        case {"type": "tool_call", "name": _, "args": Mapping()}:
            return [_call(value)]
        case BaseModel():
            return blocks(dict(value))
        case Mapping() if value:
            return [Row(str(key), blocks(item)) for key, item in value.items()]
        case tuple() if hasattr(value, "next") and hasattr(value, "values"):  # A StateSnapshot.
            return blocks({**value.values, "(next)": value.next})
        case [*items] if any(map(_is_message_or_call, items)):
            return [block for item in items for block in blocks(item)]
        case str() if value:
            return [Text(value)]
    return [Text(pformat(value, width=90, compact=True, sort_dicts=False), code=True)]


def _is_message_or_call(value: Any) -> bool:
    is_call = isinstance(value, Mapping) and value.get("type") == "tool_call"
    return is_call or isinstance(value, BaseMessage)


def _message(message: BaseMessage) -> Row:
    role = message.role if isinstance(message, ChatMessage) else message.type
    role = role.removesuffix("MessageChunk").lower()
    body = _content(message)
    if isinstance(message, RemoveMessage):
        body = [Text(f"id {message.id}", code=True)]
    elif isinstance(message, ToolMessage):
        failed = message.status == "error"
        note = " ".join(filter(None, [message.name, message.tool_call_id]))
        note += " failed" if failed else ""
        text = "\n".join(part.text for part in body)
        return Row(role, [Text(text, code=True, note=note)], "red" if failed else "amber")
    elif isinstance(message, AIMessage):
        body += map(_call, message.tool_calls)
        for call in message.invalid_tool_calls:
            body.append(Text(f"{call['name']}({call['args']})", code=True, note="not valid JSON"))
    return Row(role, body or [Text("", note="empty")], ROLE_COLOURS.get(role, "grey"))


def _content(message: BaseMessage) -> list[Text]:
    if isinstance(message.content, str):
        return [Text(message.content)] if message.content else []
    return [
        Text(part["text"]) if part["type"] == "text" else Text("", note=part["type"])
        for part in message.content_blocks
        if part["type"] != "tool_call"
    ]


def _call(call: Mapping[str, Any]) -> Text:
    # Sorted, because some servers send the arguments in a different order each time.
    arguments = ", ".join(f"{name}={value!r}" for name, value in sorted(call["args"].items()))
    return Text(f"→ {call['name']}({arguments})", code=True, note=call.get("id") or "")
