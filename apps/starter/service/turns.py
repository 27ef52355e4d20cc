"""What a client may send, and whether a conversation can take it in the state that it is in."""

from collections.abc import Mapping
from typing import Any, Literal

from fastapi import HTTPException
from langchain.messages import HumanMessage, ToolCall
from langchain.tools import BaseTool
from langgraph.types import Command, StateSnapshot
from pydantic import BaseModel, Field, ValidationError

from service.events import is_review
from service.middleware.stopping import CUT_SHORT
from service.middleware.tool_results import failure
from service.storable import is_storable

Acting = Mapping[str, BaseTool]  # The tools that wait for approval, by name.
# Told only that a call was rejected, a small model may still report it as done.
NOT_DONE = "The call did not run, and nothing was done. Tell the user that you did not do it."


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


class Message(BaseModel):
    text: str = Field(max_length=8000, pattern=r"\S")

    def input_for(self, state: StateSnapshot, acting: Acting) -> Any:
        if state.interrupts:
            raise HTTPException(409, "Approve or reject the waiting action first.")
        calls = unanswered_calls(state)
        # A step that raised may raise on every resume, so it must not hold up the conversation.
        can_finish = state.tasks and not any(task.error for task in state.tasks)
        if can_finish and any(call["name"] in acting for call in calls):
            raise HTTPException(409, "An action was left unfinished. Resume it first.")
        return {"messages": [*(failure(c, CUT_SHORT) for c in calls), HumanMessage(self.text)]}


class Decision(BaseModel):
    type: Literal["approve", "edit", "reject"]
    args: dict[str, Any] = {}  # For "edit".
    reason: str = Field("", max_length=1000)  # For "reject".

    def about(self, review: dict[str, Any], acting: Acting) -> dict[str, Any]:
        name = review["action_name"]
        if self.type not in review["allowed_decisions"]:
            raise HTTPException(422, f"You cannot {self.type} {name}.")
        if self.type == "approve":
            return {"type": "approve"}
        if self.type == "reject":
            reason = self.reason.strip() or "They do not want it."
            return {"type": "reject", "message": f"{reason}\n{NOT_DONE}"}
        if name not in acting:
            raise HTTPException(422, f"You cannot edit {name}.")
        if problem := problem_with(self.args, acting[name].tool_call_schema):
            raise HTTPException(422, problem)
        return {"type": "edit", "edited_action": {"name": name, "args": self.args}}


def problem_with(args: dict[str, Any], schema: Any) -> str | None:
    """Why a tool cannot take these arguments. An MCP tool's schema is JSON, and not a class."""
    import jsonschema  # Late: beside Jupyter's libraries, it adds seconds to every start.

    if not is_storable(args):
        return "A number is too large, or a character is not allowed."
    try:
        if isinstance(schema, dict):
            closed = {"additionalProperties": False} if schema.get("properties") else {}
            jsonschema.validate(args, closed | schema)
        else:
            schema.model_validate(args, extra="forbid")
    except jsonschema.ValidationError as error:
        return sentence(error.absolute_path, error.message)
    except ValidationError as error:
        return sentence(error.errors()[0]["loc"], error.errors()[0]["msg"])
    return None


def sentence(place: Any, problem: str) -> str:
    return f"{place[0]!r}: {problem}." if place else f"{problem}."


class Approval(BaseModel):
    id: str  # So that a second click cannot approve the next request, unseen.
    decisions: list[Decision]

    def input_for(self, state: StateSnapshot, acting: Acting) -> Any:
        waiting = next((each for each in state.interrupts if each.id == self.id), None)
        if not waiting:
            raise HTTPException(409, "That request has been answered already.")
        if not is_review(waiting):  # An agent's own `interrupt` returns True or False.
            if [each.type for each in self.decisions] not in (["approve"], ["reject"]):
                raise HTTPException(422, "Approve or reject this question. It cannot be edited.")
            return Command(resume={self.id: self.decisions[0].type == "approve"})
        reviews = waiting.value["review_configs"]
        if len(reviews) != len(self.decisions):
            raise HTTPException(422, f"Send {len(reviews)} decision(s), one for each action.")
        pairs = zip(self.decisions, reviews, strict=True)
        decisions = [decision.about(review, acting) for decision, review in pairs]
        return Command(resume={self.id: {"decisions": decisions}})


def resumption(state: StateSnapshot, acting: Acting) -> None:
    if not is_unfinished(state):
        raise HTTPException(409, "Nothing was left unfinished.")
