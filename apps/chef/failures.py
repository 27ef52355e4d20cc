"""What a client is told when the model or the database fails."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import openai
from fastapi import HTTPException

from helpers.replay import NO_RECORDING_CODE

from . import database

log = logging.getLogger("uvicorn.error")


@asynccontextmanager
async def reported(deadline: float | None = None) -> AsyncIterator[None]:
    """Stop at the deadline, and turn a failure into an HTTP error."""
    try:
        async with asyncio.timeout_at(deadline):
            yield
    except Exception as error:  # In mid-stream, the client lets its transport's errors through.
        log.warning("A request failed with %s", type(error).__name__)
        raise _explain(error) from None


def _explain(error: Exception) -> HTTPException:
    # A provider's own message is never passed on or logged, since it may quote the key.
    match error:
        case _ if isinstance(error, database.ERRORS):
            return HTTPException(503, "The database is not available.")
        case TimeoutError() | openai.APITimeoutError():
            return HTTPException(504, "The model took longer than CHEF_TIMEOUT allows.")
        case openai.RateLimitError():
            return HTTPException(503, "The model is rate-limited.", {"Retry-After": "10"})
        case openai.APIConnectionError():
            return HTTPException(502, "The model cannot be reached.")
        case openai.BadRequestError() if error.code == NO_RECORDING_CODE:
            advice = "Run `make model`, or set COURSE_PROVIDER in .env."
            return HTTPException(502, f"The recordings have no answer to that. {advice}")
        case openai.APIStatusError():
            return HTTPException(502, f"The model's server answered {error.status_code}.")
    return HTTPException(502, "The model's reply was empty or broke off.")
