"""The agent for LangGraph Studio, whose server brings its own checkpointer and store."""

from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from typing import Any

from service.graph import build
from service.seam import load_agent
from service.settings import Settings

agent, settings, until_exit = load_agent(), Settings(), ExitStack()
model = until_exit.enter_context(agent.open_model(settings.model, **settings.options))


@asynccontextmanager
async def graph() -> AsyncIterator[Any]:
    """Studio's server enters this for each run."""
    async with agent.start(model) as parts:
        yield build(model, parts, settings)
