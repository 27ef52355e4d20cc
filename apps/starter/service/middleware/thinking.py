"""Sends Claude only those of its thinking blocks that it will accept.

A block is tied to the system prompt, tools and messages that came before it, and the newest models
answer 400 if any of those has changed. A new fact or a trimmed conversation changes them. So a
reply is marked with a digest of what came before it, and loses its blocks once that differs.
See https://platform.claude.com/docs/en/build-with-claude/preserved-thinking
"""

import hashlib
import json
from typing import Any

from langchain.agents.middleware import ModelRequest, ModelResponse, wrap_model_call
from langchain_core.utils.function_calling import convert_to_openai_tool

MARK = "thought_after"


def is_thinking(block: Any) -> bool:
    kinds = ("thinking", "redacted_thinking", "reasoning")
    return isinstance(block, dict) and block.get("type") in kinds


def has_thinking(message: Any) -> bool:
    by_claude = message.response_metadata.get("model_provider") == "anthropic"
    return by_claude and any(map(is_thinking, message.content))


def with_valid_thinking(request: ModelRequest) -> tuple[list[Any], str]:
    """The messages to send, and the digest of the whole request."""
    so_far = hashlib.sha256()

    def add(*parts: Any) -> None:
        so_far.update(json.dumps(parts, sort_keys=True, default=str).encode())

    tools = [t if isinstance(t, dict) else convert_to_openai_tool(t) for t in request.tools]
    add(request.system_message and request.system_message.content, tools)
    messages = []
    for message in request.messages:
        if has_thinking(message) and message.response_metadata.get(MARK) != so_far.hexdigest():
            rest = [block for block in message.content if not is_thinking(block)]
            message = message.model_copy(update={"content": rest})
        messages.append(message)
        add(message.type, message.content, getattr(message, "tool_calls", None))
    return messages, so_far.hexdigest()


@wrap_model_call
async def valid_thinking(request: ModelRequest, handler: Any) -> ModelResponse:
    if any(map(has_thinking, request.messages)):
        request = request.override(messages=with_valid_thinking(request)[0])
    response = await handler(request)
    if has_thinking(reply := response.result[0]):
        reply.response_metadata[MARK] = with_valid_thinking(request)[1]
    return response
