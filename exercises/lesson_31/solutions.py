# %% 31.refund_due
# A policy that is a plain function can be tested at each of its edges, with no model. Subtracting
# what was paid makes a second request harmless.
def refund_due(ticket: dict) -> int:
    days, euros = ticket["days_since_delivery"], ticket["euros"]
    if days <= (365 if ticket["faulty"] else 30):
        due = euros
    elif days <= 60:
        due = euros // 2
    else:
        due = 0
    return max(due - ticket["refunded"], 0)


# %% 31.note_tool
# The customer comes from the runtime context, which the model cannot set. A desk that is broken is
# not a missing ticket, so that error is raised as it is, and the customer is told nothing false.
from typing import Any

import httpx
from langchain.tools import BaseTool, ToolException, ToolRuntime, tool


def note_tool(http: httpx.Client) -> BaseTool:
    @tool
    def add_note(number: int, text: str, runtime: ToolRuntime[Any]) -> str:
        """Add a note to one of the customer's tickets."""
        reply, user = http.get(f"/tickets/{number}"), runtime.context["user"]
        if reply.status_code == 404 or reply.raise_for_status().json()["customer"] != user:
            raise ToolException("No such ticket.")
        http.post(f"/tickets/{number}/notes", json={"text": text}).raise_for_status()
        return "Noted."

    return add_note


# %% 31.build_refunds
# The policy comes first, so nobody is asked to approve what cannot happen. A node runs again from
# its top after each interrupt, which is safe here because it pays only after the last one.
from collections.abc import Callable
from typing import Any, TypedDict

from langgraph.graph import START, StateGraph
from langgraph.types import interrupt


class Refund(TypedDict, total=False):
    euros: int
    days: int
    outcome: str


def build_refunds(pay: Callable, checkpointer: Any) -> Any:
    def settle(state: Refund) -> dict:
        if state["days"] > 30:
            return {"outcome": "too late"}
        if interrupt("customer") != "yes":
            return {"outcome": "withdrawn"}
        if state["euros"] > 100 and interrupt("manager") != "yes":
            return {"outcome": "refused"}
        pay(state["euros"])
        return {"outcome": "paid"}

    return StateGraph(Refund).add_node(settle).add_edge(START, "settle").compile(checkpointer)
