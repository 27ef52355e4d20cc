"""The chef: one turn of a conversation, as a graph."""

from typing import Literal

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, trim_messages
from langgraph.graph import START, StateGraph
from typing_extensions import TypedDict

INSTRUCTIONS = "You are a friendly chef. Answer questions about cooking in one or two sentences."
PROMPT_TOKENS = 4000


class Chat(TypedDict):
    session_id: int | str
    sender: Literal["me", "bot"]
    content: str


class Turn(TypedDict, total=False):
    earlier: list[Chat]
    line: Chat
    chats: list[Chat]  # The line and its reply: all that is saved.


class ModelFailed(Exception):
    """The model's call raised this error's cause, or its reply was empty or unfinished."""


def build(model: BaseChatModel) -> StateGraph:
    async def chef(state: Turn) -> Turn:
        line = state["line"]
        said = [
            (HumanMessage if chat["sender"] == "me" else AIMessage)(chat["content"])
            for chat in [*state["earlier"], line]
        ]
        recent = trim_messages(
            said, max_tokens=PROMPT_TOKENS, token_counter="approximate", start_on="human"
        )
        try:
            reply = await model.ainvoke([SystemMessage(INSTRUCTIONS), *recent])
        except Exception as error:  # In mid-stream, a client lets its transport's errors through.
            raise ModelFailed from error
        # Some servers repeat the ending, and a stream's pieces are joined.
        ending = reply.response_metadata.get("normalized_finish_reason", "")
        if not (reply.text and ending.startswith(("stop", "other"))):
            raise ModelFailed
        answer = Chat(session_id=line["session_id"], sender="bot", content=str(reply.text))
        return {"chats": [line, answer]}

    return StateGraph(Turn).add_node(chef).add_edge(START, "chef")
