"""The agent: its prompt and its tools. The service builds the graph from these parts."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from langchain.chat_models import BaseChatModel

from agent import tools
from service import Agent, Parts

PROMPT = "You are the assistant of a small shop. Use a tool for any price or order. Be brief."


@asynccontextmanager
async def start(model: BaseChatModel) -> AsyncIterator[Parts]:
    """What comes before the `yield` runs at start-up, and what comes after it at shut-down."""
    yield Parts(prompt=PROMPT, reading=tools.READING, acting=tools.ACTING)


AGENT = Agent(
    title="The shop",
    start=start,
    demo_questions=["What does green tea cost?", "Order 2 packs of it."],
)
