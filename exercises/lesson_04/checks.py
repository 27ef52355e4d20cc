from collections.abc import Callable
from functools import partial
from typing import Any

from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.tools import tool
from langgraph.graph import END

from helpers.exercises import expect

from ..graph_errors import END_HINT, hint_for, hint_for_string_end
from ..parts import Part, expect_parts
from ..scripted import ScriptedModel, asks_for


def check_route(route: Callable) -> None:
    """Purchases go for approval, other calls go to the tools, and an answer ends the run."""
    count, buy = ("1", "count_stock", {"item": "eggs"}), ("2", "buy", {"item": "eggs"})
    bought = [asks_for(buy), ToolMessage("Bought.", tool_call_id="2")]
    similar = asks_for(("3", "buying_price", {"item": "eggs"}))
    cases: list[tuple[str, list, str, str]] = [
        ("a plain answer", [AIMessage("I will buy some.")], END, f"There are no calls. {END_HINT}"),
        ("a call to count_stock", [asks_for(count)], "tools", "Only `buy` needs approval."),
        ("a call to buy", [asks_for(buy)], "approval", 'Each call has a "name".'),
        ("calls to count_stock and buy", [asks_for(count, buy)], "approval", "Look at every call."),
        ("calls to buy and count_stock", [asks_for(buy, count)], "approval", "Look at every call."),
        ("a call to buying_price", [similar], "tools", "Compare the whole name."),
        ("a purchase, then an answer", [*bought, AIMessage("Done.")], END, "Use the last message."),
        ("a purchase, then a count", [*bought, asks_for(count)], "tools", "Use the last message."),
    ]
    for given, messages, destination, hint in cases:
        state = {"messages": [HumanMessage("Eggs?"), *messages]}
        expect(f"a conversation that ends with {given}", partial(route, state), destination, hint)


def check_rounds(rounds: Callable) -> None:
    """Rounds are counted from the latest question, however many calls each one holds."""
    question, answer = HumanMessage("Eggs?"), AIMessage("Seventeen.")
    result = ToolMessage("17", tool_call_id="1")
    one = [asks_for(("1", "count_stock", {})), result]
    double = [asks_for(("1", "count_stock", {}), ("2", "count_stock", {})), result, result]
    cases = [
        ("a question", [question], 0, "No tool has been asked for yet."),
        ("a question, a call, its result", [question, *one], 1, "Count replies with tool_calls."),
        (
            "a question and a call with no result yet",
            [question, one[0]],
            1,
            "Count the AI messages.",
        ),
        ("a question, one reply with two calls", [question, *double], 1, "One reply is one round."),
        (
            "two rounds and an answer",
            [question, *one, *one, answer],
            2,
            "A reply with no calls is not a round.",
        ),
        (
            "two rounds, an answer, a new question and one round",
            [question, *one, *one, answer, question, *one],
            1,
            "Start again from 0 at each HumanMessage.",
        ),
        (
            "two turns of one round each, and a third question",
            [*[question, *one, answer] * 2, question],
            0,
            "Start again from 0 at each HumanMessage.",
        ),
    ]
    for given, messages, count, hint in cases:
        expect(given, partial(rounds, messages), count, hint)


@tool
def look(room: str) -> str:
    """Look in a room."""
    return "Not here."


def _last_turn(build: Callable, limit: int, wanted: list[int], rooms: int) -> dict[str, Any]:
    """Asks a question for each of `wanted`, the rounds that the model wants before it answers."""
    replies: list = []
    for turn, count in enumerate(wanted):
        for number in range(count):
            ids = [f"{turn}.{number}.{room}" for room in range(rooms)]
            replies.append(asks_for(*[(each, "look", {"room": "hall"}) for each in ids]))
        replies.append("Found them.")
    model = ScriptedModel(replies=replies)
    agent = build(model, [look], limit)
    messages: list = []
    for turn in range(len(wanted)):
        asked, earlier_requests = (
            [*messages, HumanMessage("Where are my keys?")],
            len(model.requests),
        )
        messages = agent.invoke({"messages": asked}, {"configurable": {"thread_id": turn}})[
            "messages"
        ]
    new, requests = messages[len(asked) :], model.requests[earlier_requests:]
    answers = [message for message in new if isinstance(message, ToolMessage)]
    calls = {call["id"] for message in new for call in getattr(message, "tool_calls", [])}
    said = [message for message in requests[-1] if message.type != "system"]
    return {
        "the tools that the model was offered": model.tool_names,
        "the number of unanswered calls": len(calls - {answer.tool_call_id for answer in answers}),
        "the number of tool runs": sum(answer.text == "Not here." for answer in answers),
        "the number of model calls": len(requests),
        "does it end with an AIMessage that has text?": new[-1].type == "ai" and bool(new[-1].text),
        "is that the model's answer?": new[-1].text == "Found them.",
        "the number of messages last sent to the model, after the question": len(said) - len(asked),
    }


@hint_for_string_end
@hint_for(
    "GraphRecursionError",
    "A recursion_limit raises an error, so it cannot be what ends the loop. If you set one, it "
    "must be at least 2 * limit + 2: a round takes two steps, the apology takes one, and LangGraph "
    "needs one more.",
)
def check_build_patient_agent(build_patient_agent: Callable) -> None:
    """It stops at the limit in each turn, with every call answered. The model was scripted."""
    for limit, wanted, rooms, hint in [
        (2, [0], 1, "End the run when the model asks for no tool."),
        (3, [2], 1, "Below the limit, go back to the model after the tools, as in the lesson."),
        (3, [30], 1, "Stop as soon as the tools have run for exactly `limit` rounds."),
        (1, [30], 1, "Take the limit from the argument."),
        (9, [30], 1, "Take the limit from the argument."),
        (3, [30], 2, "A reply that makes two calls is still one round."),
        (3, [2, 2], 1, "Count only the rounds since the last human message, as `rounds` does."),
        (3, [2, 30], 1, "The limit applies again to each new question."),
    ]:
        given = f"limit={limit}, and a model that wants {wanted[-1]} rounds of {rooms} call(s)"
        given += ", after an earlier question that took 2 rounds" * (len(wanted) > 1)
        model_calls = min(wanted[-1] + 1, limit)
        parts = [
            Part(
                name="the tools that the model was offered",
                expected=["look"],
                hint="Bind the tools to the model.",
            ),
            Part(
                name="the number of unanswered calls",
                expected=0,
                hint="Decide after the tools run, not before.",
            ),
            Part(
                name="the number of tool runs", expected=min(wanted[-1], limit) * rooms, hint=hint
            ),
            Part(
                name="the number of model calls",
                expected=model_calls,
                hint="At the limit, do not call the model again.",
            ),
            Part(
                name="does it end with an AIMessage that has text?",
                expected=True,
                hint="At the limit, add an apology.",
            ),
            Part(
                name="is that the model's answer?",
                expected=wanted[-1] < limit,
                hint="Apologise only at the limit.",
            ),
            Part(
                name="the number of messages last sent to the model, after the question",
                expected=(model_calls - 1) * (1 + rooms),
                hint="Send the model all of the state's messages.",
            ),
        ]
        expect_parts(
            given, partial(_last_turn, build_patient_agent, limit, wanted, rooms), hint, parts
        )
