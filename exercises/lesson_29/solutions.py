# %% 29.wine_skill
# The model sees only the name and the description until it opens the file. So the description says
# when to use the skill, and the facts stay in the body, where they cost nothing until then.
def wine_skill() -> str:
    return """---
name: wine
description: Which wine to serve with a dish.
---
With fish, serve the Sancerre. With beef, serve the Barolo.
"""


# %% 29.house_rules
# The first rule that matches decides, and a call that matches none is allowed. So the narrow rules
# go first, and the wide one last.
from deepagents import FilesystemPermission


def house_rules() -> list[FilesystemPermission]:
    return [
        FilesystemPermission(["read"], ["/private/**"], "deny"),
        FilesystemPermission(["write"], ["/notes/**"], "allow"),
        FilesystemPermission(["write"], ["/**"], "deny"),
    ]


# %% 29.build_assistant
# The agent sees one tree of files, and the backend decides where each path really lives. The user
# comes from the runtime context, so no path that the model writes can reach another user's files.
from typing import Any

from deepagents import FilesystemMiddleware, MemoryMiddleware
from deepagents.backends import CompositeBackend, StateBackend, StoreBackend
from langchain.agents import create_agent


def build_assistant(model: Any, checkpointer: Any, store: Any) -> Any:
    lasting = StoreBackend(namespace=lambda runtime: (runtime.context["user"],))
    backend = CompositeBackend(StateBackend(), {"/memory/": lasting})
    middleware: list[Any] = [
        FilesystemMiddleware(backend=backend, tools=["read_file", "write_file"]),
        MemoryMiddleware(backend=backend, sources=["/memory/AGENTS.md"]),
    ]
    return create_agent(model, middleware=middleware, checkpointer=checkpointer, store=store)
