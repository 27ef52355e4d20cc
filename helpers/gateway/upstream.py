"""Asking the local model what the recordings cannot answer."""

from collections.abc import Iterator

from helpers.errors import CourseError
from helpers.gateway.recording import Json, shaping_part
from helpers.providers import Endpoint


class Refused(CourseError):
    """The model's server said no, with a code that the client should get too."""

    def __init__(self, message: str, code: str) -> None:
        super().__init__(message)
        self.code = code


def chunks(local: Endpoint, request: Json) -> Iterator[Json]:
    """The model's reply as it is written. One that breaks off is an error."""
    import openai

    finished = False
    try:
        with openai.OpenAI(base_url=local.url, api_key=local.key, max_retries=0) as client:
            for chunk in client.chat.completions.create(
                model=local.model, messages=[], stream=True, extra_body=request
            ):
                finished = finished or any(choice.finish_reason for choice in chunk.choices)
                yield chunk.to_dict()
    except Exception as error:  # In mid-stream the client lets its transport's own errors through.
        match getattr(error, "body", None):
            case {"message": str(message), "code": str(code)}:
                raise Refused(message, code) from None
        raise CourseError(f"The local model failed: {error}") from None
    if not finished:
        raise CourseError(f"The local model broke off in mid-reply. {local.how_to_start}")


def entry(local: Endpoint, request: Json) -> Json:
    """The request with the model's reply: whole and, for a chat, in pieces too."""
    return _chat(local, request) if "messages" in request else _embeddings(local, request)


def _embeddings(local: Endpoint, request: Json) -> Json:
    import openai

    try:
        with openai.OpenAI(base_url=local.url, api_key=local.key, max_retries=0) as client:
            reply = client.post("/embeddings", body=request, cast_to=object)
    except openai.OpenAIError as error:
        raise CourseError(f"The local model failed: {error}\n{local.how_to_start}") from None
    return {"request": request, "reply": reply}


def _chat(local: Endpoint, request: Json) -> Json:
    from openai.lib.streaming.chat import ChatCompletionStreamState
    from openai.types.chat import ChatCompletionChunk

    streamed = {**request, "stream": True, "stream_options": {"include_usage": True}}
    state: ChatCompletionStreamState[None] = ChatCompletionStreamState()
    stream: list[Json] = []
    for chunk in chunks(local, streamed):
        piece = ChatCompletionChunk.construct(**chunk)
        if stream and piece.choices:
            # Ollama repeats the role in every chunk, and the accumulator would join them all.
            piece.choices[0].delta.role = None
        state.handle_chunk(piece)
        stream += chunk["choices"]
    # get_final_completion() would raise on a reply that was cut at its length limit.
    reply = state.current_completion_snapshot.to_dict(exclude_none=True)
    return {"request": shaping_part(request), "reply": reply, "stream": stream}
