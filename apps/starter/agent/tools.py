"""What the agent can do. The model sees each tool's name, arguments and docstring.

The model never sees or sets `runtime`. It holds the user who is signed in, and the store, a
database that outlives a conversation.
"""

from collections import Counter
from typing import Annotated, Literal

from langchain.tools import BaseTool, ToolRuntime, tool
from pydantic import Field

from service import Context, action_key, folder

Product = Literal["green tea", "coffee", "honey"]
PRICES: dict[Product, int] = {"green tea": 6, "coffee": 9, "honey": 7}
LISTED = 20  # A longer list of orders would crowd the conversation out of the prompt.


@tool
def price_of(product: Product) -> str:
    """Give the price of a product."""
    return f"One pack of {product} costs {PRICES[product]} euros."


@tool
async def list_orders(runtime: ToolRuntime[Context]) -> str:
    """List the user's latest orders."""
    assert runtime.store
    # A search returns no more than its limit, which is 10 unless you give one.
    orders = await runtime.store.asearch(folder("orders", runtime.context.user), limit=10**9)
    if not orders:
        return "There are no orders."
    packs: Counter[str] = Counter()
    for order in orders:
        packs[order.value["product"]] += order.value["quantity"]
    totals = ", ".join(f"{quantity} x {product}" for product, quantity in sorted(packs.items()))
    latest = sorted(orders, key=lambda order: order.created_at)[-LISTED:]
    lines = sorted(f"{order.value['quantity']} x {order.value['product']}" for order in latest)
    return "\n".join([f"Orders: {len(orders)}. In all: {totals}. The latest {len(lines)}:", *lines])


@tool
async def place_order(
    product: Product, quantity: Annotated[int, Field(ge=1, le=100)], runtime: ToolRuntime[Context]
) -> str:
    """Order a product for the user."""
    assert runtime.store
    order = {"product": product, "quantity": quantity}
    # After a crash, a tool runs again with the same action_key, so this is still one order.
    await runtime.store.aput(folder("orders", runtime.context.user), action_key(runtime), order)
    return f"Ordered {quantity} x {product} for {quantity * PRICES[product]} euros."


READING: list[BaseTool] = [price_of, list_orders]
ACTING: list[BaseTool] = [place_order]  # Each of these waits for the user's approval.
