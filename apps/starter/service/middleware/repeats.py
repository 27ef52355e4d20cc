"""After a crash a tool runs again. An MCP tool that cannot tell a repeat must first ask."""

from typing import Any

from langchain.agents.middleware import wrap_tool_call
from langgraph.errors import GraphInterrupt
from langgraph.types import interrupt

from service.middleware.tool_results import failure
from service.notices import NOT_REPEATED
from service.seam import action_key, folder

AGAIN = "{} was interrupted, and may have been done already. Do you want to run it again?"


def attempts_in(thread: str) -> tuple[str, str]:
    return folder("mcp attempts", thread)


def may_repeat(tool: Any) -> bool:
    about = getattr(tool, "metadata", None) or {}
    if "mcp" not in about or about.get("takes_key"):
        return True
    hints = about["mcp"].get("tool", {}).get("annotations", {})
    return bool(hints.get("read_only_hint") or hints.get("idempotent_hint"))


@wrap_tool_call
async def ask_before_repeating(request: Any, handler: Any) -> Any:
    if may_repeat(request.tool):
        return await handler(request)
    runtime, call = request.runtime, request.tool_call
    place = attempts_in(runtime.config["configurable"]["thread_id"]), action_key(runtime)
    noted = await runtime.store.aget(*place)
    attempts = noted.value["count"] if noted else 0
    # A resume repeats the earlier answers, so each further crash needs a question of its own.
    if not all(interrupt(AGAIN.format(call["name"])) is True for _ in range(attempts)):
        return failure(call, NOT_REPEATED)
    await runtime.store.aput(*place, {"count": attempts + 1})
    try:
        return await handler(request)
    except GraphInterrupt:  # The server has a question, and has not acted yet.
        await runtime.store.aput(*place, {"count": attempts})
        raise
