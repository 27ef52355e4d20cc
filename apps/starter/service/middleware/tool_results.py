"""Gives every tool call a result that can be saved, so that no tool can block its conversation."""

from typing import Any

from langchain.agents.middleware import wrap_tool_call
from langchain.messages import ToolCall, ToolMessage
from langchain.tools import ToolException
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from pydantic_core import to_jsonable_python

from service.redaction import log, without_secrets

FAILED = "The tool failed, perhaps after it had acted. Tell the user, and do not try again."


def failure(call: ToolCall, text: str) -> ToolMessage:
    return ToolMessage(text, tool_call_id=call["id"], status="error")


def explain_error(error: Exception, request: Any) -> str:
    """A `ToolException` is written for the model. Any other error is for the log alone."""
    log.error("The tool %s failed", request.tool_call["name"], exc_info=error)
    return without_secrets(str(error)) if isinstance(error, ToolException) else FAILED


@wrap_tool_call
async def storable_results(request: Any, handler: Any) -> Any:
    """An artifact becomes plain JSON, which the checkpointer can write and the client can read."""
    result = await handler(request)
    if not isinstance(result, ToolMessage):
        return result
    if isinstance(result.content, str):  # Half a surrogate pair, as in a badly encoded file name.
        result.content = result.content.encode(errors="replace").decode()
    try:
        result.artifact = to_jsonable_python(result.artifact, bytes_mode="base64")
        JsonPlusSerializer().dumps_typed(result.artifact)
    except (ValueError, TypeError) as error:
        log.warning("The artifact of %s was dropped: %s", request.tool_call["name"], error)
        result.artifact = None
    return result
