"""An MCP server's tools as ordinary ones, which know the user and the action's key."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from langchain.mcp import MCPAdapter
from langchain.tools import BaseTool, ToolException, ToolRuntime
from langchain_core.tools import StructuredTool

from service.notices import UNREACHABLE
from service.redaction import log
from service.seam import Context, action_key

PATIENCE, PAUSE = 15, 3  # Seconds to wait for the list of tools, and between two tries.


class Server:
    def __init__(self, adapter: MCPAdapter, user: str, key: str) -> None:
        self.adapter, self.user, self.key = adapter, user, key
        self.theirs: dict[str, Any] | None = None  # Until the server has answered.
        self.ours: list[StructuredTool] = []

    def tools(self, *names: str) -> list[BaseTool]:
        """You name them, so that no new tool of the server's reaches the model unseen."""
        if self.theirs is not None and (unknown := set(names) - set(self.theirs)):
            raise ValueError(f"The MCP server has {sorted(self.theirs)}, not {sorted(unknown)}.")
        made = [self._tool(name) for name in names]
        self.ours += made
        self._describe()
        return [*made]

    async def list_tools(self) -> None:
        async with asyncio.timeout(PATIENCE):
            self.theirs = {tool.name: tool for tool in await self.adapter.list_tools()}
        self._describe()

    async def keep_trying(self) -> None:
        while self.theirs is None:
            await asyncio.sleep(PAUSE)
            try:
                await self.list_tools()
            except Exception as error:
                log.debug("An MCP server is still down: %r", error)

    def _tool(self, name: str) -> StructuredTool:
        async def call(runtime: ToolRuntime[Context], **arguments: Any) -> tuple[Any, Any]:
            if not (theirs := (self.theirs or {}).get(name)):
                raise ToolException(UNREACHABLE)
            given = {self.user: runtime.context.user, self.key: action_key(runtime)}
            arguments |= {each: given[each] for each in given if each in theirs.args}
            blocks, artifact = await theirs.coroutine(**arguments)
            if all(block["type"] == "text" for block in blocks):  # Blocks have random ids.
                return "\n".join(block["text"] for block in blocks), artifact
            return blocks, artifact

        return StructuredTool(
            name=name,
            description=UNREACHABLE,
            args_schema={"type": "object", "properties": {}},
            coroutine=call,
            response_format="content_and_artifact",
        )

    def _describe(self) -> None:
        """Show the model what the server says of each tool, less the arguments that we fill in."""
        hidden = (self.user, self.key)
        for tool in self.ours:
            if theirs := (self.theirs or {}).get(tool.name):
                tool.description = theirs.description
                tool.metadata = {"mcp": {}, **(theirs.metadata or {})}
                tool.metadata["takes_key"] = self.key in theirs.args
                tool.args_schema = theirs.args_schema | {
                    "properties": {n: each for n, each in theirs.args.items() if n not in hidden},
                    "required": [
                        n for n in theirs.args_schema.get("required", []) if n not in hidden
                    ],
                }


@asynccontextmanager
async def open_mcp(
    target: Any, *, user: str = "user", key: str = "idempotency_key"
) -> AsyncIterator[Server]:
    """`target` is what `MCPAdapter` takes, such as a URL. `user` and `key` name the arguments that
    the service fills in. If the server is down, its tools begin to work when it is back."""
    server = Server(MCPAdapter(target), user, key)
    try:
        await server.list_tools()
    except Exception as error:
        log.warning("An MCP server is down, so its tools wait for it: %r", error)
    trying = asyncio.create_task(server.keep_trying())
    try:
        yield server
    finally:
        trying.cancel()
        if close := getattr(server.adapter.client, "close", None):  # It ends a child process.
            await close()
