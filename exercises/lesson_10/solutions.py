# %% 10.intermediate_steps
# The arguments are in one message and the result in another, and the id joins them.
def intermediate_steps(messages: list) -> list[tuple]:
    results = {m.tool_call_id: m.text for m in messages if m.type == "tool"}
    calls = [call for m in messages if m.type == "ai" for call in m.tool_calls]
    return [(call["name"], call["args"], results[call["id"]]) for call in calls]


# %% 10.build_careful
# The decision is written once, and the two methods differ only in the `await`. A refused call still
# gets its `ToolMessage`, since every call needs an answer.
from collections.abc import Callable
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import AgentMiddleware
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import ToolMessage
from langchain_core.runnables import Runnable


def build_careful(model: BaseChatModel, tools: list, allow: Callable) -> Runnable:
    def refusal(call: dict) -> ToolMessage | None:
        if allow(call["name"], call["args"]):
            return None
        return ToolMessage("That is not allowed.", tool_call_id=call["id"], status="error")

    class Careful(AgentMiddleware):
        def wrap_tool_call(self, request: Any, handler: Callable) -> Any:
            return refusal(request.tool_call) or handler(request)

        async def awrap_tool_call(self, request: Any, handler: Callable) -> Any:
            return refusal(request.tool_call) or await handler(request)

    return create_agent(model, tools, middleware=[Careful()])


# %% 10.as_executor
# Convert the input on the way in and the output on the way out, and let `assign` keep the input.
# With this wrapper you can replace the agent today, and update its callers one at a time.
from langchain_core.runnables import Runnable, RunnablePassthrough


def as_executor(agent: Runnable) -> Runnable:
    def to_messages(old: dict) -> dict:
        return {"messages": [old["input"]]}

    def to_text(state: dict) -> str:
        return state["messages"][-1].text

    return RunnablePassthrough.assign(output=to_messages | agent | to_text)


# %% 10.migrate
# `run_limit` starts again at each question, as `max_iterations` did. The other option,
# `thread_limit`, counts over a whole conversation: after three calls, Alfred would never answer on
# that thread again.
from langchain.agents import create_agent
from langchain.agents.middleware import ModelCallLimitMiddleware
from langchain_core.language_models import BaseChatModel
from langchain_core.runnables import Runnable
from langgraph.checkpoint.memory import InMemorySaver


def migrate(model: BaseChatModel, tools: list) -> Runnable:
    return create_agent(
        model,
        tools,
        system_prompt="You are Alfred.",
        checkpointer=InMemorySaver(),
        middleware=[ModelCallLimitMiddleware(run_limit=3)],
    )
