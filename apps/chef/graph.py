"""The chef: one turn of a conversation, as a graph."""

from typing import Literal

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import (
    AIMessage,
    BaseMessage,
    HumanMessage,
    SystemMessage,
    trim_messages,
)
from langgraph.graph import START, StateGraph
from typing_extensions import TypedDict

INSTRUCTIONS = "You are a friendly chef. Answer questions about cooking in one or two sentences."
PROMPT_TOKENS = 4000
LINE_TOKENS = 1000  # Of an earlier line, so that one long line cannot push out all the rest.


class Chat(TypedDict):
    session_id: int | str
    sender: Literal["me", "bot"]
    content: str


class Turn(TypedDict, total=False):
    thread: str  # Where the turn will be saved.
    earlier: list[Chat]
    line: Chat
    chats: list[Chat]  # The line and its reply: all that is saved.


class ModelFailed(Exception):
    """The call to the model raised this error's cause."""


class BadReply(Exception):
    """The model answered, but not with a whole reply. The message is fit for the user."""


def tokens(message: BaseMessage) -> int:
    """An estimate for any script. A Korean syllable, of three bytes, counts as two tokens."""
    characters = len(message.text)
    extra_bytes = len(message.text.encode()) - characters
    return 5 + characters // 4 + extra_bytes * 7 // 8


def as_message(chat: Chat) -> BaseMessage:
    """An earlier line. A very long one loses its middle."""
    kind = HumanMessage if chat["sender"] == "me" else AIMessage
    text = chat["content"]
    if (size := tokens(kind(text))) > LINE_TOKENS:
        half = len(text) * LINE_TOKENS // size // 2
        text = f"{text[:half]} [...] {text[-half:]}"
    return kind(text)


def prompt(earlier: list[Chat], line: Chat) -> list[BaseMessage]:
    """The instructions, as many of the latest turns as fit, and the whole question."""
    question = HumanMessage(line["content"])
    said = [as_message(chat) for chat in earlier]
    room = max(PROMPT_TOKENS - tokens(question), 0)
    recent = trim_messages(said, max_tokens=room, token_counter=tokens, start_on="human")
    return [SystemMessage(INSTRUCTIONS), *recent, question]


def whole_text(reply: BaseMessage) -> str:
    # Some servers repeat the ending, and a stream's pieces are joined.
    ending = reply.response_metadata.get("normalized_finish_reason", "")
    if ending.startswith("refusal"):
        raise BadReply("The model refused to answer that.")
    if ending.startswith("content_filter"):
        raise BadReply("The provider's content filter stopped the reply.")
    if ending.startswith("length"):
        raise BadReply("The model's reply was cut off at its limit.")
    if not ending.startswith(("stop", "other")):
        raise BadReply("The model's reply broke off.")
    if not reply.text:
        raise BadReply("The model's reply was empty.")
    return str(reply.text)


def build(model: BaseChatModel) -> StateGraph:
    async def chef(state: Turn) -> Turn:
        line = state["line"]
        messages = prompt(state["earlier"], line)
        try:
            reply = await model.ainvoke(messages)
        except Exception as error:  # In mid-stream, a client lets its transport's errors through.
            raise ModelFailed from error
        answer = Chat(session_id=line["session_id"], sender="bot", content=whole_text(reply))
        return {"chats": [line, answer]}

    return StateGraph(Turn).add_node(chef).add_edge(START, "chef")
