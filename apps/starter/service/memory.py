"""What is kept about each user, in the store, across all their conversations."""

from typing import Any

from langchain.tools import ToolRuntime, tool
from langgraph.store.base import BaseStore

from service import tokens
from service.seam import Context, digest, folder
from service.storage import Storage

MAX_FACTS, MAX_FACT_LENGTH = 100, 300
FACT_TOKENS = 3000  # All of a user's facts go into every prompt.


async def facts(store: BaseStore, user: str) -> dict[str, str]:
    """Each fact by its key, newest first."""
    # Calls that run at the same time can pass the limit together.
    items = await store.asearch(folder("facts", user), limit=10 * MAX_FACTS)
    items.sort(key=lambda item: item.updated_at, reverse=True)
    return {item.key: item.value["fact"] for item in items}


async def forget(storage: Storage, user: str, key: str) -> None:
    """The key goes last, so that after a failure the user can still delete it again."""
    await storage.store.aput(folder("facts", user), key, {"fact": "(being deleted)"})
    await storage.erase_deleted()
    await storage.store.adelete(folder("facts", user), key)


def as_line(fact: str) -> str:
    return f"\nAbout the user: {fact}"


def for_prompt(newest_first: list[str], room: int) -> str:
    """The newest facts that fit, in an order that does not depend on the clock."""
    shown = []
    for fact in newest_first:
        room -= tokens.in_text(as_line(fact))
        if room >= 0:
            shown.append(fact)
    text = "".join(map(as_line, sorted(shown, key=digest)))
    if missing := len(newest_first) - len(shown):
        text += f"\nThere is no room here for {missing} more facts about the user."
    return text


def tidy(fact: str) -> str:
    return " ".join(fact.split())


def kept_in(messages: list[Any]) -> set[str]:
    """The facts that these messages asked `remember` to keep."""
    calls = [call for message in messages for call in getattr(message, "tool_calls", [])]
    return {tidy(str(c["args"].get("fact"))) for c in calls if c["name"] == remember.name}


@tool
async def remember(fact: str, runtime: ToolRuntime[Context]) -> str:
    """Keep a fact about the user. Use it only when they ask you to remember something."""
    assert runtime.store
    user, fact = runtime.context.user, tidy(fact)
    if len(fact) > MAX_FACT_LENGTH:
        return f"Not kept. A fact can have {MAX_FACT_LENGTH} characters at most."
    every = {fact, *(await facts(runtime.store, user)).values()}
    if len(every) > MAX_FACTS or sum(tokens.in_text(as_line(f)) for f in every) > FACT_TOKENS:
        return "Not kept. The memory is full, until the user deletes some facts."
    await runtime.store.aput(folder("facts", user), digest(fact), {"fact": fact})
    return "Kept."
