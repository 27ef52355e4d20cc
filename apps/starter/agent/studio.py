"""The agent for LangGraph Studio, whose server brings its own checkpointer and store."""

from contextlib import ExitStack

from agent.graph import build
from agent.model import open_model
from agent.settings import Settings

settings, until_exit = Settings(), ExitStack()
model = until_exit.enter_context(open_model(settings.model, **settings.options))
graph = build(model, settings.max_steps)
