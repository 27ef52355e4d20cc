"""Asking a real server, and making sure that its reply is whole before anyone keeps it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from . import replies
from .errors import ReplayError
from .recording import Json, is_whole, shaping_part

LOOPBACK = ("127.0.0.1", "localhost", "::1")
SHORTEST_SECRET = 8  # A shorter key is a placeholder, such as "unused", and may well be in a text.


class Upstream:
    """`name` is for messages, and `source` is what a recording notes of this server."""

    def __init__(
        self, url: str, key: str | None, name: str = "", source: Json | None = None
    ) -> None:
        self.url, self._key = url.strip().rstrip("/"), (key or "").strip()
        self._host = urlsplit(self.url).hostname
        if not (self._host and self.url.startswith(("http://", "https://"))):
            raise ReplayError("The upstream is not an address such as https://api.openai.com/v1.")
        if not all("!" <= character <= "~" for character in self._key):
            raise ReplayError("The key holds a space or a curly quote, or the like.")
        self.name = name or f"The server at {self._host}"
        self.source = source or {"server": self._host}

    def entry(self, request: Json) -> Json:
        """The request with its reply, fit to be kept: whole and, for a chat, in pieces too."""
        entry = self.ask(request)
        if any(piece.get("finish_reason") == "length" for piece in entry.get("stream", [])):
            cut = "The reply was cut off at its limit, so it was not recorded."
            raise ReplayError(cut, "reply_cut_off")
        if self._without_key(text := json.dumps(entry)) != text:
            raise ReplayError("The request or its reply holds the key.", "key_in_text")
        return entry

    def ask(self, request: Json) -> Json:
        entry: Json = {"request": shaping_part(request)}
        if request.get("stream"):
            chunks = [*self.chunks(request)]
            entry["reply"] = replies.joined(chunks)
            entry["stream"] = [choice for chunk in chunks for choice in chunk["choices"]]
        else:
            path = "/chat/completions" if "messages" in request else "/embeddings"
            with self._call() as client:
                entry["reply"] = client.post(path, body=request, cast_to=object)
                self._refuse_errors(entry["reply"])
                if "messages" in request:
                    entry["stream"] = replies.as_pieces(entry["reply"])
        if not is_whole(entry):
            raise ReplayError(f"{self.name} sent something that is not a reply.", "bad_reply")
        return entry

    def chunks(self, request: Json) -> Iterator[Json]:
        """The reply as it is written. One that breaks off is an error."""
        import openai

        finished: dict[int, bool] = {}
        options = {"cast_to": object, "stream": True, "stream_cls": openai.Stream[object]}
        with (
            self._call() as client,
            client.post("/chat/completions", body=request, **options) as stream,
        ):
            for chunk in stream:
                chunk["choices"] = chunk.get("choices") or []
                for choice in chunk["choices"]:
                    self._refuse_errors(choice)
                    index = choice.get("index", 0)
                    finished[index] = bool(finished.get(index) or choice.get("finish_reason"))
                yield chunk
        if not finished or not all(finished.values()):
            raise ReplayError(f"{self.name} broke off in mid-reply.", "broken_stream")

    @cached_property
    def _client(self) -> Any:
        import openai

        # A company's proxy could not deliver a request to this machine.
        http = openai.DefaultHttpxClient(trust_env=self._host not in LOOPBACK)
        key = self._key or "unused"  # Never None, or the client would find OPENAI_API_KEY.
        return openai.OpenAI(base_url=self.url, api_key=key, max_retries=0, http_client=http)

    @contextmanager
    def _call(self) -> Iterator[Any]:
        try:
            yield self._client
        except ReplayError:
            raise
        except Exception as error:  # In mid-stream the client lets its transport's errors through.
            status = getattr(error, "status_code", 400)
            raise self._failure(getattr(error, "body", None) or str(error), status) from None

    def _refuse_errors(self, part: Any) -> None:
        """Some servers report a failure inside a reply whose status is 200."""
        if not isinstance(part, dict):
            raise ReplayError(f"{self.name} sent something that is not a reply.", "bad_reply")
        if part.get("error") or part.get("finish_reason") == "error":
            raise self._failure(part.get("error") or "its reply ended in an error", 400)
        for choice in part.get("choices") or []:
            self._refuse_errors(choice)

    def _failure(self, said: Any, status: int) -> ReplayError:
        details = said if isinstance(said, dict) else {}
        # A provider that refuses a key quotes a part of it.
        message = "it refused the key" if status == 401 else str(details.get("message", said))
        code = details["code"] if isinstance(details.get("code"), str) else "upstream_error"
        return ReplayError(f"{self.name} failed: {self._without_key(message)[:500]}", code, status)

    def _without_key(self, text: str) -> str:
        return text.replace(self._key, "[key]") if len(self._key) >= SHORTEST_SECRET else text
