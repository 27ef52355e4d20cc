"""What a client is told when the model or the database fails."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import HTTPException
from langchain_core.exceptions import ModelConnectionError, ModelRateLimitError, ModelTimeoutError

from agent_replay import NO_RECORDING_CODE

from . import database
from .graph import ModelFailed

log = logging.getLogger("uvicorn.error")


@asynccontextmanager
async def reported(deadline: float | None = None) -> AsyncIterator[None]:
    """Stop at the deadline, and turn a failure into an HTTP error."""
    try:
        async with asyncio.timeout_at(deadline):
            yield
    except ModelFailed as error:
        # A provider's own message is never passed on or logged, since it may quote the key.
        log.warning("The model failed with %s", type(error.__cause__ or error).__name__)
        raise _explain(error.__cause__) from None
    except database.ERRORS as error:
        log.warning("The database failed with %s", type(error).__name__)
        raise HTTPException(503, "The database is not available.") from None
    except TimeoutError as error:
        raise _explain(error) from None
    except Exception:
        log.exception("A request failed")
        raise HTTPException(500, "The service failed. Its log says why.") from None


def _explain(error: BaseException | None) -> HTTPException:
    if isinstance(error, TimeoutError | ModelTimeoutError):
        return HTTPException(504, "The model took longer than CHEF_TIMEOUT allows.")
    if isinstance(error, ModelRateLimitError):
        return HTTPException(503, "The model is rate-limited.", {"Retry-After": "10"})
    if isinstance(error, ModelConnectionError):
        return HTTPException(502, "The model cannot be reached.")
    if getattr(error, "code", None) == NO_RECORDING_CODE:
        advice = "Run `make model`, or set COURSE_PROVIDER in .env."
        return HTTPException(502, f"The recordings have no answer to that. {advice}")
    if status := getattr(error, "status_code", None):
        return HTTPException(502, f"The model's server answered {status}.")
    return HTTPException(502, "The model's reply was empty, was cut off, or broke off.")
