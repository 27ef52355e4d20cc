from collections.abc import Callable
from functools import partial

from helpers.exercises import expect

from ..concurrency import finish


def check_for_the_model(for_the_model: Callable) -> None:
    """It gives the model the name, the description and the schema."""
    schema = {"type": "object", "properties": {"item": {"type": "string"}}}
    bare = {"name": "count", "inputSchema": schema, "outputSchema": {"type": "object"}}

    def judge(listed: dict, description: str, hint: str) -> None:
        function = {"name": listed["name"], "description": description, "parameters": schema}
        expected = {"type": "function", "function": function}
        expect(repr(listed), partial(for_the_model, listed), expected, hint)

    judge(
        listed={**bare, "description": "Count."},
        description="Count.",
        hint="The parameters are the inputSchema.",
    )
    judge(listed={**bare, "name": "take"}, description="", hint="The description may be missing.")


def check_as_message(as_message: Callable) -> None:
    """It answers the call, and reports both kinds of failure."""

    def run(reply: dict) -> tuple:
        message = as_message(reply, "call_7")
        return message.text, message.status, message.tool_call_id

    a, b = ({"type": "text", "text": text} for text in "ab")
    picture = {"type": "image", "data": "", "mimeType": "image/png"}

    def judge(reply: dict, text: str, status: str, hint: str) -> None:
        expect(f"{reply} and 'call_7'", partial(run, reply), (text, status, "call_7"), hint)

    judge(
        reply={"result": {"content": [a, picture, b]}},
        text="a\nb",
        status="success",
        hint="Join only the text blocks.",
    )
    judge(
        reply={"result": {"content": [a], "isError": True}},
        text="a",
        status="error",
        hint="Look at isError.",
    )
    judge(
        reply={"result": {"content": [a], "isError": False}},
        text="a",
        status="success",
        hint="isError may be false.",
    )
    judge(
        reply={"error": {"code": -32602, "message": "No."}},
        text="No.",
        status="error",
        hint="There may be no result.",
    )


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

    def judge(orders: list[tuple[str, int]], reply: str, left: int, hint: str) -> None:
        calls = " and then ".join(f"take{order}" for order in orders)
        expected = {"last reply": reply, "stock": {"Rioja": left, "Barolo": 2}}
        expect(f"5 of Rioja, 2 of Barolo, and {calls}", partial(run, orders), expected, hint)

    judge(
        orders=[("Rioja", 2)],
        reply="3",
        left=3,
        hint="Return the server. Its tool changes `stock` and returns the number.",
    )
    judge(
        orders=[("Rioja", 4), ("Rioja", 1)],
        reply="0",
        left=0,
        hint="A client may take one bottle, and the last bottle.",
    )
    judge(
        orders=[("Rioja", 6)],
        reply="a ToolError",
        left=5,
        hint="Raise ToolError before you change anything.",
    )
    judge(
        orders=[("Barolo", 3)],
        reply="a ToolError",
        left=5,
        hint="Compare with the stock of that one wine.",
    )
    judge(orders=[("Rioja", 0)], reply="a ToolError", left=5, hint="Refuse fewer than one bottle.")
    judge(orders=[("Rioja", -1)], reply="a ToolError", left=5, hint="Refuse fewer than one bottle.")
    judge(
        orders=[("Soave", 1)],
        reply="a ToolError",
        left=5,
        hint="An unknown wine needs a ToolError too, not a KeyError.",
    )
