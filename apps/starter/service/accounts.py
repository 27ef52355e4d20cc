"""Each user's tokens. Only their digests are kept, so the database gives none away."""

import secrets

from service.seam import digest
from service.storage import Storage, tokens


async def issue(storage: Storage, user: str) -> str:
    token = secrets.token_urlsafe(32)
    await storage.execute(tokens.insert().values(digest=digest(token), owner=user))
    return token


async def revoke(storage: Storage, user: str) -> int:
    return (await storage.execute(tokens.delete().where(tokens.c.owner == user))).rowcount


async def owner_of(storage: Storage, token: str) -> str | None:
    row = (await storage.execute(tokens.select().where(tokens.c.digest == digest(token)))).first()
    return row.owner if row else None
