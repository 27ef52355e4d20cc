"""Lets no reply into the conversation unless the model finished it, and its calls are sound."""

import json
from typing import Any
from uuid import uuid4

from langchain.agents.middleware import ModelRequest, ModelResponse, wrap_model_call
from langchain.messages import AIMessage, AIMessageChunk
from langchain_core.callbacks import AsyncCallbackHandler
from langchain_core.exceptions import (
    ContextOverflowError,
    IncompleteStreamError,
    ModelError,
    ModelRefusalError,
)

from helpers.clients.thinking import END, START, without_thinking
from service.storable import is_storable

CUT_OFF = "The model's reply was cut off."
REFUSED = "The model declined to answer that. Ask in another way, or start a new conversation."
MALFORMED = "The model's reply had a malformed tool call, so nothing in it was run."
UNREACHED = "The model did not answer. Try again soon. The service's log says why."
TOO_LONG = "That is more than the model can read at once. Send a shorter message."
REPLY = "the reply"  # Tags the call whose words are for the user.
# Most clients give the first. Others, such as Ollama's, have only their provider's own name.
NAMES_OF_THE_ENDING = ("normalized_finish_reason", "done_reason", "finish_reason", "stop_reason")


class ModelFailed(ModelError):
    """Its message is fit for the user. A provider's own is not, since it may quote the key."""

    @property
    def is_retryable(self) -> bool:  # type: ignore[override]  # For ModelRetryMiddleware.
        return getattr(self.__cause__, "is_retryable", True)


class RawCalls(AsyncCallbackHandler):
    """Keeps streamed calls as they were written. LangChain's own copy completes broken JSON by
    a guess, which reads the first half of `{"quantity": 12}` as 1."""

    def __init__(self) -> None:
        self.chunks: list[AIMessageChunk] = []

    async def on_llm_new_token(self, token: Any, *, chunk: Any = None, **details: Any) -> None:
        if chunk and getattr(chunk.message, "tool_call_chunks", None):
            self.chunks.append(chunk.message)

    def are_whole(self) -> bool:
        try:
            for call in (AIMessageChunk(content="") + self.chunks).tool_call_chunks:
                json.loads(call["args"] or "{}", strict=False)
        except ValueError:
            return False
        return True


@wrap_model_call
async def whole_replies(request: ModelRequest, handler: Any) -> ModelResponse:
    raw, others = RawCalls(), request.model.callbacks or []
    listeners = [raw, *(others if isinstance(others, list) else others.handlers)]
    tags = [*(request.model.tags or []), REPLY]
    watched = request.model.model_copy(update={"callbacks": listeners, "tags": tags})
    try:
        response = await handler(request.override(model=watched))
    except Exception as error:
        raise ModelFailed(explain(error)) from error
    reply = response.result[0]
    drop_thinking(reply)
    check(reply, raw)
    give_unique_ids(reply, request.state)
    return response


def is_overflow(error: BaseException | None) -> bool:
    # LangChain's class misses OpenAI's own code, and the words of vLLM and llama.cpp.
    said = f"{getattr(error, 'code', '')} {error}"
    signs = ("context_length_exceeded", "maximum context length", "available context size")
    return isinstance(error, ContextOverflowError) or any(sign in said for sign in signs)


def explain(error: Exception) -> str:
    if is_overflow(error):
        return TOO_LONG
    match error:
        case ModelRefusalError():
            return REFUSED
        case IncompleteStreamError():
            return CUT_OFF
    if getattr(error, "code", None) == "no_recording":
        return "The recording has no answer to that. Set AGENT_MODEL."
    return UNREACHED


def drop_thinking(reply: AIMessage) -> None:
    """Some servers leave a model's <think> block in its text."""
    text = reply.text.lstrip()
    if isinstance(reply.content, str) and (text.startswith(START) or f"{END}\n" in text):
        try:
            reply.content = without_thinking(reply.content)
        except ValueError:
            raise ModelFailed(CUT_OFF) from None


def check(reply: AIMessage, raw: RawCalls) -> None:
    named = (reply.response_metadata.get(name) for name in NAMES_OF_THE_ENDING)
    ending = str(next(filter(None, named), "")).lower()
    if ending.startswith(("refusal", "content_filter")):
        raise ModelFailed(REFUSED)
    if not ending.startswith(("stop", "end_turn", "tool_")):
        raise ModelFailed(CUT_OFF)
    if reply.invalid_tool_calls or not raw.are_whole() or not is_storable(reply.tool_calls):
        raise ModelFailed(MALFORMED)
    if not (reply.text or reply.tool_calls):
        raise ModelFailed("The model's reply was empty.")


def give_unique_ids(reply: AIMessage, state: Any) -> None:
    """A result is matched to its call by id, and a message replaces any other that has its id."""
    earlier, count = state["messages"], state.get("thread_model_call_count", 0)
    if any(message.id == reply.id for message in earlier):
        reply.id = str(uuid4())
    ids = [call["id"] for call in reply.tool_calls]
    # Some servers use the same ids in every reply. `action_key` tells those apart by the length of
    # the conversation, which repeats too once a middleware has removed messages.
    was_shortened = count > len([message for message in earlier if message.type == "ai"])
    may_repeat = was_shortened and isinstance(reply.content, str)  # Blocks hold their own ids.
    if not all(ids) or len(set(ids)) < len(ids) or may_repeat:
        for place, call in enumerate(reply.tool_calls):
            call["id"] = f"call_{count}_{place}"  # Not random, so that it can be replayed.
