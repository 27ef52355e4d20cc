"""The chat model that AGENT_MODEL names."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from langchain.chat_models import BaseChatModel, init_chat_model
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from agent_replay import serve

DEMO = Path(__file__).parent.parent / "tests/tapes/test_agent/test_the_first_conversation.json"
LOCAL_URL = "http://127.0.0.1:11534/v1"
# On a busy CPU it may think for longer than the client would wait for a first word.
LOCAL: dict[str, Any] = dict(model="granite-3.3-2b-instruct", temperature=0, stream_chunk_timeout=0)


@contextmanager
def open_model(name: str, /, **options: Any) -> Iterator[BaseChatModel]:
    if name == "replay":
        with serve(DEMO) as server:
            yield as_recorded(DEMO, server.url, server.key)
    elif name == "local":
        yield ChatOpenAI(**LOCAL | options, base_url=LOCAL_URL, api_key=SecretStr("-"))
    else:
        yield init_chat_model(name, **options)


def as_recorded(tape: Path, url: str, key: str) -> BaseChatModel:
    """A model whose requests can match a recording, whichever model that came from."""
    entries = json.loads(tape.read_bytes())["entries"] if tape.exists() else []
    first = entries[0]["request"] if entries else {"model": "none"}
    options: dict[str, Any] = {
        name: first[name] for name in ("model", "temperature") if name in first
    }
    return ChatOpenAI(base_url=url, api_key=SecretStr(key), **options)
