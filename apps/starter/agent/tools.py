"""What the agent can do. Replace these with your own."""

from typing import Annotated, Literal

from langchain.tools import BaseTool, ToolRuntime, tool
from pydantic import Field

from service import Context, action_key, folder

Product = Literal["green tea", "coffee", "honey"]
PRICES: dict[Product, int] = {"green tea": 6, "coffee": 9, "honey": 7}


@tool
def price_of(product: Product) -> str:
    """Give the price of a product."""
    return f"One pack of {product} costs {PRICES[product]} euros."


@tool
async def list_orders(runtime: ToolRuntime[Context]) -> str:
    """List the user's latest orders."""
    assert runtime.store
    orders = await runtime.store.asearch(folder("orders", runtime.context.user), limit=100)
    lines = [f"{order.value['quantity']} x {order.value['product']}" for order in orders]
    return "\n".join(sorted(lines)) or "There are no orders."


@tool
async def place_order(
    product: Product, quantity: Annotated[int, Field(ge=1, le=100)], runtime: ToolRuntime[Context]
) -> str:
    """Order a product for the user."""
    assert runtime.store
    order = {"product": product, "quantity": quantity}
    await runtime.store.aput(folder("orders", runtime.context.user), action_key(runtime), order)
    return f"Ordered {quantity} x {product} for {quantity * PRICES[product]} euros."


READING: list[BaseTool] = [price_of, list_orders]
ACTING: list[BaseTool] = [place_order]  # Each of these waits for the user's approval.
