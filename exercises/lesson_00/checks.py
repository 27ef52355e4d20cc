from collections.abc import Callable
from functools import partial

from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, convert_to_messages

from helpers.exercises import expect

from ..scripted import ScriptedModel, outline


def check_briefing(briefing: Callable) -> None:
    """The instructions name the guest, and the question is the guest's own."""

    def judge(guest: str, question: str) -> None:
        given = f"briefing({guest!r}, {question!r})"
        expect(
            given,
            lambda: [message.type for message in convert_to_messages(briefing(guest, question))],
            ["system", "human"],
            "Return a list of two messages: the instructions first, then the question.",
        )
        system, human = convert_to_messages(briefing(guest, question))
        expect(given, lambda: human.text, question, "Pass the question on unchanged.")
        expect(
            f"{given}: is {guest!r} in the system message {system.text!r}?",
            lambda: guest in system.text,
            True,
            "Put the `guest` argument into the system message, with an f-string.",
        )

    judge(guest="Miss Kyle", question="When is dinner?")
    judge(guest="Mr Fox", question="Is there any tea?")


def check_to_wire(to_wire: Callable) -> None:
    """Each message gets the role that the server expects."""

    def judge(messages: list, roles: list[str]) -> None:
        expect(
            f"the messages {outline(messages)}",
            partial(to_wire, messages),
            [{"role": role, "content": m.text} for role, m in zip(roles, messages, strict=True)],
            'LangChain says "human" and "ai", but the server expects "user" and "assistant".',
        )

    judge(messages=[HumanMessage("Tea?")], roles=["user"])
    judge(messages=[SystemMessage("Be brief."), HumanMessage("Tea?")], roles=["system", "user"])
    judge(
        messages=[HumanMessage("Tea?"), HumanMessage("Hello?"), AIMessage("At once.")],
        roles=["user", "user", "assistant"],
    )


def check_carry_on(carry_on: Callable) -> None:
    """The model, a scripted one here, saw the whole conversation at every turn."""
    model = ScriptedModel(replies=["At eight.", "Soup."])
    start = [SystemMessage("You are Alfred.")]
    first = [("system", "You are Alfred."), ("human", "When is dinner?"), ("ai", "At eight.")]
    history: list = []

    def turn(before: list, question: str) -> list:
        history[:] = carry_on(model, before, question)
        return outline(convert_to_messages(history))

    expect(
        "a system message, 'When is dinner?', and a scripted model that says 'At eight.'",
        lambda: turn(start, "When is dinner?"),
        first,
        "Return the old messages, then the question, then the model's reply.",
    )
    expect(
        "the list that was passed in, after the call",
        lambda: outline(start),
        first[:1],
        "Build a new list with +, and leave the caller's as it was.",
    )
    expect(
        "that result and a second question",
        lambda: turn(list(history), "What is it?"),
        [*first, ("human", "What is it?"), ("ai", "Soup.")],
        "Keep every earlier message.",
    )
    expect(
        "what the model was sent at the second turn",
        lambda: outline(model.requests[1]),
        [*first, ("human", "What is it?")],
        "The model remembers nothing: send it the history as well as the question.",
    )
    long = [message for n in range(30) for message in (HumanMessage(f"{n}?"), AIMessage(f"{n}."))]
    model = ScriptedModel(replies=["Yes."])
    expect(
        "a history of 60 messages: (how many are returned, how many the model is sent)",
        lambda: (len(turn(long, "Is that all?")), len(model.requests[0])),
        (62, 61),
        "Keep and send every message, however long the conversation is.",
    )
