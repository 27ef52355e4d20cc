"""What is kept about each user, in the store, across all their conversations."""

from langchain.tools import ToolRuntime, tool
from langgraph.store.base import BaseStore

from service.seam import Context, digest, folder

MAX_FACTS, MAX_FACT_LENGTH = 100, 300


async def facts(store: BaseStore, user: str) -> dict[str, str]:
    items = await store.asearch(folder("facts", user), limit=MAX_FACTS)
    return dict(sorted((item.key, item.value["fact"]) for item in items))


@tool
async def remember(fact: str, runtime: ToolRuntime[Context]) -> str:
    """Keep a fact about the user. Use it only when they ask you to remember something."""
    assert runtime.store
    user, fact = runtime.context.user, " ".join(fact.replace("\0", "").split())
    if len(fact) > MAX_FACT_LENGTH or len(await facts(runtime.store, user)) >= MAX_FACTS:
        return f"Not kept. There is room for {MAX_FACTS} facts of {MAX_FACT_LENGTH} characters."
    await runtime.store.aput(folder("facts", user), digest(fact), {"fact": fact})
    return "Kept."
