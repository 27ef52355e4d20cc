# %% 04.route
# One reply can hold several calls, and `ToolNode` runs them all, so a single purchase among them
# must send the whole reply for approval. Lesson 11 builds that step.
from langgraph.graph import END


def route(state: dict) -> str:
    calls = state["messages"][-1].tool_calls
    if any(call["name"] == "buy" for call in calls):
        return "approval"
    return "tools" if calls else END


# %% 04.rounds
# The messages already hold the count, so the state needs no counter that someone must reset.
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage


def rounds(messages: list[BaseMessage]) -> int:
    count = 0
    for message in messages:
        if isinstance(message, HumanMessage):
            count = 0
        elif isinstance(message, AIMessage) and message.tool_calls:
            count += 1
    return count


# %% 04.build_patient_agent
# The new decision comes after the tools, not before them. At that point every call has its answer,
# so the conversation stays valid and the next question can continue from it. `rounds`, from the
# previous exercise, counts only the current turn, so each question gets the whole limit.
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.prebuilt import ToolNode, tools_condition


def build_patient_agent(model: BaseChatModel, tools: list, limit: int) -> CompiledStateGraph:
    def assistant(state: MessagesState) -> dict:
        return {"messages": [model.bind_tools(tools).invoke(state["messages"])]}

    def give_up(state: MessagesState) -> dict:
        return {"messages": [AIMessage("I am sorry, I could not finish that.")]}

    def after_tools(state: MessagesState) -> str:
        return "give_up" if rounds(list(state["messages"])) >= limit else "assistant"

    builder = StateGraph(MessagesState)
    builder.add_node(assistant)
    builder.add_node("tools", ToolNode(tools))
    builder.add_node(give_up)
    builder.add_edge(START, "assistant")
    builder.add_conditional_edges("assistant", tools_condition)
    builder.add_conditional_edges("tools", after_tools, ["assistant", "give_up"])
    builder.add_edge("give_up", END)
    return builder.compile()
