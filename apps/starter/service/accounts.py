"""Each user's tokens. Only their digests are kept, so the database gives none away."""

import secrets
from collections.abc import Sequence

from sqlalchemy import select

from service.seam import Context, digest
from service.storage import Storage, memberships, tokens


async def issue(storage: Storage, user: str, groups: Sequence[str] = ()) -> str:
    token = secrets.token_urlsafe(32)
    for group in groups:
        await storage.execute(memberships.insert().values(digest=digest(token), name=group))
    await storage.execute(tokens.insert().values(digest=digest(token), owner=user))
    return token


async def revoke(storage: Storage, user: str) -> int:
    theirs = select(tokens.c.digest).where(tokens.c.owner == user)
    await storage.execute(memberships.delete().where(memberships.c.digest.in_(theirs)))
    return (await storage.execute(tokens.delete().where(tokens.c.owner == user))).rowcount


async def owner_of(storage: Storage, token: str) -> Context | None:
    query = select(tokens.c.owner, memberships.c.name).where(tokens.c.digest == digest(token))
    query = query.outerjoin(memberships, memberships.c.digest == tokens.c.digest)
    rows = (await storage.execute(query)).all()
    return Context(rows[0].owner, sorted(row.name for row in rows if row.name)) if rows else None
