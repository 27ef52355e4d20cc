"""Builds the graph from an agent's parts, with the rules that every agent needs."""

from dataclasses import dataclass
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import (
    HumanInTheLoopMiddleware,
    InterruptOnConfig,
    ModelCallLimitMiddleware,
    ToolErrorMiddleware,
)
from langchain.chat_models import BaseChatModel
from langchain.tools import BaseTool, tool

from service import guards, memory, redaction
from service.middleware.briefing import Briefing
from service.middleware.repeats import ask_before_repeating
from service.middleware.replies import ModelFailed, whole_replies
from service.middleware.stopping import Stopping
from service.middleware.synchronous import make_asynchronous
from service.middleware.thinking import valid_thinking
from service.middleware.tool_results import StorableResults, explain_error
from service.notices import EDITED
from service.seam import Context, Parts, Tool
from service.settings import Settings

__all__ = ["ModelFailed", "Traits", "build", "traits"]

# A graph can have only one of each of these, so the agent's own are merged into ours.
MERGED = (HumanInTheLoopMiddleware, ModelCallLimitMiddleware)


@dataclass(frozen=True)
class Traits:
    """What a run must know of an agent, apart from its graph."""

    acting: dict[str, BaseTool]  # The tools that wait for approval, by name.
    guards: list[str]  # The names of the middleware that replies must wait for.


class LastToolErrors(ToolErrorMiddleware):
    """Named apart, so that an agent can have a `ToolErrorMiddleware` of its own."""


def build(model: BaseChatModel, parts: Parts, settings: Settings, **storage: Any) -> Any:
    redaction.learn_secrets(settings.options)
    own = [each for each in parts.middleware if type(each) not in MERGED]
    for each in own:
        make_asynchronous(each)
    reviewed = reviews(parts)
    middleware: list[Any] = [  # From the outermost to the innermost.
        Stopping(reviewed),
        call_limit(parts, settings.max_steps),
        HumanInTheLoopMiddleware({**reviewed}, edit_notice=EDITED),
        StorableResults(settings.max_result_characters),
        ask_before_repeating,
        LastToolErrors(explain_error),
        *own,
        guards.sealed_results,
        Briefing(settings.context_tokens),
        valid_thinking,
        whole_replies,
    ]
    return create_agent(
        model,
        list(tools_by_name(parts).values()),
        system_prompt=parts.prompt,
        middleware=middleware,
        context_schema=Context,
        **parts.options,
        **storage,
    )


def as_tool(given: Tool) -> BaseTool:
    return given if isinstance(given, BaseTool) else tool(given)


def tools_by_name(parts: Parts) -> dict[str, BaseTool]:
    """Of two tools with one name, `create_agent` would drop the first without a word."""
    found: dict[str, Tool] = {}
    ours = [memory.remember] if parts.remembers else []
    for given in [*parts.reading, *parts.acting, *ours]:
        name = as_tool(given).name
        if found.setdefault(name, given) is not given:
            where = ", counting the service's own" if given is memory.remember else ""
            raise ValueError(f"Two tools are named {name}{where}. Give yours another name.")
    return {name: as_tool(given) for name, given in found.items()}


def reviews(parts: Parts) -> dict[str, InterruptOnConfig]:
    """How each tool that needs approval is reviewed."""
    review = InterruptOnConfig(allowed_decisions=["approve", "edit", "reject"])
    found = {as_tool(given).name: review for given in parts.acting}
    for each in parts.middleware:
        if type(each) is HumanInTheLoopMiddleware:
            found |= each.interrupt_on
    return found


def traits(parts: Parts) -> Traits:
    brought = [one for each in parts.middleware for one in getattr(each, "tools", [])]
    reviewed, every = reviews(parts), [*brought, *tools_by_name(parts).values()]
    own = [each for each in parts.middleware if type(each) not in MERGED]
    return Traits(
        acting={each.name: each for each in every if each.name in reviewed},
        guards=[each.name for each in own if guards.may_guard(each) and not parts.streams],
    )


def call_limit(parts: Parts, max_steps: int) -> ModelCallLimitMiddleware:
    for each in parts.middleware:
        if type(each) is ModelCallLimitMiddleware:
            return ModelCallLimitMiddleware(
                run_limit=min(max_steps, each.run_limit or each.thread_limit or max_steps),
                thread_limit=each.thread_limit,
                exit_behavior=each.exit_behavior,
            )
    return ModelCallLimitMiddleware(run_limit=max_steps)
