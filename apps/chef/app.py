"""The chef's HTTP routes."""

import asyncio
import os
from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator
from contextlib import aclosing, asynccontextmanager
from typing import Annotated

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.sse import EventSourceResponse, ServerSentEvent
from pydantic import BaseModel, Field, StrictInt

import helpers

from . import access, database, graph, page
from .failures import reported
from .graph import Chat, Turn
from .sessions import Sessions

REMEMBERED_TURNS = 10
Events = AsyncGenerator[ServerSentEvent, None]
Name = Annotated[str, Field(max_length=200, pattern=r"^[^\x00-\x1f]+$")]


class ChatInput(BaseModel):
    session_id: Annotated[StrictInt, Field(ge=-(2**63), lt=2**64)] | Name
    message: str = Field(max_length=8000, pattern=r"\S", examples=["How long do I boil an egg?"])


class Chats(BaseModel):
    chats: list[Chat]


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    course = helpers.setup("13_chat_service", probe=False)
    builder = graph.build(course.chat_model(temperature=0, max_retries=0))
    # No checkpointer here: a turn in progress is saved nowhere, so a failure leaves no trace.
    app.state.chef = builder.compile()
    app.state.is_recorded = course.provider == "recorded"
    app.state.timeout = float(os.environ.get("CHEF_TIMEOUT") or 60)
    async with database.connect(database.url()) as saver:
        app.state.sessions = Sessions(builder, saver)
        yield


app = FastAPI(title="Chef", lifespan=lifespan, max_body_size=128 * 1024)
private = APIRouter(dependencies=[Depends(access.admit)])


async def begin(sent: ChatInput) -> Turn:
    line = Chat(session_id=sent.session_id, sender="me", content=sent.message)
    return await app.state.sessions.begin(line, REMEMBERED_TURNS)


def deadline() -> float:
    return asyncio.get_running_loop().time() + app.state.timeout


@private.post("/chat-input")
async def chat(sent: ChatInput) -> Chats:
    """Take one turn. It is saved before it is returned."""
    async with reported(deadline()):
        turn = await app.state.chef.ainvoke(await begin(sent))
    async with reported():
        await app.state.sessions.add(turn)
    return Chats(chats=turn["chats"])


async def events(sent: ChatInput) -> Events:
    until = deadline()
    async with reported(until):
        start = await begin(sent)
    stream = app.state.chef.astream(start, stream_mode=["messages", "values"], version="v2")
    async with aclosing(stream):
        while True:
            async with reported(until):  # Round each wait, since a timeout must not span a yield.
                part = await anext(stream, None)
            if part is None:
                break
            if part["type"] == "values":
                turn = part["data"]
            elif text := part["data"][0].text:
                yield ServerSentEvent(event="token", data={"content": text})
    async with reported():
        await app.state.sessions.add(turn)
    yield ServerSentEvent(event="done", data={"chats": turn["chats"]})


async def begun(sent: ChatInput) -> tuple[ServerSentEvent, Events]:
    rest = events(sent)
    return await anext(rest), rest  # Until the first event, a failure can still be an HTTP status.


@private.post("/chat-input/stream", response_class=EventSourceResponse)
async def chat_stream(
    turn: Annotated[tuple[ServerSentEvent, Events], Depends(begun)],
) -> AsyncIterable[ServerSentEvent]:
    """Take one turn as server-sent events: `token` for each piece, then `done` or `error`."""
    first, rest = turn
    try:
        async with aclosing(rest):
            yield first
            async for event in rest:
                yield event
    except HTTPException as error:
        problem = {"status": error.status_code, "detail": error.detail}
        yield ServerSentEvent(event="error", data=problem)


@private.get("/sessions/{session_id:path}")
async def history(session_id: Name) -> Chats:
    """The whole conversation, oldest line first."""
    async with reported():
        chats = await app.state.sessions.read(session_id)
    if not chats:
        raise HTTPException(404, "There is no such session.")
    return Chats(chats=chats)


@private.delete("/sessions/{session_id:path}", status_code=204)
async def forget(session_id: Name) -> None:
    """Remove the conversation."""
    async with reported():
        await app.state.sessions.delete(session_id)


@app.get("/health")
async def health() -> dict[str, str]:
    """Whether the service can read its database. The model is not asked, as that may cost money."""
    async with reported():
        await app.state.sessions.read("")  # No session has this id.
    return {"status": "ok"}


@app.exception_handler(RequestValidationError)
async def refuse(request: Request, error: RequestValidationError) -> JSONResponse:
    # FastAPI's own reply quotes the input, and fails on input that is not valid text.
    problems = [{key: each[key] for key in ("type", "loc", "msg")} for each in error.errors()]
    return JSONResponse({"detail": problems}, 422)


app.include_router(private)
app.include_router(page.router)
