"""An agent's middleware may be a guard. What it has yet to see must not reach the client."""

from collections.abc import Collection
from itertools import takewhile
from typing import Any

from langchain.agents.middleware import wrap_tool_call
from langchain.messages import ToolMessage
from langgraph.types import StateSnapshot

from service.middleware.synchronous import has
from service.seam import digest

# These can change a message after it was written. `wrap_tool_call` runs before anyone sees one.
LATE_HOOKS = ("wrap_model_call", "after_model", "before_model", "after_agent")
SEAL = "as_written"


def may_guard(middleware: Any) -> bool:
    return any(has(middleware, hook) or has(middleware, f"a{hook}") for hook in LATE_HOOKS)


def unchecked(state: StateSnapshot, guards: Collection[str]) -> list[Any]:
    """The last messages of a run that is under way, or that a guard has stopped."""
    messages, waiting = state.values.get("messages", []), [task.name for task in state.tasks]
    if not (guards and messages and waiting) or "model" in waiting:
        return []
    if (last := messages[-1]).type == "ai":
        is_at_a_guard = any(node.rpartition(".")[0] in guards for node in waiting)
        return [last] if is_at_a_guard or not last.tool_calls else []
    return [*takewhile(lambda message: message.type == "tool", reversed(messages))]


def checked(state: StateSnapshot, guards: Collection[str]) -> list[Any]:
    messages = state.values.get("messages", [])
    return messages[: len(messages) - len(unchecked(state, guards))]


@wrap_tool_call
async def sealed_results(request: Any, handler: Any) -> Any:
    """Notes what the tool itself wrote, since its artifact may hold the same words."""
    result = await handler(request)
    if isinstance(result, ToolMessage) and result.artifact is not None:
        result.response_metadata[SEAL] = [len(result.text), _digest(result.text)]
    return result


def was_changed(result: Any) -> bool:
    """Whether something was taken out of it. An edit's notice only adds."""
    if not (seal := result.response_metadata.get(SEAL)):
        return False
    length, written = seal
    text = str(result.text)
    return written not in (_digest(text[:length]), _digest(text[len(text) - length :]))


def _digest(text: str) -> str:
    return digest(text.encode(errors="replace").decode())
