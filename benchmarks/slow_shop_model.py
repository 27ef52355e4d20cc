"""A stand-in for the starter's model: it takes 200 ms, and orders whatever number it is told."""

import asyncio
import json
from collections.abc import AsyncIterable

from fastapi import FastAPI
from fastapi.sse import EventSourceResponse

SECONDS = 0.2
app = FastAPI()


@app.post("/v1/chat/completions", response_class=EventSourceResponse)
async def answer(request: dict) -> AsyncIterable[dict]:
    await asyncio.sleep(SECONDS)
    said = request["messages"][-1]["content"]
    delta: dict = {"role": "assistant", "content": f"About {said}"}
    if said.startswith("order "):
        arguments = json.dumps({"product": "coffee", "quantity": int(said.split()[1])})
        function = {"name": "place_order", "arguments": arguments}
        delta["tool_calls"] = [{"index": 0, "id": "1", "type": "function", "function": function}]
    yield {"id": "1", "choices": [{"index": 0, "delta": delta, "finish_reason": "stop"}]}
