from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from langchain.agents import create_agent
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.config import get_config

from helpers.exercises import expect

from ..graph_errors import hint_for_string_end
from ..scripted import ScriptedModel, asks_for, outline


def check_as_tool(as_tool: Callable) -> None:
    """The researcher starts clean each time, and only its answer reaches the main agent."""

    @tool(response_format="content_and_artifact")
    def search(query: str) -> tuple[str, dict | None]:
        """Search."""
        return f"A page on {query}.", None if query == "nothing" else {query: "A page."}

    def run(queries: list[str]) -> dict:
        calls = [asks_for((query, "search", {"query": query})) for query in queries]
        model = ScriptedModel(replies=[*calls, "Bird.", "Axel."])
        made = as_tool(create_agent(model, [search]))
        call = {"type": "tool_call", "id": "1", "name": "ask_researcher"}
        first, second = (made.invoke(call | {"args": {"question": q}}) for q in ("Who?", "And?"))
        return {
            "name": made.name,
            "results": [(first.text, first.artifact), (second.text, second.artifact)],
            "the second run was sent": outline(model.requests[-1]),
        }

    def judge(queries: list, hint: str) -> None:
        pages = {query: "A page." for query in queries if query != "nothing"}
        expected = {
            "name": "ask_researcher",
            "results": [("Bird.", pages), ("Axel.", {})],
            "the second run was sent": [("human", "And?")],
        }
        given = f"two questions to a scripted researcher, which searches for {queries} in the first"
        expect(given, partial(run, queries), expected, hint)

    judge(
        queries=["rats"],
        hint="Send only the question. Return the last message's text, and the pages.",
    )
    judge(queries=["rats", "cooks"], hint="Merge the artifacts of all the searches.")
    judge(queries=["nothing", "rats"], hint="An artifact may be None.")


def check_build_reviser(build_reviser: Callable) -> None:
    """It revises at most twice, keeps the best draft, and repeats no finished step."""

    def run(counts: list[int], crash_at: int) -> dict:
        steps: list[str] = []

        def step(name: str) -> None:
            steps.append(name)
            if len(steps) == crash_at:
                raise ConnectionError

        def criticize(draft: str) -> list[str]:
            step(f"criticize {draft}")
            return [f"fault in {draft}"] * counts["CBA".index(draft)]

        def revise(draft: str, faults: list[str]) -> str:
            step(f"revise {draft}" if faults[0] == f"fault in {draft}" else "the wrong faults")
            return {"C": "B", "B": "A"}[draft]

        reviser = build_reviser(criticize, revise, InMemorySaver())
        thread = {"configurable": {"thread_id": "1"}}
        with suppress(ConnectionError):
            return {"result": reviser.invoke("C", thread), "steps": steps}
        return {"result": reviser.invoke(None, thread), "steps": steps}

    every = ["criticize C", "revise C", "criticize B", "revise B", "criticize A"]

    def judge(counts: list, crash_at: int, result: str, steps: list, hint: str) -> None:
        given = f"draft C, revised to B and then A, with {counts} faults"
        given += f"; step {crash_at} crashes, and the run is resumed" if crash_at else ""
        expect(given, partial(run, counts, crash_at), {"result": result, "steps": steps}, hint)

    judge(
        counts=[0],
        crash_at=0,
        result="C",
        steps=every[:1],
        hint="A draft with no faults is not revised.",
    )
    judge(
        counts=[2, 0],
        crash_at=0,
        result="B",
        steps=every[:3],
        hint="Stop as soon as there are no faults.",
    )
    judge(
        counts=[3, 2, 1],
        crash_at=0,
        result="A",
        steps=every,
        hint="Revise at most twice, and criticize the last revision too.",
    )
    judge(
        counts=[2, 1, 3],
        crash_at=0,
        result="B",
        steps=every,
        hint="Return the draft with the fewest faults.",
    )
    judge(
        counts=[1, 1, 1],
        crash_at=0,
        result="C",
        steps=every,
        hint="Among equals, return the earliest.",
    )
    judge(
        counts=[3, 2, 1],
        crash_at=5,
        result="A",
        steps=[*every, every[-1]],
        hint="Make both functions tasks, with a checkpointer.",
    )


@hint_for_string_end
def check_build_explorer(build_explorer: Callable) -> None:
    """It follows new questions in parallel rounds, each question once, up to the limit."""

    def run(first: str, leads: dict[str, str], limit: int) -> dict:
        rounds: dict[Any, list[str]] = {}
        tasks: set[str] = set()

        def research(question: str) -> tuple[str, list[str]]:
            about = get_config()["metadata"]
            rounds.setdefault(about["langgraph_step"], []).append(question)
            tasks.add(about["langgraph_checkpoint_ns"])
            return question.upper(), list(leads.get(question, ""))

        graph = build_explorer(research, limit)
        findings = graph.invoke({"questions": list(first)}, {"recursion_limit": 30})["findings"]
        asked = ["".join(sorted(questions)) for questions in rounds.values()]
        return {"rounds": asked, "findings": findings, "tasks": len(tasks)}

    def judge(first: str, leads: dict, limit: int, rounds: list, hint: str) -> None:
        asked = "".join(rounds)
        expected = {
            "rounds": rounds,
            "findings": {q: q.upper() for q in asked},
            "tasks": len(asked),
        }
        given = f"questions of one letter: first {first!r}, leading to {leads}; a limit of {limit}"
        expect(given, partial(run, first, leads, limit), expected, hint)

    judge(
        first="ab",
        leads={},
        limit=5,
        rounds=["ab"],
        hint="Send each question to a node, and merge findings with a reducer.",
    )
    judge(
        first="a",
        leads={"a": "bc", "b": "d"},
        limit=5,
        rounds=["a", "bc", "d"],
        hint="Go on while there are new questions.",
    )
    judge(
        first="ab",
        leads={"a": "c", "b": "ca"},
        limit=5,
        rounds=["ab", "c"],
        hint="Ask each question once.",
    )
    judge(
        first="ab",
        leads={"a": "aed", "b": "c"},
        limit=3,
        rounds=["ab", "e"],
        hint="The limit is for the whole run.",
    )
    judge(
        first="ccba",
        leads={},
        limit=2,
        rounds=["bc"],
        hint="Take the oldest questions first, and count a repeat once.",
    )
