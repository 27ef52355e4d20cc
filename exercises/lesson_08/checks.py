from collections.abc import Callable
from functools import partial
from typing import Any

from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage
from langgraph.graph import START, MessagesState, StateGraph

from helpers.exercises import expect

from ..scripted import ScriptedModel, asks_for, outline

SCENE = "['Eggs?', a call, '17 left', 'Plenty.', 'Hello.', 'Madam.', 'Leeks?', a call, '4']"


class Chat(MessagesState):
    summary: str


def conversation() -> list:
    def lookup(call: str, result: str) -> list:
        return [asks_for((call, "count_stock", {})), ToolMessage(result, tool_call_id=call)]

    return [
        *[HumanMessage("Eggs?"), *lookup("1", "17 left"), AIMessage("Plenty.")],
        *[HumanMessage("Hello."), AIMessage("Madam.")],
        *[HumanMessage("Leeks?"), *lookup("2", "4")],
    ]


def texts(messages: list) -> list[str]:
    return [str(message.text) or "a call" for message in messages]


def after(node: Callable, state: Any) -> Any:
    graph = StateGraph(Chat).add_node("node", lambda state: node(state)).add_edge(START, "node")
    return graph.compile().invoke(state)


def check_last_turns(last_turns: Callable) -> None:
    """It cuts only at the start of a turn, and keeps the instructions."""
    messages, system = conversation(), [SystemMessage("Be brief.")]

    def judge(opening: list, k: int, start: int, hint: str) -> None:
        expect(
            f"k={k} and {SCENE}" + (", after a system message" if opening else ""),
            partial(lambda *arguments: texts(last_turns(*arguments)), opening + messages, k),
            texts(opening + messages[start:]),
            hint,
        )

    judge(
        opening=[],
        k=1,
        start=6,
        hint="Find the positions of the human messages; turns differ in length.",
    )
    judge(opening=[], k=2, start=4, hint="Cut at the k-th human message from the end.")
    judge(opening=[], k=5, start=0, hint="With fewer than k turns, keep them all.")
    judge(opening=system, k=1, start=6, hint="Put the system message back in front.")
    judge(opening=system, k=5, start=0, hint="The system message should appear once.")
    reminded = [HumanMessage("Eggs?"), SystemMessage("Count."), AIMessage("17."), *messages[4:6]]
    expect(
        f"k=1 and {outline(reminded)}",
        lambda: texts(last_turns(reminded, 1)),
        ["Hello.", "Madam."],
        "Keep a system message only if it is the first message. Others go with their turn.",
    )
    expect(
        "k=1 and nothing but a system message",
        lambda: texts(last_turns(system, 1)),
        ["Be brief."],
        "A new conversation has no turn yet.",
    )


def check_clear_old_results(clear_old_results: Callable) -> None:
    """Old results are replaced where they stand, and every call still has its answer."""

    def run(*more: Any) -> list:
        return after(clear_old_results, {"messages": [*conversation(), *more]})["messages"]

    wanted = texts(conversation())
    wanted[2] = "(removed)"
    expect(
        f"a graph with this one node, and {SCENE}",
        lambda: texts(run()),
        wanted,
        "Return copies that keep their ids, and do not change the current turn's result.",
    )
    expect(
        f"{SCENE}, and then the model's reply 'Four.'",
        lambda: texts(run(AIMessage("Four."))),
        [*wanted, "Four."],
        "The current turn starts at the last human message, whatever comes after it.",
    )
    expect(
        f"{SCENE}, and then the human message 'Good.'",
        lambda: texts(run("Good.")),
        [*wanted[:-1], "(removed)", "Good."],
        "Replace every result before the last human message.",
    )
    expect(
        "the tool_call_id of each tool message afterwards",
        lambda: [message.tool_call_id for message in run("Good.") if message.type == "tool"],
        ["1", "2"],
        "Each copy must still be a ToolMessage that answers its call.",
    )


def check_make_summariser(make_summariser: Callable) -> None:
    """The last turn stays whole, and the rest joins the old summary. The model was scripted."""
    model = ScriptedModel(replies=["New notes."])

    def run(messages: list, **summary: str) -> tuple[Any, list[str]]:
        model.requests.clear()
        state = after(make_summariser(model), {"messages": messages, **summary})
        return state.get("summary"), texts(state["messages"])

    def shown(*wanted: str) -> list[str]:
        """Those of `wanted` that the model was sent, in the order in which it got them."""
        prompt = " ".join(texts(model.requests[0]))
        return sorted((words for words in wanted if words in prompt), key=prompt.index)

    old = ["Eggs?", "17 left", "Plenty.", "Hello.", "Madam."]
    last_turn = ["Leeks?", "a call", "4"]
    expect(
        f"the summary 'Walnuts.', {SCENE}, and a scripted model: (summary, messages) afterwards",
        partial(run, conversation(), summary="Walnuts."),
        ("New notes.", last_turn),
        "Return the reply's text, and a RemoveMessage for all before the last human message.",
    )

    def judge(wanted: list, expected: list, hint: str) -> None:
        given = f"{SCENE}: which of {wanted} was the model sent?"
        expect(given, partial(shown, *wanted), expected, hint)

    judge(wanted=["Walnuts."], expected=["Walnuts."], hint="Send the model the old summary too.")
    judge(
        wanted=old,
        expected=old,
        hint="Send the model all the messages that you remove, oldest first.",
    )
    judge(
        wanted=["Leeks?"],
        expected=[],
        hint="The last turn stays in the state, so leave it out of the summary.",
    )
    expect(
        "only one turn, and the summary 'Walnuts.': (summary, messages, model calls) afterwards",
        lambda: (*run(conversation()[6:], summary="Walnuts."), len(model.requests)),
        ("Walnuts.", last_turn, 0),
        "With nothing to summarise, return an empty update before you call the model.",
    )
    expect(
        "a state that has no summary yet",
        partial(run, conversation()),
        ("New notes.", last_turn),
        'Read it with state.get("summary", "").',
    )
    expect(
        f"{SCENE}, and then the model's reply 'Four.'",
        partial(run, [*conversation(), AIMessage("Four.")], summary="Walnuts."),
        ("New notes.", [*last_turn, "Four."]),
        "The last turn may have any length. It starts at the last human message.",
    )
