# %% 11.last_before
# The history comes newest first, so the first match is the one that we want. `next` is a tuple,
# because several nodes can run in the same step.
from langchain_core.runnables import RunnableConfig
from langgraph.pregel import Pregel


def last_before(graph: Pregel, thread: RunnableConfig, node: str) -> RunnableConfig | None:
    for moment in graph.get_state_history(thread):
        if node in moment.next:
            return moment.config
    return None


# %% 11.attend
# A resumed run may stop again, so this is a loop. In a web application each pass through the loop
# is a separate request, and the requests share only the thread's id.
from collections.abc import Callable

from langchain_core.runnables import RunnableConfig
from langgraph.pregel import Pregel
from langgraph.types import Command


def attend(graph: Pregel, inputs: dict, thread: RunnableConfig, decide: Callable) -> dict:
    result = graph.invoke(inputs, thread, version="v2")
    while result.interrupts:
        answer = decide(result.interrupts[0].value)
        result = graph.invoke(Command(resume=answer), thread, version="v2")
    return result.value


# %% 11.review_each
# Ask everything first, and act afterwards. The node starts again after each answer, and only its
# last run gets past the first line. A loop that asked and then bought, one call at a time, would
# buy the first item again for every later question. Only "yes" approves, so an unclear answer
# spends no money.
from langchain_core.messages import ToolMessage
from langchain_core.tools import BaseTool
from langgraph.types import interrupt


def review_each(state: dict, tool: BaseTool) -> dict:
    answered = [(call, interrupt(call["args"])) for call in state["messages"][-1].tool_calls]
    results = []
    for call, answer in answered:
        if answer == "yes":
            results.append(tool.invoke(call))
        else:
            results.append(ToolMessage("Refused.", tool_call_id=call["id"], status="error"))
    return {"messages": results}
