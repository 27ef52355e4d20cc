from collections.abc import Callable
from functools import partial

from helpers.exercises import expect

from ..concurrency import finish


def check_for_the_model(for_the_model: Callable) -> None:
    """It gives the model the name, the description and the schema."""
    schema = {"type": "object", "properties": {"item": {"type": "string"}}}
    bare = {"name": "count", "inputSchema": schema, "outputSchema": {"type": "object"}}
    for listed, description, hint in [
        ({**bare, "description": "Count."}, "Count.", "The parameters are the inputSchema."),
        ({**bare, "name": "take"}, "", "The description may be missing."),
    ]:
        function = {"name": listed["name"], "description": description, "parameters": schema}
        expected = {"type": "function", "function": function}
        expect(repr(listed), partial(for_the_model, listed), expected, hint)


def check_as_message(as_message: Callable) -> None:
    """It answers the call, and reports both kinds of failure."""

    def run(reply: dict) -> tuple:
        message = as_message(reply, "call_7")
        return message.text, message.status, message.tool_call_id

    a, b = ({"type": "text", "text": text} for text in "ab")
    picture = {"type": "image", "data": "", "mimeType": "image/png"}
    cases: list[tuple[dict, str, str, str]] = [
        ({"result": {"content": [a, picture, b]}}, "a\nb", "success", "Join only the text blocks."),
        ({"result": {"content": [a], "isError": True}}, "a", "error", "Look at isError."),
        ({"result": {"content": [a], "isError": False}}, "a", "success", "isError may be false."),
        ({"error": {"code": -32602, "message": "No."}}, "No.", "error", "There may be no result."),
    ]
    for reply, text, status, hint in cases:
        expect(f"{reply} and 'call_7'", partial(run, reply), (text, status, "call_7"), hint)


def check_cellar_server(cellar_server: Callable) -> None:
    """A real client can take bottles, but only those that are there."""
    from mcp import Client

    async def take(orders: list[tuple[str, int]]) -> dict:
        stock = {"Rioja": 5, "Barolo": 2}
        async with Client(cellar_server(stock)) as client:
            for wine, bottles in orders:
                result = await client.call_tool("take", {"wine": wine, "bottles": bottles})
        said = getattr(result.content[0], "text", None)
        if result.is_error:  # The server gives a reason only for a ToolError.
            said = "another error" if said == "Error executing tool take" else "a ToolError"
        return {"last reply": said, "stock": stock}

    def run(orders: list[tuple[str, int]]) -> dict:
        return finish(take(orders))

    cases: list[tuple[list[tuple[str, int]], str, int, str]] = [
        (
            [("Rioja", 2)],
            "3",
            3,
            "Return the server. Its tool changes `stock` and returns the number.",
        ),
        (
            [("Rioja", 4), ("Rioja", 1)],
            "0",
            0,
            "A client may take one bottle, and the last bottle.",
        ),
        ([("Rioja", 6)], "a ToolError", 5, "Raise ToolError before you change anything."),
        ([("Barolo", 3)], "a ToolError", 5, "Compare with the stock of that one wine."),
        ([("Rioja", 0)], "a ToolError", 5, "Refuse fewer than one bottle."),
        ([("Rioja", -1)], "a ToolError", 5, "Refuse fewer than one bottle."),
        (
            [("Soave", 1)],
            "a ToolError",
            5,
            "An unknown wine needs a ToolError too, not a KeyError.",
        ),
    ]
    for orders, reply, left, hint in cases:
        calls = " and then ".join(f"take{order}" for order in orders)
        expected = {"last reply": reply, "stock": {"Rioja": left, "Barolo": 2}}
        expect(f"5 of Rioja, 2 of Barolo, and {calls}", partial(run, orders), expected, hint)
