"""The agent that the service's tests run, so that they pass whatever is in agent/."""

from contextlib import asynccontextmanager, nullcontext
from typing import Annotated

from langchain.tools import ToolRuntime, tool
from pydantic import Field

from service import Agent, Context, Parts, action_key, folder
from service.tests.scripted import Scripted


@tool
async def list_bookings(runtime: ToolRuntime[Context]) -> str:
    """List the user's bookings."""
    found = await runtime.store.asearch(folder("bookings", runtime.context.user))
    return ", ".join(str(each.value["seats"]) for each in found) or "There are no bookings."


@tool
async def book(room: str, seats: Annotated[int, Field(ge=1)], runtime: ToolRuntime[Context]) -> str:
    """Book seats in a room."""
    place = folder("bookings", runtime.context.user)
    await runtime.store.aput(place, action_key(runtime), {"room": room, "seats": seats})
    return f"Booked {seats} in the {room}."


@tool(response_format="content_and_artifact")
def look_up() -> tuple[str, dict]:
    """Look up the house rules."""
    return "No dogs.", {"sources": [{"title": "rules.md", "url": "documents/rules.md"}]}


def small_agent(reading=(), acting=(), **parts):
    """The agent, with any more tools or other parts that a test needs."""

    @asynccontextmanager
    async def start(model):
        yield Parts("Be brief.", [list_bookings, look_up, *reading], [book, *acting], **parts)

    return Agent("Rooms", start, lambda name: nullcontext(Scripted()), ["book 2"])


def bookings(user):
    return sorted(booking["seats"] for booking in user.stored("bookings"))
