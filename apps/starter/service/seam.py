"""All that an agent gives the service, and all that the service gives an agent's tools."""

import hashlib
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager, AbstractContextManager
from dataclasses import dataclass, field
from importlib import import_module
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request
from langchain.agents.middleware import AgentMiddleware
from langchain.chat_models import BaseChatModel
from langchain.tools import BaseTool, ToolRuntime

from service import models

Tool = BaseTool | Callable[..., Any]  # As in `create_agent`, a plain function will do.


@dataclass
class Context:
    """Who is asking. The service sets it at sign-in, so the model can never choose it."""

    user: str
    groups: Sequence[str] = ()


def _caller(request: Request) -> Context:
    return request.state.caller


Caller = Annotated[Context, Depends(_caller)]  # For an argument of one of the agent's routes.


@dataclass
class Parts:
    """What the service passes to `create_agent`, along with its own middleware and storage."""

    prompt: str
    reading: Sequence[Tool] = ()  # Tools that run at once.
    acting: Sequence[Tool] = ()  # Tools that wait for the user's approval.
    middleware: Sequence[AgentMiddleware[Any, Any]] = ()
    options: dict[str, Any] = field(default_factory=dict)  # More arguments for `create_agent`.
    remembers: bool = True  # Whether the model gets `remember`, which keeps facts about a user.
    # Middleware may be a guard, so replies wait for it. True says that none of it hides anything.
    streams: bool = False


@dataclass
class Agent:
    title: str  # Of the chat page.
    # Given the model, it yields the parts. Each worker enters it at start-up, and leaves it at
    # shut-down, so it can hold an HTTP client or an MCP server open.
    start: Callable[[BaseChatModel], AbstractAsyncContextManager[Parts]]
    # Given AGENT_MODEL, and AGENT_OPTIONS as keyword arguments, it yields the model.
    open_model: Callable[..., AbstractContextManager[BaseChatModel]] = models.open_model
    demo_questions: Sequence[str] = ()  # The page offers them while no model is chosen.
    routes: APIRouter | None = None  # More routes, which only a signed-in user can reach.
    # APIs on this machine that the tools call, each as a name and a URL. The tests record their
    # replies. Calls to any other machine are recorded without being named here.
    local_apis: dict[str, str] = field(default_factory=dict)
    # Says who sent a request. If it gives None, the request's token decides.
    identify: Callable[[Request], Context | None | Awaitable[Context | None]] | None = None


def load_agent() -> Agent:
    """The one place where the service reaches into `agent/`."""
    return import_module("agent.graph").AGENT


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def folder(kind: str, user: str) -> tuple[str, str]:
    """The namespace in the store for one user's things of one kind."""
    # A store searches by prefix, and no digest is the beginning of another, as "al" is of "alice".
    return kind, digest(user)


def action_key(runtime: ToolRuntime[Context]) -> str:
    """The same on every attempt at one call. After a crash a tool runs again, so whatever it
    calls must know the key and act once: a unique column, or an Idempotency-Key header."""
    thread = runtime.config["configurable"]["thread_id"]
    return f"{thread}:{len(runtime.state['messages'])}:{runtime.tool_call_id}"
