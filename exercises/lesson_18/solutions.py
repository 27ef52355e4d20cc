# %% 18.for_the_model
# Both sides use JSON Schema, so only the names of the keys around it differ.
def for_the_model(listed: dict) -> dict:
    function = {
        "name": listed["name"],
        "description": listed.get("description", ""),
        "parameters": listed["inputSchema"],
    }
    return {"type": "function", "function": function}


# %% 18.as_message
# There are two kinds of failure. `isError` means that the tool ran and failed. `error` means that
# the request itself was refused. The model's call must be answered in either case.
from langchain_core.messages import ToolMessage


def as_message(reply: dict, call_id: str) -> ToolMessage:
    if "error" in reply:
        return ToolMessage(reply["error"]["message"], tool_call_id=call_id, status="error")
    result = reply["result"]
    text = "\n".join(block["text"] for block in result["content"] if block["type"] == "text")
    status = "error" if result.get("isError") else "success"
    return ToolMessage(text, tool_call_id=call_id, status=status)


# %% 18.cellar_server
# A server cannot know who is calling, so it checks its own arguments. Without the lower limit, a
# client could add bottles by taking a negative number.
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError


def cellar_server(stock: dict[str, int]) -> MCPServer:
    server = MCPServer("cellar", log_level="CRITICAL")

    @server.tool()
    def take(wine: str, bottles: int) -> int:
        """Take bottles of a wine from the cellar, and say how many are left."""
        if not 1 <= bottles <= stock.get(wine, 0):
            raise ToolError(f"There are {stock.get(wine, 0)} bottles of {wine} to take from.")
        stock[wine] -= bottles
        return stock[wine]

    return server
