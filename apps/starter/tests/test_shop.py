"""The shop's own behavior. Delete this file when you replace the shop."""

import asyncio
from types import SimpleNamespace

import pytest
from langgraph.store.memory import InMemoryStore

from agent import tools
from service import Context, folder, models

ORDER = {"product": "green tea", "quantity": 2}


@pytest.fixture
def model():
    """These tests share the first conversation's recording."""
    with models.replayed(models.DEMO) as recorded:
        yield recorded


@pytest.mark.parametrize(("decision", "orders"), [("approve", [ORDER]), ("reject", [])])
def test_an_order_waits_for_approval(customer, decision, orders):
    customer.say("What does green tea cost?")
    assert "6" in customer.answer()
    customer.say("Order 2 packs of it.")
    assert customer.read()["approval"]["actions"] == [{"name": "place_order", "args": ORDER}]
    assert customer.stored("orders") == []
    customer.decide({"type": decision})
    assert customer.stored("orders") == orders


def test_a_long_list_of_orders_is_counted_in_full_and_says_what_it_shows():
    store = InMemoryStore()
    for number in range(130):
        order = {"product": "honey" if number < 110 else "coffee", "quantity": 2}
        store.put(folder("orders", "alice"), str(number), order)
    store.put(folder("orders", "bob"), "his", ORDER)
    runtime = SimpleNamespace(store=store, context=Context("alice"))

    summary, *lines = asyncio.run(tools.list_orders.coroutine(runtime)).splitlines()
    assert summary == "Orders: 130. In all: 40 x coffee, 220 x honey. The latest 20:"
    assert lines == ["2 x coffee"] * 20
