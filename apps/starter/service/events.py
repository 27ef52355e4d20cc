"""What the client is told: a message as a line, and a run as events."""

from collections.abc import Iterator
from typing import Any

from langchain.messages import AIMessage, AIMessageChunk, ToolMessage

from helpers.clients.thinking import AnswerFilter

# isort: split
from service.approvals import approval
from service.guards import was_changed
from service.middleware.replies import REPLY
from service.notices import AT_THE_LIMIT, for_the_user
from service.storable import plain

Events = Iterator[tuple[str, Any]]


def line(message: Any) -> dict[str, Any]:
    calls = [{"name": c["name"], "args": c["args"]} for c in getattr(message, "tool_calls", [])]
    artifact, text = plain(getattr(message, "artifact", None)), str(message.text)
    if was_changed(message):
        artifact = None
    if message.type == "tool" or (message.type == "ai" and text.startswith(AT_THE_LIMIT)):
        text = for_the_user(text)
    return {"role": message.type, "text": text, "calls": calls, "artifact": artifact}


class Narrator:
    """Turns the parts of a graph's stream, or else its last state, into events."""

    def __init__(self, earlier: list[Any]) -> None:
        self.told = {message.id for message in earlier}  # A middleware may write these again.
        self.has_asked = False  # Of several interrupts, the client answers one at a time.
        self.answer = AnswerFilter()

    def events(self, part: dict[str, Any]) -> Events:
        if part["type"] == "messages":
            chunk, where = part["data"]
            is_reply = isinstance(chunk, AIMessageChunk) and REPLY in where.get("tags", [])
            if is_reply and (text := self.answer.feed(str(chunk.text))):
                yield "token", {"text": text}
            return
        self.answer = AnswerFilter()
        for node, update in part["data"].items():
            if node == "__interrupt__":
                yield from self.question(update)
                continue
            for each in update if isinstance(update, list) else [update]:
                messages = each.get("messages", []) if isinstance(each, dict) else []
                yield from self.lines(messages if isinstance(messages, list) else [messages])

    def lines(self, messages: list[Any]) -> Events:
        for message in messages:
            is_new = getattr(message, "id", None) is None or message.id not in self.told
            if isinstance(message, AIMessage | ToolMessage) and is_new:
                self.told.add(message.id)
                yield "line", line(message)

    def question(self, interrupts: Any) -> Events:
        if interrupts and not self.has_asked:
            self.has_asked = True
            yield "approval", approval(interrupts[0])
