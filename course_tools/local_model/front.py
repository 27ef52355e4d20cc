"""The local model's address: an OpenAI-compatible server in front of a private Ollama.

It answers chats with the course's models, and passes every other request on as it is.
"""

import json
import sys
from collections.abc import AsyncIterator
from contextlib import suppress

import httpx
import uvicorn
from starlette.applications import Starlette
from starlette.background import BackgroundTask
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from course_tools import local_model
from course_tools.local_model import chat
from course_tools.local_model.constraint import Refusal
from course_tools.local_model.schemas import Json
from helpers.config import models

MAX_REQUEST_BYTES = 32 * 2**20


def create_app(ollama_host: str) -> Starlette:
    ollama = httpx.AsyncClient(base_url=f"http://{ollama_host}", timeout=None, trust_env=False)

    async def version(_: Request) -> Response:
        number = (await ollama.get("/api/version")).json()["version"]
        status = {"version": number, "ollama": ollama_host}
        return JSONResponse(status | {"sources": local_model.sources(number)})

    async def answer(request: Request) -> Response:
        if "origin" in request.headers:  # Else any page in the user's browser could call it.
            raise Refusal("The local model does not answer web pages.")
        body = bytearray()
        async for piece in request.stream():
            body += piece
            if len(body) > MAX_REQUEST_BYTES:
                raise Refusal(f"A request may hold {MAX_REQUEST_BYTES // 2**20} MB at most.")
        if request.url.path == "/v1/chat/completions" and (asked := _for_our_model(body)):
            return await _complete(ollama, asked)
        onward = ollama.build_request(request.method, request.url.path, content=bytes(body))
        reply = await ollama.send(onward, stream=True)
        kind, close = reply.headers.get("content-type"), BackgroundTask(reply.aclose)
        return StreamingResponse(reply.aiter_bytes(), reply.status_code, None, kind, close)

    everything = Route("/{path:path}", answer, methods=["GET", "POST", "DELETE"])
    handlers = dict.fromkeys((Refusal, httpx.TransportError), _refuse)
    return Starlette(
        routes=[Route("/api/version", version), everything], exception_handlers=handlers
    )


def _for_our_model(body: bytearray) -> Json | None:
    with suppress(ValueError, RecursionError, KeyError, TypeError, AttributeError):
        request = json.loads(body)
        if models.is_ours(name := request["model"].removesuffix(":latest")):
            return dict(request, model=name)
    return None  # If it is malformed, Ollama will say why.


async def _complete(ollama: httpx.AsyncClient, request: Json) -> Response:
    chunks = chat.chunks(ollama, request)
    if not request.get("stream"):
        return JSONResponse(chat.whole([chunk async for chunk in chunks]))
    first = await anext(chunks)  # An error up to here can still be an HTTP status.
    wants_usage = (request.get("stream_options") or {}).get("include_usage")

    async def events() -> AsyncIterator[str]:
        try:
            yield f"data: {json.dumps(first)}\n\n"
            async for chunk in chunks:
                if chunk["choices"] or wants_usage:
                    yield f"data: {json.dumps(chunk)}\n\n"
        except (Refusal, httpx.TransportError) as error:
            yield f"data: {json.dumps(_error(error))}\n\n"
        finally:
            await chunks.aclose()  # If the client has left, this stops the model.
        yield "data: [DONE]\n\n"

    return StreamingResponse(events(), media_type="text/event-stream")


def _refuse(_: Request, error: Exception) -> Response:
    return JSONResponse(_error(error), 400 if isinstance(error, Refusal) else 502)


def _error(error: Exception) -> Json:
    if not isinstance(error, Refusal):
        error = Refusal("The local model's Ollama has stopped. Run `make model`.", "model_stopped")
    return {"error": {"message": str(error), "type": "invalid_request_error", "code": error.code}}


if __name__ == "__main__":
    address, private = sys.argv[1:]
    name, port = address.split(":")
    uvicorn.run(create_app(private), host=name, port=int(port), timeout_graceful_shutdown=1)
