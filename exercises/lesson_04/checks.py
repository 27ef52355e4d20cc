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

    def judge(given: str, messages: list, destination: str, hint: str) -> None:
        state = {"messages": [HumanMessage("Eggs?"), *messages]}
        expect(f"a conversation that ends with {given}", partial(route, state), destination, hint)

    judge(
        given="a plain answer",
        messages=[AIMessage("I will buy some.")],
        destination=END,
        hint=f"There are no calls. {END_HINT}",
    )
    judge(
        given="a call to count_stock",
        messages=[asks_for(count)],
        destination="tools",
        hint="Only `buy` needs approval.",
    )
    judge(
        given="a call to buy",
        messages=[asks_for(buy)],
        destination="approval",
        hint='Each call has a "name".',
    )
    judge(
        given="calls to count_stock and buy",
        messages=[asks_for(count, buy)],
        destination="approval",
        hint="Look at every call.",
    )
    judge(
        given="calls to buy and count_stock",
        messages=[asks_for(buy, count)],
        destination="approval",
        hint="Look at every call.",
    )
    judge(
        given="a call to buying_price",
        messages=[similar],
        destination="tools",
        hint="Compare the whole name.",
    )
    judge(
        given="a purchase, then an answer",
        messages=[*bought, AIMessage("Done.")],
        destination=END,
        hint="Use the last message.",
    )
    judge(
        given="a purchase, then a count",
        messages=[*bought, asks_for(count)],
        destination="tools",
        hint="Use the last message.",
    )


def check_rounds(rounds: Callable) -> None:
    """Rounds are counted from the latest question, however many calls each one holds."""
    question, answer = HumanMessage("Eggs?"), AIMessage("Seventeen.")
    result = ToolMessage("17", tool_call_id="1")
    one = [asks_for(("1", "count_stock", {})), result]
    double = [asks_for(("1", "count_stock", {}), ("2", "count_stock", {})), result, result]

    def judge(given: str, messages: list, count: int, hint: str) -> None:
        expect(given, partial(rounds, messages), count, hint)

    judge(given="a question", messages=[question], count=0, hint="No tool has been asked for yet.")
    judge(
        given="a question, a call, its result",
        messages=[question, *one],
        count=1,
        hint="Count replies with tool_calls.",
    )
    judge(
        given="a question and a call with no result yet",
        messages=[question, one[0]],
        count=1,
        hint="Count the AI messages.",
    )
    judge(
        given="a question, one reply with two calls",
        messages=[question, *double],
        count=1,
        hint="One reply is one round.",
    )
    judge(
        given="two rounds and an answer",
        messages=[question, *one, *one, answer],
        count=2,
        hint="A reply with no calls is not a round.",
    )
    judge(
        given="two rounds, an answer, a new question and one round",
        messages=[question, *one, *one, answer, question, *one],
        count=1,
        hint="Start again from 0 at each HumanMessage.",
    )
    judge(
        given="two turns of one round each, and a third question",
        messages=[*[question, *one, answer] * 2, question],
        count=0,
        hint="Start again from 0 at each HumanMessage.",
    )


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
        "the number of tool runs": len([each for each in answers if each.text == "Not here."]),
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

    def judge(limit: int, wanted: list, rooms: int, hint: str) -> None:
        given = f"limit={limit}, and a model that wants {wanted[-1]} rounds of {rooms} call(s)"
        if len(wanted) > 1:
            given += ", after an earlier question that took 2 rounds"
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

    judge(limit=2, wanted=[0], rooms=1, hint="End the run when the model asks for no tool.")
    judge(
        limit=3,
        wanted=[2],
        rooms=1,
        hint="Below the limit, go back to the model after the tools, as in the lesson.",
    )
    judge(
        limit=3,
        wanted=[30],
        rooms=1,
        hint="Stop as soon as the tools have run for exactly `limit` rounds.",
    )
    judge(limit=1, wanted=[30], rooms=1, hint="Take the limit from the argument.")
    judge(limit=9, wanted=[30], rooms=1, hint="Take the limit from the argument.")
    judge(limit=3, wanted=[30], rooms=2, hint="A reply that makes two calls is still one round.")
    judge(
        limit=3,
        wanted=[2, 2],
        rooms=1,
        hint="Count only the rounds since the last human message, as `rounds` does.",
    )
    judge(limit=3, wanted=[2, 30], rooms=1, hint="The limit applies again to each new question.")
