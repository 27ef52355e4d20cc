"""Serves the agent in `agent/` over HTTP. These are the names that an agent imports."""

import os

# Otherwise a checkpoint can name any class to be imported and called. With this, it can name only
# LangGraph's and those in the agent's state. LangGraph reads it once, as it is imported.
os.environ.setdefault("LANGGRAPH_STRICT_MSGPACK", "true")

from service.seam import Agent, Caller, Context, Parts, action_key, folder

__all__ = ["Agent", "Caller", "Context", "Parts", "action_key", "folder"]
