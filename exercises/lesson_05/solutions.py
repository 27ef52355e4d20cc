# %% 05.sources
# `dict.fromkeys` drops repeats and keeps the order, which a set would not.
def sources(messages: list) -> list[str]:
    urls: list[str] = []
    for message in messages:
        if message.type == "human":
            urls = []
        elif message.type == "tool":
            urls += [page["url"] for page in message.artifact or []]
    return list(dict.fromkeys(urls))


# %% 05.wrap
# Each outcome goes to whoever can act on it. The model can try another query, so it is told when
# nothing was found. Only you can renew a key, so that error is raised.
from langchain_core.runnables import Runnable
from langchain_core.tools import BaseTool, tool


def wrap(tavily: Runnable) -> BaseTool:
    @tool(response_format="content_and_artifact")
    def search(query: str) -> tuple[str, list]:
        """Search the web."""
        response = tavily.invoke({"query": query})
        if isinstance(response, str):
            return "Nothing was found.", []
        if "error" in response:
            raise response["error"]
        results = response["results"]
        return "\n".join(result["content"] for result in results), results

    return search


# %% 05.build_researcher
# The router is lesson 04's, except that it leaves the loop through `cite`. That node reads the
# artifacts and not the model's words, so the warning appears however sure the model sounds. It
# always writes `sources`, or an earlier question's list would stay in the state.
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.tools import BaseTool
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.prebuilt import ToolNode, tools_condition


class Research(MessagesState):
    sources: list[str]


def build_researcher(model: BaseChatModel, search: BaseTool) -> CompiledStateGraph:
    def assistant(state: Research) -> dict:
        return {"messages": [model.bind_tools([search]).invoke(state["messages"])]}

    def route(state: Research) -> str:
        return "cite" if tools_condition(state["messages"]) == END else "tools"

    def cite(state: Research) -> dict:
        urls = sources(state["messages"])
        warnings = [] if urls else [AIMessage("I have no source for that.")]
        return {"sources": urls, "messages": warnings}

    builder = StateGraph(Research).add_node(assistant).add_node(cite)
    builder.add_node("tools", ToolNode([search]))
    builder.add_edge(START, "assistant").add_edge("tools", "assistant")
    builder.add_conditional_edges("assistant", route, ["tools", "cite"])
    return builder.compile()
