"""Chooses what the model sees: the prompt, this user's facts, and as many turns as fit."""

from typing import Any

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain.messages import SystemMessage
from langchain_core.messages.utils import count_tokens_approximately

from service import memory, tokens
from service.middleware.replies import ModelFailed, is_overflow
from service.middleware.thinking import has_thinking
from service.redaction import log

UNKNOWN_CONTEXT = 8192
PAST_TOKENS = 6000  # For facts and earlier turns together, however large the context: it is billed.
SMALL_TURN = 300


def context_of(model: Any) -> int:
    listed = (model.profile or {}).get("max_input_tokens")
    return getattr(model, "num_ctx", None) or listed or UNKNOWN_CONTEXT


class Briefing(AgentMiddleware):
    def __init__(self, context_tokens: int | None) -> None:
        self.context_tokens = context_tokens

    async def awrap_model_call(self, request: Any, handler: Any) -> ModelResponse:
        kept = await memory.facts(request.runtime.store, request.runtime.context.user)
        facts = list(kept.values())
        room = (self.context_tokens or context_of(request.model)) * 7 // 8  # The rest is the reply.
        for _ in range(3):
            fitted = fit(request, facts, room)
            try:
                return await handler(fitted)
            except ModelFailed as error:
                if not is_overflow(error.__cause__):
                    raise
            log.warning("A prompt was too long for the model. Set AGENT_CONTEXT_TOKENS lower.")
            room = (fixed_tokens(fitted) + tokens.in_messages(fitted.messages)) // 2
        return await handler(fit(request, facts, room))


def fixed_tokens(request: ModelRequest) -> int:
    prompt = request.system_message.text if request.system_message else ""
    return tokens.in_text(prompt) + count_tokens_approximately([], tools=request.tools)


def fit(request: ModelRequest, facts: list[str], room: int) -> ModelRequest:
    *earlier, current = turns_of(request.messages)
    room -= fixed_tokens(request)
    if any(map(has_thinking, current)):
        # Claude needs its thinking back within a turn, so the prompt must stay as it was.
        just_kept = memory.kept_in(current)
        facts = [fact for fact in facts if fact not in just_kept]
    about = memory.for_prompt(facts, min(memory.FACT_TOKENS, room // 2))
    room -= tokens.in_text(about)
    # Long results must leave a little room, or the model forgets what the question refers to.
    reserved = min(room // 8, sum(map(tokens.in_messages, earlier)))
    current = with_shorter_results(current, room - reserved)
    room = min(room - tokens.in_messages(current), PAST_TOKENS - tokens.in_text(about))
    system = extended(request.system_message, about)
    return request.override(system_message=system, messages=[*latest(earlier, room), *current])


def extended(system: SystemMessage | None, more: str) -> SystemMessage | None:
    if not more:
        return system
    content = system.content if system else ""
    if isinstance(content, str):
        return SystemMessage(content + more)
    return SystemMessage([*content, {"type": "text", "text": more}])


def turns_of(messages: list[Any]) -> list[list[Any]]:
    """Each of the user's messages, with all that followed it."""
    turns: list[list[Any]] = [[]]
    for message in messages:
        if message.type == "human" and turns[-1]:
            turns.append([])
        turns[-1].append(message)
    return turns


def with_shorter_results(turn: list[Any], room: int) -> list[Any]:
    """The turn under way, with its longest results cut to fit. The question is never cut."""
    if tokens.in_messages(turn) <= room or not any(each.type == "tool" for each in turn):
        return turn
    log.warning("A tool's result was shortened to fit the model. See AGENT_CONTEXT_TOKENS.")
    limit = room
    while True:
        cut = [tokens.shortened(m, max(limit, 100)) if m.type == "tool" else m for m in turn]
        if tokens.in_messages(cut) <= room or limit <= 100:
            return cut
        limit = limit * 3 // 4


def latest(turns: list[list[Any]], room: int) -> list[Any]:
    """The newest turns that fit. A long one gets half of the room that is left, and no more."""
    everything = [message for turn in turns for message in turn]
    if tokens.in_messages(everything) <= room:
        return everything
    chosen: list[Any] = []
    for turn in reversed(turns):
        share = max(room // 2, SMALL_TURN)
        if tokens.in_messages(turn) > share:
            turn = abridged(turn, share)
        room -= tokens.in_messages(turn)
        if room < 0:
            break
        chosen = turn + chosen
    return chosen


def abridged(turn: list[Any], room: int) -> list[Any]:
    """The start of the question and of the final answer, without the calls between them."""
    question = tokens.shortened(turn[0], room // 2)
    if turn[-1].type != "ai" or turn[-1].tool_calls:
        return [question]
    return [question, tokens.shortened(turn[-1], room - tokens.in_messages([question]) - 5)]
