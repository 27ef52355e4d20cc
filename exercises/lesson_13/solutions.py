# %% 13.session_routes
# A session is a thread, so both routes only have to name it. A thread that does not exist is no
# error to a checkpointer: its state is just empty. The 404 is ours to raise.
from typing import Any

from fastapi import FastAPI, HTTPException


def session_routes(graph: Any) -> FastAPI:
    app = FastAPI()

    @app.get("/sessions/{session_id}")
    async def read(session_id: str) -> dict:
        state = await graph.aget_state({"configurable": {"thread_id": session_id}})
        if not state.values:
            raise HTTPException(404)
        return {"messages": [message.text for message in state.values["messages"]]}

    @app.delete("/sessions/{session_id}", status_code=204)
    async def delete(session_id: str) -> None:
        await graph.checkpointer.adelete_thread(session_id)

    return app


# %% 13.one_at_a_time
# One lock for each session, made on first use. `async with` releases it even if the turn fails. A
# second worker would have locks of its own, which is why the chef does not rely on this.
import asyncio
from collections import defaultdict
from collections.abc import Callable


def one_at_a_time(turn: Callable) -> Callable:
    locks: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def guarded(session_id: int | str, text: str) -> str:
        async with locks[str(session_id)]:
            return await turn(session_id, text)

    return guarded


# %% 13.retry_safe_service
# The request's id is saved in the same checkpoint as its turn, so neither can exist without the
# other, even after a crash. Such an id is called an idempotency key; lesson 20 has more about them.
# A retry that arrives while the first try is still running would get past this search. To stop
# that too, use the lock of exercise 2 or, with several processes, a unique index in the database.
from typing import Any, TypedDict

from fastapi import FastAPI, HTTPException
from langgraph.graph import START, StateGraph
from pydantic import BaseModel


class ChatRequest(BaseModel):
    session_id: int | str
    request_id: str
    message: str


class SavedTurn(TypedDict):
    request_id: str
    pair: list


def retry_safe_service(graph: Any, checkpointer: Any) -> FastAPI:
    builder = StateGraph(SavedTurn).add_node("chef", lambda state: {}).add_edge(START, "chef")
    log = builder.compile(checkpointer=checkpointer)
    app = FastAPI()

    @app.post("/chat-input")
    async def chat(sent: ChatRequest) -> dict:
        config: Any = {"configurable": {"thread_id": str(sent.session_id)}}
        turns = [snapshot.values async for snapshot in log.aget_state_history(config)]
        history = []
        for turn in reversed(turns):
            if turn["request_id"] == sent.request_id:
                return {"reply": turn["pair"][-1].text}
            history += turn["pair"]
        try:
            state = await graph.ainvoke({"messages": [*history, sent.message]})
        except ConnectionError:
            raise HTTPException(502) from None
        pair = state["messages"][-2:]
        await log.aupdate_state(config, {"request_id": sent.request_id, "pair": pair}, "chef")
        return {"reply": pair[-1].text}

    return app
