# %% 23.use_up
# A tool changes the state only through the update that it returns. Changing `runtime.state` in
# place would also change the caller's dict, and a checkpointer might never see it. Every path
# returns a ToolMessage, because every call must have an answer.
from langchain.tools import ToolRuntime
from langchain_core.messages import ToolMessage
from langgraph.types import Command


def use_up(item: str, runtime: ToolRuntime) -> Command:
    stock = dict(runtime.state["stock"])
    text = "None left."
    if stock.get(item):
        stock[item] -= 1
        text = "Used."
    reply = ToolMessage(text, tool_call_id=runtime.tool_call_id)
    return Command(update={"stock": stock, "messages": [reply]})


# %% 23.shorten
# The start of a result often says what it was, which a bare marker does not. The messages in the
# request are the very objects that the state holds, so we shorten copies.
from collections.abc import Callable
from typing import Any


def shorten(request: Any, handler: Callable) -> Any:
    results = [message for message in request.messages if message.type == "tool"]
    short = {m.id: m.model_copy(update={"content": m.text[:20]}) for m in results[:-1]}
    return handler(request.override(messages=[short.get(m.id, m) for m in request.messages]))


# %% 23.build_personal
# One agent serves every user, since all that differs comes from the runtime context. The better
# model is paid for only after the cheap one has made a call that failed.
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import dynamic_prompt, wrap_model_call


def build_personal(cheap: Any, best: Any, tools: list) -> Any:
    @dynamic_prompt
    def prompt(request: Any) -> str:
        return f"You serve {request.runtime.context['user']}."

    @wrap_model_call
    def choose(request: Any, handler: Any) -> Any:
        offered = [each for each in tools if each.name in request.runtime.context["allowed"]]
        last = request.messages[-1]
        failed = last.type == "tool" and last.status == "error"
        return handler(request.override(model=best if failed else cheap, tools=offered))

    return create_agent(cheap, tools, middleware=[prompt, choose])
