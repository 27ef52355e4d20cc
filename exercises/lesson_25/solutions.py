# %% 25.as_tool
# The sub-agent is sent only the question, and the main agent gets only the answer. The pages go
# in the artifact, where code can check citations against them at no cost in tokens.
from typing import Any

from langchain_core.tools import BaseTool, tool


def as_tool(researcher: Any) -> BaseTool:
    @tool(response_format="content_and_artifact")
    def ask_researcher(question: str) -> tuple[str, dict]:
        """Have a researcher look up the answer to one question."""
        messages = researcher.invoke({"messages": [question]})["messages"]
        sources: dict[str, str] = {}
        for message in messages:
            if message.type == "tool":
                sources |= message.artifact or {}
        return messages[-1].text, sources

    return ask_researcher


# %% 25.build_reviser
# A revision can be worse than its draft, so we keep them all and choose at the end. After a crash
# the function starts again from its first line, and each finished task returns its saved result.
from collections.abc import Callable
from typing import Any

from langgraph.func import entrypoint, task


def build_reviser(criticize: Callable, revise: Callable, checkpointer: Any) -> Any:
    criticize_step, revise_step = task(criticize), task(revise)

    @entrypoint(checkpointer=checkpointer)
    def reviser(draft: str) -> str:
        faults = criticize_step(draft).result()
        tried = [(draft, len(faults))]
        while faults and len(tried) < 3:
            draft = revise_step(draft, faults).result()
            faults = criticize_step(draft).result()
            tried.append((draft, len(faults)))
        return min(tried, key=lambda pair: pair[1])[0]

    return reviser


# %% 25.build_explorer
# The choice of what to ask next is made in one place, after a whole round has finished. If each
# researcher made it, two of them could send the same question, or pass the limit together.
import operator
from collections.abc import Callable
from typing import Annotated, Any, TypedDict

from langgraph.graph import START, StateGraph
from langgraph.types import Send


class Search(TypedDict):
    questions: Annotated[list[str], operator.add]
    findings: Annotated[dict[str, str], operator.or_]


def build_explorer(research: Callable, limit: int) -> Any:
    def look_up(question: str) -> dict:
        finding, more = research(question)
        return {"findings": {question: finding}, "questions": more}

    def next_round(state: Search) -> list[Send]:
        allowed = list(dict.fromkeys(state["questions"]))[:limit]
        return [Send("look_up", each) for each in allowed if each not in state["findings"]]

    builder: Any = StateGraph(Search)
    builder.add_node(look_up).add_node("gather", lambda state: {})
    builder.add_edge(START, "gather").add_edge("look_up", "gather")
    builder.add_conditional_edges("gather", next_round)
    return builder.compile()
