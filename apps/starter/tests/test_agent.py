"""The agent on a real model's recorded replies. After changing a prompt or a tool: make record."""

import asyncio

from agent.graph import AGENT
from service.evaluation import evaluate
from service.settings import Settings
from service.testing import Customer


def test_the_first_conversation(service):
    """Its recording is also what `make run` answers from, until you choose a model."""
    customer = Customer(service, "me")  # The user whom `make run` signs in.
    for decision in ("reject", "approve"):
        customer.new_conversation()
        for question in AGENT.demo_questions:
            customer.say(question)
            while approval := customer.read()["approval"]:
                customer.decide(*[{"type": decision} for _ in approval["actions"]])
            assert customer.answer()


def test_evaluation(model, pytestconfig):
    """No case in agent/cases.toml is worse than its baseline."""
    worse = asyncio.run(evaluate(AGENT, model, Settings(timeout_seconds=900)))
    if not pytestconfig.getoption("record"):  # A worse result is recorded too, to be looked at.
        assert worse == []
