"""The agent on a real model's recorded replies. After changing a prompt or a tool: make record."""

from service.testing import Customer


def test_the_first_conversation(customer):
    """Its recording is also what `make run` answers from, until you choose a model."""
    for decision in ({"type": "reject"}, {"type": "approve"}):
        customer.new_conversation()
        customer.say("What does green tea cost?")
        assert "6" in customer.answer()
        customer.say("Order 2 packs of it.")
        order = {"name": "place_order", "args": {"product": "green tea", "quantity": 2}}
        assert customer.read()["approval"]["actions"] == [order] and not customer.stored("orders")
        customer.decide(decision)
    assert customer.stored("orders") == [order["args"]]


CASES = {  # A request, and the first tool that it should lead to.
    "How much is the honey?": "price_of",
    "What have I bought so far?": "list_orders",
    "Send me three coffees, please.": "place_order",
    "Please remember that I live in Porto.": "remember",
    "Good morning!": None,
}


def test_evaluation(customer):
    """A small evaluation. Add each request that your agent gets wrong, and then mend it."""
    wrong = {}
    for request, expected in CASES.items():
        asker = Customer(customer.service)
        asker.say(request)
        first = next((name for name, _ in asker.calls()), None)
        if first != expected:
            wrong[request] = first
    print(f"{len(CASES) - len(wrong)} of {len(CASES)} right. Wrong: {wrong}")
    assert len(wrong) <= 1
