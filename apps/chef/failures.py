"""What a client is told when the model or the database fails."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import HTTPException
from langchain_core.exceptions import (
    ContextOverflowError,
    ModelConnectionError,
    ModelRateLimitError,
    ModelTimeoutError,
)

from agent_replay import NO_RECORDING_CODE
from helpers.config.settings import CHOICE_CHANGED

from . import database
from .graph import BadReply, ModelFailed
from .sessions import Deleted

log = logging.getLogger("uvicorn.error")


@asynccontextmanager
async def reported(deadline: float | None = None) -> AsyncIterator[None]:
    """Stop at the deadline, and turn a failure into an HTTP error."""
    try:
        async with asyncio.timeout_at(deadline):
            yield
    except ModelFailed as error:
        cause = error.__cause__
        # The relay has taken the key out of it.
        log.warning("The model failed with %s: %s", type(cause).__name__, cause)
        raise _explain(cause) from None
    except BadReply as error:
        log.warning("%s", error)
        raise HTTPException(502, str(error)) from None
    except Deleted:
        raise HTTPException(
            409, "The conversation was deleted, so the reply was not kept."
        ) from None
    except database.ERRORS as error:
        log.warning("The database failed with %r", error)
        raise HTTPException(503, "The database is not available.") from None
    except TimeoutError as error:
        raise _explain(error) from None
    except Exception:
        log.exception("A request failed")
        raise HTTPException(500, "The service failed. Its log says why.") from None


def _explain(error: BaseException | None) -> HTTPException:
    """Our own words for the failure. A provider's are not passed on, as they may quote the key."""
    if isinstance(error, TimeoutError | ModelTimeoutError):
        return HTTPException(504, "The model took longer than CHEF_TIMEOUT allows.")
    if isinstance(error, ModelRateLimitError):
        return HTTPException(503, "The model is rate-limited.", {"Retry-After": "10"})
    if isinstance(error, ModelConnectionError):
        return HTTPException(502, "The model cannot be reached.")
    if isinstance(error, ContextOverflowError):
        return HTTPException(502, "That is too long for the model. Send a shorter message.")
    if getattr(error, "code", None) == NO_RECORDING_CODE:
        advice = "Run `make model`, or choose a provider in lesson 00, and start again."
        return HTTPException(502, f"The recordings have no answer to that. {advice}")
    if CHOICE_CHANGED in str(error):  # Each provider's client keeps an error's code elsewhere.
        return HTTPException(502, "The settings in .env have changed. Start the service again.")
    if status := getattr(error, "status_code", None):
        return HTTPException(502, f"The model's server answered {status}.")
    return HTTPException(502, "The model's reply broke off.")
