"""What a client may send, and whether a conversation can take it in the state that it is in."""

from typing import Any

from fastapi import HTTPException
from langchain.messages import HumanMessage, RemoveMessage, ToolCall
from langgraph.types import Command, StateSnapshot
from pydantic import BaseModel, Field

from service import approvals, guards
from service.graph import Traits
from service.middleware.tool_results import failure
from service.notices import CUT_SHORT, REFUSED, WITHHELD


def is_unfinished(state: StateSnapshot) -> bool:
    # Not `state.next`, which is empty if a worker died between a step and the saving of its end.
    return bool(state.tasks and not state.interrupts)


def unanswered_calls(state: StateSnapshot) -> list[ToolCall]:
    answered = set()
    for message in reversed(state.values.get("messages", [])):
        if message.type != "tool":
            return [c for c in getattr(message, "tool_calls", []) if c["id"] not in answered]
        answered.add(message.tool_call_id)
    return []


class Message(BaseModel, extra="forbid"):
    text: str = Field(max_length=8000, pattern=r"\S")

    def input_for(self, state: StateSnapshot, agent: Traits) -> Any:
        if state.interrupts:
            raise HTTPException(409, "Approve or reject the waiting action first.")
        return {"messages": [*loose_ends(state, agent), HumanMessage(self.text)]}


def loose_ends(state: StateSnapshot, agent: Traits) -> list[Any]:
    """The changes that close an unfinished run, so that a new message can follow it."""
    unchecked = guards.unchecked(state, agent.guards)
    if unchecked and unchecked[0].type == "ai":  # None of its calls has run.
        return [RemoveMessage(id=unchecked[0].id)]
    refusals = (".before_agent", ".before_model")
    last = (state.values.get("messages") or [None])[-1]  # A middleware may have removed all.
    is_refused = any(task.error and task.name.endswith(refusals) for task in state.tasks)
    if is_refused and isinstance(last, HumanMessage):  # It would be refused again, or slip past.
        return [last.model_copy(update={"content": REFUSED})]
    calls, has_raised = unanswered_calls(state), any(task.error for task in state.tasks)
    # A step that raised may raise on every resume, so it must not hold up the conversation.
    if state.tasks and not has_raised and any(call["name"] in agent.acting for call in calls):
        raise HTTPException(409, "An action was left unfinished. Resume it first.")
    hidden = {"content": WITHHELD, "artifact": None}
    withheld = [result.model_copy(update=hidden) for result in unchecked if has_raised]
    return [*withheld, *(failure(call, CUT_SHORT) for call in calls)]


class Approval(BaseModel, extra="forbid"):
    id: str  # So that a second click cannot approve the next request, unseen.
    decisions: list[approvals.Decision]

    def input_for(self, state: StateSnapshot, agent: Traits) -> Any:
        waiting = next((each for each in state.interrupts if each.id == self.id), None)
        if not waiting:
            raise HTTPException(409, "That request has been answered already.")
        return Command(resume={self.id: approvals.answer(waiting, self.decisions, agent.acting)})


def resumption(state: StateSnapshot, agent: Traits) -> None:
    if not is_unfinished(state):
        raise HTTPException(409, "Nothing was left unfinished.")
