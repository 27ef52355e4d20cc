"""Serves the agent in `agent/` over HTTP. These are the names that an agent imports."""

from service.seam import Agent, Context, Parts, action_key, folder

__all__ = ["Agent", "Context", "Parts", "action_key", "folder"]
