# %% 00.briefing
# What the program knows goes in the system message. What the person said goes in the human message,
# unchanged. Keeping the two apart helps the model to tell instructions from conversation.
from langchain_core.messages import BaseMessage, HumanMessage, SystemMessage


def briefing(guest: str, question: str) -> list[BaseMessage]:
    instructions = f"You are Alfred, a butler. You are speaking to {guest}."
    return [SystemMessage(instructions), HumanMessage(question)]


# %% 00.to_wire
# Only the names of two roles differ. The role comes from the message's type, not from its place in
# the list, because the speakers do not always take turns.
from langchain_core.messages import BaseMessage


def to_wire(messages: list[BaseMessage]) -> list[dict]:
    roles = {"system": "system", "human": "user", "ai": "assistant"}
    return [{"role": roles[message.type], "content": message.content} for message in messages]


# %% 00.carry_on
# A chatbot's memory is no more than this. Because `+` makes a new list, a call that fails leaves
# the history as it was, and two conversations can start from the same messages.
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage, HumanMessage


def carry_on(model: BaseChatModel, history: list[BaseMessage], question: str) -> list[BaseMessage]:
    asked = history + [HumanMessage(question)]
    return asked + [model.invoke(asked)]
