"""Gives every tool call a result that can be saved, so that no tool can block its conversation."""

from typing import Any

from langchain.agents.middleware import AgentMiddleware
from langchain.messages import ToolCall, ToolMessage
from langchain.tools import ToolException
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.types import Command
from pydantic_core import to_jsonable_python

from service.notices import FAILED
from service.redaction import log, without_secrets
from service.tokens import LEFT_OUT


def failure(call: ToolCall, text: str) -> ToolMessage:
    return ToolMessage(text, tool_call_id=call["id"], status="error")


def explain_error(error: Exception, request: Any) -> str:
    """A `ToolException` is written for the model. Any other error is for the log alone."""
    log.error("The tool %s failed", request.tool_call["name"], exc_info=error)
    return without_secrets(str(error)) if isinstance(error, ToolException) else FAILED


class StorableResults(AgentMiddleware):
    """Every later turn loads and saves a result again, so none may be of any size."""

    def __init__(self, limit: int) -> None:
        self.limit = limit

    async def awrap_tool_call(self, request: Any, handler: Any) -> Any:
        result, name = await handler(request), request.tool_call["name"]
        update = result.update if isinstance(result, Command) else None
        messages = update.get("messages") if isinstance(update, dict) else result
        for message in messages if isinstance(messages, list) else [messages]:
            if isinstance(message, ToolMessage):
                message.content = self.content_of(message, name)
                message.artifact = self.artifact_of(message, name)
        return result

    def content_of(self, message: ToolMessage, tool: str) -> Any:
        content = message.content
        if len(str(content)) > self.limit:
            log.warning("The result of %s was cut. See AGENT_MAX_RESULT_CHARACTERS.", tool)
            content = message.text[: self.limit] + LEFT_OUT
        # Half a surrogate pair, as in a badly encoded file name.
        return content.encode(errors="replace").decode() if isinstance(content, str) else content

    def artifact_of(self, message: ToolMessage, tool: str) -> Any:
        """As plain JSON, which the checkpointer can write and the client can read."""
        try:
            artifact = to_jsonable_python(message.artifact, bytes_mode="base64")
            if len(JsonPlusSerializer().dumps_typed(artifact)[1]) > self.limit:
                raise ValueError("it is over AGENT_MAX_RESULT_CHARACTERS")
        except (ValueError, TypeError) as error:
            log.warning("The artifact of %s was dropped: %s", tool, error)
            return None
        return artifact
