import operator
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, TypedDict

from langchain_core.messages import HumanMessage, ToolMessage
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command, interrupt

from helpers.exercises import expect

from ..scripted import asks_for

THREAD: Any = {"configurable": {"thread_id": "check"}}


class Notes(TypedDict):
    notes: Annotated[list, operator.add]


def check_last_before(last_before: Callable) -> None:
    """It finds the newest snapshot, even if the node shared its step with another."""
    builder: Any = StateGraph(Notes)
    for name in ("cook", "wash", "dry"):
        builder.add_node(name, lambda state, name=name: {"notes": [name]})
    builder.add_edge(START, "cook").add_edge("cook", "wash").add_edge("cook", "dry")
    graph = builder.compile(checkpointer=InMemorySaver())
    for _ in range(2):
        graph.invoke({"notes": []}, THREAD)

    def notes_before(node: str) -> list | None:
        config = last_before(graph, THREAD, node)
        return config and graph.get_state(config).values["notes"]

    first_run = ["cook", "dry", "wash"]

    def judge(node: str, notes: list | None, hint: str) -> None:
        given = f"two runs of cook, then dry and wash together: what had run before {node!r}?"
        expect(given, partial(notes_before, node), notes, hint)

    judge(
        node="cook",
        notes=first_run,
        hint="The history comes newest first. Return a snapshot's .config.",
    )
    judge(node="dry", notes=[*first_run, "cook"], hint="Several nodes can be next at once.")
    judge(node="iron", notes=None, hint="Return None if the node was never next.")


def check_attend(attend: Callable) -> None:
    """It answers every question, however many there are."""

    def run(questions: list[str]) -> Any:
        builder: Any = StateGraph(Notes)
        builder.add_node("ask", lambda state: {"notes": [interrupt(q) for q in questions]})
        graph = builder.add_edge(START, "ask").compile(checkpointer=InMemorySaver())
        return attend(graph, {"notes": ["start"]}, THREAD, str.upper)

    def judge(questions: list, hint: str) -> None:
        given = f"the notes ['start'], a graph that adds the answers to {questions}, and str.upper"
        notes = ["start", *(question.upper() for question in questions)]
        expect(given, partial(run, questions), {"notes": notes}, hint)

    judge(
        questions=[],
        hint="Return the state itself; with version='v2', that is the result's .value.",
    )
    judge(
        questions=["tea?"],
        hint="Give decide the interrupt's .value, and resume with Command(resume=...).",
    )
    judge(questions=["tea?", "milk?", "sugar?"], hint="A run can stop more than once.")
    judge(
        questions=[f"{n}?" for n in range(12)],
        hint="Continue until there is no interrupt, however long it takes.",
    )


def check_review_each(review_each: Callable) -> None:
    """Each call is asked about and answered, and each approved one runs exactly once."""

    def run(answers: dict[str, str], part: str) -> list:
        bought: list[str] = []

        @tool
        def buy(item: str) -> str:
            """Order an item."""
            bought.append(item)
            return "Ordered."

        builder: Any = StateGraph(MessagesState).add_node("ask", lambda s: review_each(s, buy))
        graph = builder.add_edge(START, "ask").compile(checkpointer=InMemorySaver())
        request = asks_for(*[(item, "buy", {"item": item}) for item in answers])
        earlier = [
            asks_for(("0", "buy", {"item": "salt"})),
            ToolMessage("Ordered.", tool_call_id="0"),
        ]
        messages = [HumanMessage("Salt, please."), *earlier, HumanMessage("And these."), request]
        state = graph.invoke({"messages": messages}, THREAD)
        asked: list[dict] = []
        while "__interrupt__" in state and len(asked) <= len(answers):
            asked.append(state["__interrupt__"][0].value)
            state = graph.invoke(Command(resume=answers.get(asked[-1]["item"], "no")), THREAD)
        new = state["messages"][len(messages) :]
        parts: dict[str, list] = {"asked": asked, "bought": bought}
        parts["answered"] = [message.tool_call_id for message in new]
        parts["the status"] = [message.status for message in new]
        parts["answered with no text"] = [m.tool_call_id for m in new if not m.text]
        return parts[part]

    mixed = {"lemons": "yes", "caviar": "no", "tea": "yes"}
    unclear = {"caviar": "maybe", "truffles": "", "oysters": "No", "lobster": "not yes"}

    def judge(answers: dict[str, str], part: str, expected: list, hint: str) -> None:
        given = f"a second turn, with the answers {answers}: what was {part}?"
        expect(given, partial(run, answers, part), expected, hint)

    judge(
        answers={"tea": "no"},
        part="asked",
        expected=[{"item": "tea"}],
        hint='Call interrupt(call["args"]) for each call in the last message.',
    )
    judge(
        answers={"tea": "no"},
        part="bought",
        expected=[],
        hint='Run only the approved calls. To Python, "no" is true.',
    )
    judge(
        answers=mixed,
        part="bought",
        expected=["lemons", "tea"],
        hint="The node starts again from its first line after every answer. "
        "Ask about every call before you run any.",
    )
    judge(
        answers=mixed,
        part="answered",
        expected=[*mixed],
        hint="A refused call needs a ToolMessage too, in order.",
    )
    judge(
        answers=mixed,
        part="the status",
        expected=["success", "error", "success"],
        hint='Give a refusal status="error".',
    )
    judge(
        answers=mixed,
        part="answered with no text",
        expected=[],
        hint="Tell the model in words that the call was refused.",
    )
    judge(
        answers=unclear,
        part="bought",
        expected=[],
        hint='Buy only if the answer is exactly "yes". All others are refusals.',
    )
