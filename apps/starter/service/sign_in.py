"""Who sent a request. The agent's own function is asked first, and then the request's token."""

import asyncio
import inspect
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from service import accounts
from service.seam import Context
from service.threads import Threads

Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


async def sign_in(request: Request, bearer: Bearer) -> Threads:
    app = request.app.state
    caller = await _identified(request)
    if bearer and not caller:
        caller = await accounts.owner_of(app.storage, bearer.credentials)
    if bearer and not caller and app.provider:
        caller = await asyncio.to_thread(app.provider.owner_of, bearer.credentials)
    if not caller:
        problem = "That token is wrong." if bearer else "Not authenticated"
        raise HTTPException(401, problem, {"WWW-Authenticate": "Bearer"})
    runs_agent = request.url.path.endswith(("/messages", "/approval", "/resume"))
    app.rates.count(caller.user, "run" if runs_agent else "other")
    request.state.caller = caller
    return Threads(app.storage, caller.user, app.settings.lease_seconds)


Mine = Annotated[Threads, Depends(sign_in)]


async def _identified(request: Request) -> Context | None:
    if not (identify := request.app.state.agent.identify):
        return None
    caller = await asyncio.to_thread(identify, request)  # A plain function may block.
    if inspect.isawaitable(caller):
        caller = await caller
    if not (caller and caller.user):  # Or all who lack a name would be one user.
        return None
    # A cookie or a proxy would also vouch for a request that another site made the browser send.
    is_foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
    if is_foreign and request.method != "GET":
        raise HTTPException(403, "Another site may not send that.")
    groups = [caller.groups] if isinstance(caller.groups, str) else [*caller.groups]
    return Context(caller.user, groups)
