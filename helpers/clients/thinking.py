"""A ChatOpenAI that leaves out the <think> block with which some open models begin a reply."""

from collections.abc import AsyncIterator, Iterator
from typing import Any

from langchain_core.outputs import ChatGenerationChunk, ChatResult
from langchain_openai import ChatOpenAI

START, END = "<think>", "</think>"


class AnswerFilter:
    """Takes a reply a piece at a time, and gives back the pieces of its answer."""

    def __init__(self) -> None:
        self._held, self._stage = "", "opening"

    def feed(self, piece: str, last: bool = False) -> str:
        text, self._held = self._held + piece, ""
        if self._stage == "opening":
            if text.lstrip().startswith(START):
                self._stage = "thinking"
            elif START.startswith(text.lstrip()) and not last:
                self._held = text
                return ""
            else:
                self._stage = "answering"
        if self._stage == "thinking":
            if END not in text:
                if last:
                    raise ValueError("The model's reply ended before its reasoning did.")
                self._held = text[-len(END) :]  # The tag may be split between two pieces.
                return ""
            text, self._stage = text.partition(END)[2], "pausing"
        if self._stage == "pausing" and (text := text.lstrip()):
            self._stage = "answering"
        return text

    def clean(self, chunk: ChatGenerationChunk) -> ChatGenerationChunk:
        last = bool((chunk.generation_info or {}).get("finish_reason"))
        chunk.message.content = chunk.text = self.feed(chunk.text, last)
        return chunk


def without_thinking(reply: str) -> str:
    # Some models' prompts end with the opening tag, so that the reply lacks it.
    opening = START if END in reply and START not in reply else ""
    return AnswerFilter().feed(opening + reply, last=True)


class ChatWithoutThinking(ChatOpenAI):
    def _create_chat_result(self, *arguments: Any, **options: Any) -> ChatResult:
        result = super()._create_chat_result(*arguments, **options)
        for each in result.generations:
            each.message.content = each.text = without_thinking(each.text)
        return result

    # The parent is given no run manager, or it would report each piece before it is cleaned.
    def _stream(self, *arguments: Any, **options: Any) -> Iterator[ChatGenerationChunk]:
        options.pop("run_manager", None)
        yield from map(AnswerFilter().clean, super()._stream(*arguments, **options))

    async def _astream(self, *arguments: Any, **options: Any) -> AsyncIterator[ChatGenerationChunk]:
        options.pop("run_manager", None)
        answer = AnswerFilter()
        async for chunk in super()._astream(*arguments, **options):
            yield answer.clean(chunk)
