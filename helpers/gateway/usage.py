"""What a run of a lesson used: a line of JSON for each call, for the process that started it."""

import json
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple


class Call(NamedTuple):
    kind: Literal["replayed", "live", "missed"]
    tokens: int = 0
    key: str = ""


def note(folder: str, lesson: str, call: Call) -> None:
    if folder:
        with open(Path(folder, f"{lesson}.jsonl"), "a", encoding="utf-8") as log:
            log.write(json.dumps(call) + "\n")


def calls(folder: str, lesson: str, kind: str) -> list[Call]:
    log = Path(folder, f"{lesson}.jsonl")
    lines = log.read_text(encoding="utf-8").splitlines() if log.exists() else []
    return [call for call in (Call(*json.loads(line)) for line in lines) if call.kind == kind]


@cache
def count_live_calls(folder: str, lesson: str) -> None:
    """A live provider's calls do not pass the gateway, so LangChain is asked to report them."""
    from langchain_core.callbacks import BaseCallbackHandler
    from langchain_core.tracers.context import register_configure_hook

    class Counter(BaseCallbackHandler):
        def on_llm_end(self, response: Any, **_: Any) -> None:
            message = response.generations[0][0].message
            if "model_name" in message.response_metadata:  # A scripted model has none.
                tokens = (message.usage_metadata or {}).get("total_tokens", 0)
                note(folder, lesson, Call("live", tokens))

    counter = Counter()  # As the default, it is there in every thread and every cell.
    register_configure_hook(ContextVar("course_usage", default=counter), inheritable=True)
