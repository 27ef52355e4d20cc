# %% 19.brief
# Code copies the user's words exactly, but a supervisor would say them in its own way. Inside
# `ask`, a ToolRuntime would give you the messages.
def brief(messages: list, request: str) -> str:
    said = [m.text for m in messages if m.type == "human" and m.text != request]
    return "\n".join([*said, request])


# %% 19.without_tools
# Calls and results must be removed together: a provider refuses a conversation that has one without
# the other. Making a new AIMessage leaves the original, which is in the state, unchanged.
from langchain_core.messages import AIMessage


def without_tools(messages: list) -> list:
    spoken = [m for m in messages if m.type != "tool" and m.text]
    return [AIMessage(m.text) if m.type == "ai" else m for m in spoken]


# %% 19.transfer_tool
# The tool runs inside the specialist's own graph, so `Command.PARENT` is what reaches the other
# nodes. The specialist never finishes, so its messages get to the parent only through the update.
from langchain.tools import BaseTool, ToolRuntime, tool
from langchain_core.messages import ToolMessage
from langgraph.types import Command


def transfer_tool(role: str) -> BaseTool:
    @tool(f"transfer_to_{role}", description=f"Hand the user over to the {role}.")
    def transfer(runtime: ToolRuntime) -> Command:
        done = ToolMessage(f"Handed over to the {role}.", tool_call_id=runtime.tool_call_id)
        messages = [*runtime.state["messages"], done]
        return Command(goto=role, update={"messages": messages}, graph=Command.PARENT)

    return transfer
