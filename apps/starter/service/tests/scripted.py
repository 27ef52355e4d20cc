"""A scripted model, for testing the service."""

import asyncio
import threading

from langchain.chat_models import BaseChatModel
from langchain.messages import AIMessageChunk
from langchain_core.language_models.chat_models import agenerate_from_stream
from langchain_core.outputs import ChatGenerationChunk

may_finish = threading.Event()  # A message that says "wait" is held until this is set.
prompts = []


def calls_for(said):
    match said.split():
        case ["book", *numbers]:
            return [("book", {"room": "hall", "seats": int(n)}) for n in numbers]
        case ["bookings"] | ["loop"]:
            return [("list_bookings", {})]
        case ["rules"]:
            return [("look_up", {})]
        case ["call", name]:
            return [(name, {})]
        case ["remember", *words]:
            return [("remember", {"fact": " ".join(words)})]
    return []


class Scripted(BaseChatModel):
    @property
    def _llm_type(self):
        return "scripted"

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, *arguments, **options):
        raise NotImplementedError("The service is asynchronous.")

    async def _agenerate(self, messages, *arguments, **options):
        return await agenerate_from_stream(self._astream(messages))

    async def _astream(self, messages, *arguments, **options):
        prompts.append(messages)
        said = next(each.text for each in reversed(messages) if each.type == "human")
        asked = calls_for(said) if messages[-1].type == "human" or said == "loop" else []
        # The ids repeat from turn to turn, as some providers' do.
        calls = [{"id": str(n), "name": name, "args": args} for n, (name, args) in enumerate(asked)]
        if said == "fail":
            raise ConnectionError("The key sk-secret was refused.")
        yield ChatGenerationChunk(message=AIMessageChunk("" if calls else "I heard: "))
        while said == "wait" and not may_finish.is_set():
            await asyncio.sleep(0.01)
        ending = {"normalized_finish_reason": "length" if said == "ramble" else "stop"}
        text = "" if calls else messages[-1].text
        last = AIMessageChunk(text, tool_calls=calls, response_metadata=ending)
        yield ChatGenerationChunk(message=last)
