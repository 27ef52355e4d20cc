import json
from collections.abc import Callable
from functools import partial
from typing import Any

import httpx
from langchain.agents import create_agent
from langchain.tools import ToolException
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from helpers.exercises import expect

from ..graph_errors import hint_for_string_end
from ..scripted import ScriptedModel, asks_for


def check_refund_due(refund_due: Callable) -> None:
    """Your policy is right at each of its edges."""

    def judge(days: int, due: int, hint: str, faulty: bool = False, refunded: int = 0) -> None:
        ticket = {"euros": 45, "days_since_delivery": days, "faulty": faulty, "refunded": refunded}
        expect(str(ticket), partial(refund_due, ticket), due, hint)

    judge(days=30, due=45, hint="Day 30 still gets the whole price.")
    judge(days=31, due=22, hint="From day 31 it is half, rounded down.")
    judge(days=60, due=22, hint="Day 60 still gets half.")
    judge(days=61, due=0, hint="After day 60 there is nothing.")
    judge(days=45, faulty=True, due=45, hint="Faulty goods get the whole price.")
    judge(days=365, faulty=True, due=45, hint="Faulty goods get it up to day 365.")
    judge(days=366, faulty=True, due=0, hint="After day 365 even faulty goods get nothing.")
    judge(days=5, refunded=10, due=35, hint="Subtract what was already refunded.")
    judge(days=40, refunded=30, due=0, hint="The result is never below 0.")


def check_note_tool(note_tool: Callable) -> None:
    """Your tool changes only the customer's own tickets, and hides no failure."""

    def run(user: str, number: int, broken: str) -> dict:
        owners, notes = {"/tickets/1": "ana", "/tickets/2": "bob"}, []

        def desk(request: httpx.Request) -> httpx.Response:
            if request.method == broken:
                return httpx.Response(500, json={"customer": user})
            if request.method == "POST":
                notes.append((request.url.path, json.loads(request.content)))
                return httpx.Response(201)
            owner = owners.get(request.url.path)
            return httpx.Response(200, json={"customer": owner}) if owner else httpx.Response(404)

        made = note_tool(httpx.Client(transport=httpx.MockTransport(desk), base_url="http://desk"))
        call = asks_for(("1", "add_note", {"number": number, "text": "Call me."}))
        agent: Any = create_agent(ScriptedModel(replies=[call, "Done."]), [made])
        try:
            result = agent.invoke({"messages": ["Hi."]}, context={"user": user})["messages"][2].text
        except ToolException as error:
            result = f"ToolException: {error}"
        except httpx.HTTPStatusError:
            result = "HTTPStatusError"
        return {"result": result, "notes": notes}

    def judge(user: str, number: int, result: str, hint: str, broken: str = "") -> None:
        notes = [(f"/tickets/{number}/notes", {"text": "Call me."})] if result == "Noted." else []
        given = f"Ana has ticket 1 and Bob has 2; a scripted model adds to {number} for {user}"
        given += f"; the desk answers a {broken} with 500" if broken else ""
        expect(given, partial(run, user, number, broken), {"result": result, "notes": notes}, hint)

    refused = "ToolException: No such ticket."
    judge(user="ana", number=1, result="Noted.", hint="Read the ticket, and then post the note.")
    judge(user="bob", number=2, result="Noted.", hint="Take the user from runtime.context.")
    judge(user="ana", number=2, result=refused, hint="Check whose ticket it is before you post.")
    judge(user="ana", number=3, result=refused, hint="A 404 gets the same message.")
    for method in ("GET", "POST"):
        hint = "Call raise_for_status on both replies."
        judge(user="ana", number=1, broken=method, result="HTTPStatusError", hint=hint)


@hint_for_string_end
def check_build_refunds(build_refunds: Callable) -> None:
    """It asks the right people in the right order, and pays once."""

    def run(euros: int, days: int, answers: dict[str, str]) -> dict:
        paid: list[int] = []
        asked, saver, thread = [], InMemorySaver(), {"configurable": {"thread_id": "1"}}
        given: Any = {"euros": euros, "days": days}
        for _ in range(4):
            result = build_refunds(paid.append, saver).invoke(given, thread, version="v2")
            if not result.interrupts:
                break
            asked.append(result.interrupts[0].value)
            given = Command(resume=answers.get(asked[-1], "no"))
        return {"asked": asked, "outcome": result.value.get("outcome"), "paid": paid}

    def judge(euros: int, days: int, outcome: str, hint: str, **answers: str) -> None:
        paid = [euros] if outcome == "paid" else []
        expected = {"asked": [*answers], "outcome": outcome, "paid": paid}
        given = f"{euros} euros after {days} days, with the answers {answers}"
        expect(given, partial(run, euros, days, answers), expected, hint)

    judge(euros=100, days=30, customer="yes", outcome="paid", hint="Up to 100, ask only once.")
    judge(euros=500, days=31, outcome="too late", hint="Check the days before you ask anyone.")
    judge(euros=500, days=1, customer="no", outcome="withdrawn", hint='Only "yes" goes on.')
    judge(
        euros=101,
        days=1,
        customer="yes",
        manager="yes",
        outcome="paid",
        hint="Above 100, ask the manager too. Pay once, after the last interrupt.",
    )
    judge(
        euros=101,
        days=1,
        customer="yes",
        manager="perhaps",
        outcome="refused",
        hint='The manager must say "yes" too.',
    )
