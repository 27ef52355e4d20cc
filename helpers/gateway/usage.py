"""What a run of a lesson used: a line of JSON for each call, for the process that started it."""

import json
from pathlib import Path
from typing import Literal, NamedTuple

from agent_replay.entries import EVENTS, events_in, events_of, parsed
from agent_replay.server import Json

CLAUDES_TOKENS = ("input", "cache_creation_input", "cache_read_input", "output")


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


def note_live_reply(folder: str, lesson: str, reply: str) -> None:
    entry = {"events": events_in(reply, EVENTS), "reply": parsed(reply)}
    note(folder, lesson, Call("live", tokens_in(entry)))


def tokens_in(entry: Json) -> int:
    """The tokens that an entry's reply or events report, in any provider's form. 0 if none."""
    parts = [entry.get("reply"), *(event["data"] for event in events_of(entry))]
    counts: dict[str, int] = {}
    for part in parts:  # A stream's later counts replace its earlier ones.
        match part:
            case (
                {"usage": dict(usage)}
                | {"response": {"usage": dict(usage)}}  # OpenAI's Responses
                | {"message": {"usage": dict(usage)}}  # Anthropic
                | {"usageMetadata": dict(usage)}  # Gemini
            ):
                counts |= {name: n for name, n in usage.items() if isinstance(n, int)}
    total = counts.get("total_tokens") or counts.get("totalTokenCount")
    return total or sum(counts.get(f"{kind}_tokens", 0) for kind in CLAUDES_TOKENS)
