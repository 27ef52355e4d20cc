"""The HTTP routes. Each reaches data only through the user whose token it was sent."""

from collections.abc import AsyncIterable, AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Annotated, Any
from uuid import UUID

import limits
from fastapi import APIRouter, Body, Depends, FastAPI, HTTPException, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from fastapi.sse import EventSourceResponse, ServerSentEvent
from fastapi.staticfiles import StaticFiles
from langchain.chat_models import BaseChatModel
from markdown_it import MarkdownIt
from pydantic import Field

from service import accounts, graph, memory, runs, storage, turns
from service.runs import Run
from service.seam import Agent, folder, load_agent
from service.settings import Settings
from service.threads import Threads

# No HTML and no pictures: the address of a picture could carry a user's data to anyone.
markdown = MarkdownIt("js-default", {"breaks": True}).disable("image")
router = APIRouter()
Bearer = Annotated[HTTPAuthorizationCredentials, Depends(HTTPBearer())]


async def sign_in(request: Request, bearer: Bearer) -> Threads:
    app = request.app.state
    if not (user := await accounts.owner_of(app.storage, bearer.credentials)):
        raise HTTPException(401, "That token is wrong.", {"WWW-Authenticate": "Bearer"})
    # What may call the model has the stated rate, and everything else ten times that.
    rate = limits.parse(app.settings.rate)
    runs_agent = request.url.path.endswith(("/messages", "/approval", "/resume"))
    rate.amount *= 1 if runs_agent else 10
    if not app.limiter.hit(rate, user):
        raise HTTPException(429, "Too many requests.", {"Retry-After": str(rate.get_expiry())})
    return Threads(app.storage, user, app.settings.lease_seconds)


Mine = Annotated[Threads, Depends(sign_in)]


async def new_run(thread: UUID, mine: Mine, request: Request) -> Run:
    return Run(request.app.state.graph, request.app.state.settings, mine, thread)


NewRun = Annotated[Run, Depends(new_run)]


# A run starts in a dependency, since a refusal can be an HTTP status only before the stream does.
async def on_message(run: NewRun, message: turns.Message) -> Run:
    return await run.start(message.input_for)


async def on_approval(run: NewRun, approval: turns.Approval, request: Request) -> Run:
    return await run.start(lambda state: approval.input_for(state, request.app.state.parts.acting))


async def on_resume(run: NewRun) -> Run:
    return await run.start(turns.resumption)


def stream(name: str, starter: Any) -> None:
    @router.post(f"/threads/{{thread}}/{name}", response_class=EventSourceResponse, name=name)
    async def events(run: Annotated[Run, Depends(starter)]) -> AsyncIterable[ServerSentEvent]:
        try:
            async for event in run.events():
                yield event
        finally:
            run.stop()  # Hanging up stops the model.


stream("messages", on_message)
stream("approval", on_approval)
stream("resume", on_resume)


@router.post("/threads", status_code=201)
async def create_thread(
    mine: Mine, title: Annotated[str, Body(embed=True, pattern=r"^[^\x00]{0,200}$")] = ""
) -> dict[str, str]:
    return {"id": await mine.create(title)}


@router.get("/threads")
async def list_threads(mine: Mine, offset: Annotated[int, Query(ge=0, le=10**9)] = 0) -> list[dict]:
    return await mine.newest(offset)


@router.get("/threads/{thread}")
async def read_thread(run: NewRun) -> dict[str, Any]:
    busy = await run.threads.is_busy(run.thread)
    state = await run.agent.aget_state(run.config)
    return {
        "lines": [runs.line(message) for message in state.values.get("messages", [])],
        "approval": runs.approval(state.interrupts[0]) if state.interrupts else None,
        "unfinished": bool(state.next and not state.interrupts and not busy),
        "busy": busy,
    }


@router.delete("/threads/{thread}", status_code=204)
async def delete_thread(thread: UUID, mine: Mine) -> None:
    await mine.delete(thread)


@router.get("/memories")
async def list_memories(mine: Mine) -> dict[str, str]:
    return await memory.facts(mine.storage.store, mine.user)


@router.delete("/memories/{key}", status_code=204)
async def delete_memory(key: str, mine: Mine) -> None:
    if key not in await memory.facts(mine.storage.store, mine.user):
        raise HTTPException(404, "There is no such memory.")
    await mine.storage.store.adelete(folder("facts", mine.user), key)


@router.post("/markdown", dependencies=[Depends(sign_in)])
def render(texts: list[Annotated[str, Field(max_length=200_000)]]) -> list[str]:
    return [markdown.render(text) for text in texts]


@router.get("/about")
async def about(request: Request) -> dict[str, Any]:
    agent, demo = request.app.state.agent, request.app.state.settings.model == "replay"
    return {"title": agent.title, "demo": demo, "suggestions": agent.demo_questions if demo else []}


@router.get("/health")
async def health(request: Request) -> dict[str, str]:
    await accounts.owner_of(request.app.state.storage, "")  # It fails if the database does.
    return {"status": "ok"}


async def refuse(request: Request, error: Any) -> JSONResponse:
    """FastAPI's own reply quotes the input, and fails on input that is not valid text."""
    problem = error.errors()[0]
    return JSONResponse({"detail": f"{problem['loc'][-1]!r}: {problem['msg']}."}, 422)


def create_app(
    settings: Settings | None = None, model: BaseChatModel | None = None, agent: Agent | None = None
) -> FastAPI:
    chosen, served = settings or Settings(), agent or load_agent()

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            chat = model or stack.enter_context(served.open_model(chosen.model, **chosen.options))
            kept = await stack.enter_async_context(storage.connect(chosen.database_url))
            parts = await stack.enter_async_context(served.start(chat))
            app.state.graph = graph.build(
                chat, parts, chosen, checkpointer=kept.saver, store=kept.store
            )
            app.state.agent, app.state.parts = served, parts
            app.state.storage, app.state.settings = kept, chosen
            yield

    app = FastAPI(title="Agent", lifespan=lifespan, max_body_size=256 * 1024)
    app.state.limiter = limits.strategies.FixedWindowRateLimiter(limits.storage.MemoryStorage())
    app.add_exception_handler(RequestValidationError, refuse)
    app.include_router(router)
    if served.routes:
        app.include_router(served.routes, dependencies=[Depends(sign_in)])
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app
