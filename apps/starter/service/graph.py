"""Builds the graph from an agent's parts, with the rules that every agent needs."""

import logging
from collections.abc import Awaitable, Callable
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import (
    HumanInTheLoopMiddleware,
    InterruptOnConfig,
    ModelCallLimitMiddleware,
    ModelRequest,
    ModelResponse,
    wrap_model_call,
    wrap_tool_call,
)
from langchain.chat_models import BaseChatModel
from langchain.messages import SystemMessage, ToolMessage, trim_messages
from langgraph.errors import GraphBubbleUp

from service import memory
from service.seam import Context, Parts
from service.settings import Settings

PROMPT_TOKENS = 6000  # Of earlier messages. All of them are kept, but only the latest are sent.
EDITED = "The user changed this call before it ran."
Handler = Callable[[ModelRequest[Context]], Awaitable[ModelResponse]]


class ModelFailed(Exception):
    """Its message is fit for the user. A provider's own is not, since it may quote the key."""


@wrap_model_call
async def brief(request: ModelRequest[Context], handler: Handler) -> ModelResponse:
    """Choose what the model sees: the prompt, this user's facts, and the latest turns."""
    assert request.runtime.store
    known = await memory.facts(request.runtime.store, request.runtime.context.user)
    prompt = request.system_message.text if request.system_message else ""
    prompt += "".join(f"\nAbout the user: {fact}" for fact in known.values())
    messages = request.messages
    turn = max(index for index, message in enumerate(messages) if message.type == "human")
    earlier: list[Any] = trim_messages(
        messages[:turn], max_tokens=PROMPT_TOKENS, token_counter="approximate", start_on="human"
    )
    shown = [*earlier, *messages[turn:]]
    return await handler(request.override(system_message=SystemMessage(prompt), messages=shown))


@wrap_model_call
async def whole_replies(request: ModelRequest[Context], handler: Handler) -> ModelResponse:
    """Let no reply into the conversation unless the model finished it."""
    try:
        response = await handler(request)
    except Exception as error:
        if getattr(error, "code", None) == "no_recording":
            raise ModelFailed("The recording has no answer to that. Set AGENT_MODEL.") from None
        raise ModelFailed(f"The model failed with {type(error).__name__}.") from None
    reply: Any = response.result[-1]
    about = reply.response_metadata  # Ollama's client has only its own name for the ending.
    ending = about.get("normalized_finish_reason") or about.get("done_reason") or ""
    if not ending.startswith(("stop", "tool_call")) or reply.invalid_tool_calls:
        raise ModelFailed("The model's reply was cut off.")
    if not (reply.text or reply.tool_calls):
        raise ModelFailed("The model's reply was empty.")
    return response


@wrap_tool_call
async def report_failures(request: Any, handler: Callable[[Any], Awaitable[Any]]) -> Any:
    """A tool that raises would raise again on every resume, and so block its conversation."""
    try:
        return await handler(request)
    except GraphBubbleUp:  # An interrupt, which is no failure.
        raise
    except Exception:
        logging.getLogger("uvicorn.error").exception("A tool failed")
        text = "The tool failed, perhaps after it had acted. Tell the user, and do not try again."
        return ToolMessage(text, tool_call_id=request.tool_call["id"], status="error")


def build(model: BaseChatModel, parts: Parts, settings: Settings, **storage: Any) -> Any:
    review = InterruptOnConfig(allowed_decisions=["approve", "edit", "reject"])
    middleware: list[Any] = [
        ModelCallLimitMiddleware(run_limit=settings.max_steps),
        HumanInTheLoopMiddleware({each.name: review for each in parts.acting}, edit_notice=EDITED),
        *parts.middleware,
        brief,
        whole_replies,
        report_failures,
    ]
    return create_agent(
        model,
        [*parts.reading, *parts.acting, memory.remember],
        system_prompt=parts.prompt,
        middleware=middleware,
        context_schema=Context,
        **parts.options,
        **storage,
    )
