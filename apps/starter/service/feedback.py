"""A user's thumb on a reply, and each thumbs-down as a draft case for `make eval`."""

import json
import re
import time
from collections.abc import Collection
from typing import Any

from sqlalchemy.exc import IntegrityError

from service.seam import Context, digest
from service.storage import Storage, thumbs

DRAFT = """\
# It called: {calls}
# It answered: {answer}
# So far it expects only some other answer. Add tools, sources or answer_has.
[{name}]
user = {user}
groups = {groups}
say = {say}
answer_lacks = {pattern}
"""


async def give(storage: Storage, thread: str, message: str, thumb: str | None, turn: dict) -> None:
    same = (thumbs.c.thread == thread) & (thumbs.c.message == message)
    values = {"thumb": thumb, "given": time.time(), "turn": turn}
    try:
        await storage.execute(thumbs.insert().values(thread=thread, message=message, **values))
    except IntegrityError:
        await storage.execute(thumbs.update().where(same).values(values))


async def given_in(storage: Storage, thread: str) -> dict[str, str]:
    """Each thumb, by the id of its message."""
    rows = await storage.execute(thumbs.select().where(thumbs.c.thread == thread))
    return {row.message: row.thumb for row in rows if row.thumb}


def turn_ending(messages: list[Any], caller: Context, acting: Collection[str]) -> dict[str, Any]:
    """What led to the last message. A case approves nothing, so it begins after any such turn."""
    say: list[str] = []
    calls: list[str] = []
    for message in messages:
        if message.type == "human":
            say = [] if set(calls) & set(acting) else say
            say, calls = [*say, str(message.text)], []
        calls += [call["name"] for call in getattr(message, "tool_calls", [])]
    who = {"user": caller.user, "groups": [*caller.groups]}
    return who | {"say": say, "calls": calls, "answer": str(messages[-1].text)[:300]}


async def drafts(storage: Storage, known: Collection[str]) -> list[str]:
    """As TOML, oldest first, without those whose names are `known` already."""
    found = {}
    query = thumbs.select().where(thumbs.c.thumb == "down").order_by(thumbs.c.given)
    for row in await storage.execute(query):
        name = f"thumbs-down-{digest(_toml(row.turn))[:8]}"
        values = row.turn | {"pattern": re.escape(row.turn["answer"]).replace("\\ ", " ")}
        if name not in known:
            found[name] = DRAFT.format(name=name, **{k: _toml(v) for k, v in values.items()})
    return [*found.values()]


def _toml(value: Any) -> str:
    """On one line, so that a user's words cannot leave their string or their comment."""
    text = json.dumps(value, ensure_ascii=False)
    return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in text)
