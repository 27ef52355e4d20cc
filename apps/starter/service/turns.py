"""What a client may send, and whether a conversation can take it in the state that it is in."""

from collections.abc import Sequence
from typing import Any, Literal

from fastapi import HTTPException
from langchain.tools import BaseTool
from langgraph.types import Command, StateSnapshot
from pydantic import BaseModel, Field, ValidationError


class Message(BaseModel):
    text: str = Field(max_length=8000, pattern=r"\S")

    def input_for(self, state: StateSnapshot) -> Any:
        if state.interrupts:
            raise HTTPException(409, "Approve or reject the waiting action first.")
        messages = state.values.get("messages", [])
        if "tools" in state.next or (messages and getattr(messages[-1], "tool_calls", None)):
            raise HTTPException(409, "An action was left unfinished. Resume it first.")
        return {"messages": [("user", self.text)]}


class Decision(BaseModel):
    type: Literal["approve", "edit", "reject"]
    args: dict[str, Any] = {}  # For "edit".
    reason: str = Field("", max_length=1000)  # For "reject".

    def about(self, name: str, acting: Sequence[BaseTool]) -> dict[str, Any]:
        if self.type != "edit":
            return {"type": self.type, "message": self.reason or "They do not want it."}
        schema: Any = next(each for each in acting if each.name == name).tool_call_schema
        try:
            args = schema.model_validate(self.args, extra="forbid").model_dump(mode="json")
        except ValidationError as error:
            problem = error.errors()[0]
            raise HTTPException(422, f"{problem['loc'][0]!r}: {problem['msg']}.") from None
        return {"type": "edit", "edited_action": {"name": name, "args": args}}


class Approval(BaseModel):
    id: str  # So that a second click cannot approve the next request, unseen.
    decisions: list[Decision]

    def input_for(self, state: StateSnapshot, acting: Sequence[BaseTool]) -> Any:
        if [each.id for each in state.interrupts] != [self.id]:
            raise HTTPException(409, "That request has been answered already.")
        names = [action["name"] for action in state.interrupts[0].value["action_requests"]]
        if len(names) != len(self.decisions):
            raise HTTPException(422, f"Send {len(names)} decision(s), one for each action.")
        pairs = zip(self.decisions, names, strict=True)
        return Command(resume={"decisions": [each.about(name, acting) for each, name in pairs]})


def resumption(state: StateSnapshot) -> None:
    if state.interrupts or not state.next:
        raise HTTPException(409, "Nothing was left unfinished.")
