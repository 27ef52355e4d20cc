"""The HTTP routes. Each reaches data only through the user who sent the request."""

from collections.abc import AsyncIterable, AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Annotated, Any, Literal
from uuid import UUID

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from fastapi.sse import EventSourceResponse, ServerSentEvent
from fastapi.staticfiles import StaticFiles
from langchain.chat_models import BaseChatModel
from markdown_it import MarkdownIt
from pydantic import BaseModel, Field

from service import (
    accounts,
    executor,
    feedback,
    graph,
    guards,
    memory,
    oidc,
    redaction,
    storage,
    tracing,
    turns,
)
from service.approvals import approval
from service.events import line
from service.rates import Rates
from service.runs import Run, Worker
from service.seam import Agent, Caller, load_agent
from service.settings import Settings
from service.sign_in import Mine, sign_in

# No HTML and no pictures: the address of a picture could carry a user's data to anyone.
markdown = MarkdownIt("js-default", {"breaks": True}).disable("image")
router = APIRouter()


class NewThread(BaseModel, extra="forbid"):
    title: str = Field("", pattern=r"^[^\x00]{0,200}$")


class Thumb(BaseModel, extra="forbid"):
    thumb: Literal["up", "down"] | None


async def new_run(thread: UUID, mine: Mine, caller: Caller, request: Request) -> Run:
    return Run(request.app.state.worker, mine, thread, caller)


NewRun = Annotated[Run, Depends(new_run)]


# A run starts in a dependency, since a refusal can be an HTTP status only before the stream does.
async def on_message(run: NewRun, message: turns.Message) -> Run:
    return await run.start(message.input_for)


async def on_approval(run: NewRun, answer: turns.Approval) -> Run:
    return await run.start(answer.input_for)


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
async def create_thread(mine: Mine, new: NewThread | None = None) -> dict[str, str]:
    return {"id": await mine.create(new.title if new else "")}


@router.get("/threads")
async def list_threads(mine: Mine, offset: Annotated[int, Query(ge=0, le=10**9)] = 0) -> list[dict]:
    return await mine.newest(offset)


@router.get("/threads/{thread}")
async def read_thread(run: NewRun) -> dict[str, Any]:
    # Before and after, since a run that begins or ends meanwhile would look unfinished.
    before = await run.threads.status(run.thread)
    state = await run.worker.graph.aget_state(run.config)
    after = await run.threads.status(run.thread)
    busy = before.busy or after.busy
    unfinished = turns.is_unfinished(state) and not busy
    messages = guards.checked(state, run.worker.agent.guards)
    thumbs = await feedback.given_in(run.threads.storage, str(run.thread))
    return {
        "lines": [line(message) for message in messages],
        "thumbs": {n: thumbs[each.id] for n, each in enumerate(messages) if each.id in thumbs},
        "approval": approval(state.interrupts[0]) if state.interrupts else None,
        "unfinished": unfinished,
        "problem": after.problem if unfinished else None,
        "busy": busy,
    }


@router.put("/threads/{thread}/thumbs/{number}", status_code=204)
async def give_thumb(run: NewRun, number: int, given: Thumb) -> None:
    await run.threads.status(run.thread)  # It refuses another user's.
    agent = run.worker.agent
    messages = guards.checked(await run.worker.graph.aget_state(run.config), agent.guards)
    if not (0 <= number < len(messages) and messages[number].type == "ai"):
        raise HTTPException(404, "There is no such reply.")
    turn = feedback.turn_ending(messages[: number + 1], run.caller, agent.acting)
    place = str(run.thread), messages[number].id
    await feedback.give(run.threads.storage, *place, given.thumb, turn)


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
    await memory.forget(mine.storage, mine.user, key)


@router.post("/markdown", dependencies=[Depends(sign_in)])
def render(texts: list[Annotated[str, Field(max_length=200_000)]]) -> list[str]:
    return [markdown.render(text) for text in texts]


@router.get("/me")
async def me(mine: Mine, caller: Caller) -> dict[str, Any]:
    return {"user": caller.user, "groups": caller.groups}


@router.get("/about")
async def about(request: Request) -> dict[str, Any]:
    agent, demo = request.app.state.agent, request.app.state.settings.model == "replay"
    return {"title": agent.title, "demo": demo, "suggestions": agent.demo_questions if demo else []}


@router.get("/health")
async def health(request: Request) -> dict[str, str]:
    await accounts.owner_of(request.app.state.storage, "")  # It fails if the database does.
    if executor.is_clogged():
        raise HTTPException(503, "Too many tools have hung. Restart this worker.")
    return {"status": "ok"}


async def refuse(request: Request, error: Any) -> JSONResponse:
    """FastAPI's own reply quotes the input, and fails on input that is not valid text."""
    problem = error.errors()[0]
    return JSONResponse({"detail": f"{problem['loc'][-1]!r}: {problem['msg']}."}, 422)


class Page(StaticFiles):
    def file_response(self, *arguments: Any, **options: Any) -> Response:
        """The browser asks each time whether a file has changed, and so never mixes versions."""
        response = super().file_response(*arguments, **options)
        response.headers["Cache-Control"] = "no-cache"
        return response


def create_app(
    settings: Settings | None = None, model: BaseChatModel | None = None, agent: Agent | None = None
) -> FastAPI:
    chosen, served = settings or Settings(), agent or load_agent()

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            executor.use_own_threads()
            redaction.learn_secrets(chosen.options)
            stack.enter_context(tracing.as_configured())
            chat = model or stack.enter_context(served.open_model(chosen.model, **chosen.options))
            kept = await stack.enter_async_context(storage.connect(chosen.database_url))
            parts = await stack.enter_async_context(served.start(chat))
            built = graph.build(chat, parts, chosen, checkpointer=kept.saver, store=kept.store)
            worker = Worker(built, graph.traits(parts), chosen)
            stack.push_async_callback(worker.finish)
            app.state.agent, app.state.worker = served, worker
            app.state.storage, app.state.settings = kept, chosen
            yield

    app = FastAPI(title="Agent", lifespan=lifespan, max_body_size=256 * 1024)
    app.state.rates = Rates(chosen.rate)
    app.state.provider = oidc.Provider(chosen) if chosen.oidc_issuer else None
    app.add_exception_handler(RequestValidationError, refuse)
    app.include_router(router)
    if served.routes:
        app.include_router(served.routes, dependencies=[Depends(sign_in)])
    app.mount("/", Page(directory=Path(__file__).with_name("static"), html=True))
    return app
