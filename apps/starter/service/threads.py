"""One user's conversations: which are theirs, and which a worker is running now.

A worker holds a lease while it runs a thread, and keeps renewing it. If the worker is killed,
the lease runs out, and any other can take the thread.
"""

import time
from dataclasses import dataclass
from typing import Any, NamedTuple
from uuid import UUID, uuid4

from fastapi import HTTPException

from service.middleware.repeats import attempts_in
from service.storage import Storage, threads, thumbs

KILLED = "The service stopped in the middle of this run."


class Status(NamedTuple):
    busy: bool
    problem: str | None


@dataclass
class Threads:
    storage: Storage
    user: str
    lease_seconds: float

    async def create(self, title: str) -> str:
        row = {"id": str(uuid4()), "owner": self.user, "title": title, "created": time.time()}
        await self.storage.execute(threads.insert().values(row))
        return str(row["id"])

    async def newest(self, offset: int) -> list[dict[str, str]]:
        query = threads.select().where(threads.c.owner == self.user)
        query = query.order_by(threads.c.created.desc(), threads.c.id).offset(offset).limit(100)
        return [{"id": row.id, "title": row.title} for row in await self.storage.execute(query)]

    async def status(self, thread: UUID) -> Status:
        row = (await self.storage.execute(threads.select().where(self._mine(thread)))).first()
        if not row:  # Another user's thread looks just like one that does not exist.
            raise HTTPException(404, "There is no such conversation.")
        was_killed = row.lease is not None  # Unless it is busy: a run that ends gives it back.
        return Status(row.leased_until > time.time(), KILLED if was_killed else row.problem)

    async def claim(self, thread: UUID) -> str:
        lease, now = uuid4().hex, time.time()
        free = threads.update().where(self._mine(thread), threads.c.leased_until <= now)
        taken = free.values(lease=lease, leased_until=now + self.lease_seconds)
        if not (await self.storage.execute(taken)).rowcount:
            await self.status(thread)
            raise HTTPException(409, "The agent is still working on this conversation.")
        return lease

    async def renew(self, thread: UUID, lease: str) -> bool:
        return await self._hold(thread, lease, leased_until=time.time() + self.lease_seconds)

    async def release(self, thread: UUID, lease: str, **outcome: str | None) -> None:
        await self._hold(thread, lease, leased_until=0, lease=None, **outcome)

    async def delete(self, thread: UUID) -> None:
        """The row goes last, so that after a failure the user can still delete it again."""
        lease, store = await self.claim(thread), self.storage.store
        try:
            await self.storage.saver.adelete_thread(str(thread))
            await self.storage.execute(thumbs.delete().where(thumbs.c.thread == str(thread)))
            for item in await store.asearch(attempts_in(str(thread)), limit=10**9):
                await store.adelete(item.namespace, item.key)
            await self._hold(thread, lease, title="(being deleted)", problem=None)
            await self.storage.erase_deleted()
            await self.storage.execute(threads.delete().where(self._mine(thread)))
        finally:
            await self.release(thread, lease)

    async def _hold(self, thread: UUID, lease: str, /, **values: Any) -> bool:
        held = threads.update().where(self._mine(thread), threads.c.lease == lease)
        return bool((await self.storage.execute(held.values(values))).rowcount)

    def _mine(self, thread: UUID) -> Any:
        return (threads.c.id == str(thread)) & (threads.c.owner == self.user)
