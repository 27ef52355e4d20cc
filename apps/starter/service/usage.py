"""The tokens of each run, and their sum for each user."""

import time
from collections import Counter
from typing import Any

from langchain_core.callbacks import AsyncCallbackHandler
from langchain_core.outputs import LLMResult
from sqlalchemy import func, select

from service.storage import Storage, usage

COUNTS = ("calls", "uncounted", "input_tokens", "output_tokens")


class Meter(AsyncCallbackHandler):
    """Hears every call of a model in a run, a middleware's and a sub-agent's too."""

    run_inline = True

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()

    async def on_chat_model_start(self, *arguments: Any, **details: Any) -> None:
        self.counts.update(calls=1, uncounted=1)  # It stays so if it fails, or gives no count.

    async def on_llm_end(self, response: LLMResult, **details: Any) -> None:
        message = getattr(response.generations[0][0], "message", None)
        if used := getattr(message, "usage_metadata", None):
            self.counts.update({name: used[name] for name in COUNTS[2:]}, uncounted=-1)

    async def save(self, storage: Storage, user: str, thread: str) -> None:
        row = {"owner": user, "thread": thread, "ended": time.time()}
        await storage.execute(usage.insert().values(row | {n: self.counts[n] for n in COUNTS}))


async def report(storage: Storage, days: float) -> str:
    sums = [func.sum(usage.c[name]).label(name) for name in COUNTS]
    query = select(usage.c.owner, func.count().label("runs"), *sums).group_by(usage.c.owner)
    query = query.where(usage.c.ended >= time.time() - days * 86400).order_by(usage.c.owner)
    rows = (await storage.execute(query)).all()
    lines = [f"{'runs':>6}{'calls':>8}{'tokens in':>14}{'tokens out':>14}  user"]
    for row in sorted(rows, key=lambda row: -row.input_tokens - row.output_tokens):
        name = row.owner if row.owner.isprintable() else ascii(row.owner)
        counts = f"{row.runs:6}{row.calls:8}{row.input_tokens:14,}{row.output_tokens:14,}"
        lines.append(f"{counts}  {name}")
    if uncounted := sum(row.uncounted for row in rows):
        lines.append(f"{uncounted} call(s) failed or gave no count, so their tokens are left out.")
    return "\n".join(lines)
