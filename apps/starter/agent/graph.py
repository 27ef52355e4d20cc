"""The agent: its prompt, its tools, and what it keeps open. The service builds the graph."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from langchain.chat_models import BaseChatModel

from agent import tools
from service import Agent, Parts
from service.documents import document_routes, open_documents

PROMPT = """You are the assistant of a small shop. Be brief.
Use a tool for any price or order.
For every other question, search the documents first, and answer only from what you find.
Never call remember unless the user asks you to remember something."""
SEARCH = "Find the answer to any question about the shop or its products. Quote the user's words."
DOCUMENTS = Path(__file__).with_name(
    "documents"
)  # An only-for.txt limits a folder in it to groups.


@asynccontextmanager
async def start(model: BaseChatModel) -> AsyncIterator[Parts]:
    """Each worker runs this up to the `yield` at start-up, and the rest at shut-down.

    Open an HTTP client or an MCP server here, in the same way as the documents.
    """
    async with open_documents(DOCUMENTS, by_meaning=True) as documents:
        yield Parts(
            prompt=PROMPT,
            reading=[*tools.READING, documents.tool(SEARCH)],  # These run at once.
            acting=tools.ACTING,  # These wait for the user's approval.
        )


AGENT = Agent(
    title="The shop",
    start=start,
    routes=document_routes(DOCUMENTS),  # So that a source's link opens its file.
    # With no model chosen, the page offers these, and a recording answers them.
    demo_questions=[
        "What does green tea cost?",
        "Order 2 packs of it.",
        "Can I return an opened pack?",
    ],
)
