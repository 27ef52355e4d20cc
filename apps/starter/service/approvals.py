"""Each kind of interrupt as a request that a client can answer, and its decisions as a resume."""

from collections.abc import Mapping
from typing import Any, Literal

from fastapi import HTTPException
from langchain.tools import BaseTool
from langgraph.types import Interrupt
from pydantic import BaseModel, Field, ValidationError

from service.notices import NOT_DONE, UNWANTED
from service.storable import is_storable, plain

Acting = Mapping[str, BaseTool]  # The tools that wait for approval, by name.
USUAL = ["approve", "edit", "reject"]
BLANK = {"string": "", "boolean": False, "array": []}


class Decision(BaseModel, extra="forbid"):
    type: Literal["approve", "edit", "reject", "respond"]
    args: dict[str, Any] = {}  # For "edit".
    reason: str = Field("", max_length=1000)  # For "reject".
    message: str = Field("", max_length=8000)  # For "respond": it stands for the tool's result.


def approval(waiting: Interrupt) -> dict[str, Any]:
    return {"id": waiting.id, "actions": _actions(waiting.value)}


def _actions(asked: Any) -> list[dict[str, Any]]:
    match asked:
        case {"action_requests": calls, "review_configs": reviews}:
            return [_reviewed(*each) for each in zip(calls, reviews, strict=True)]
        case {"type": "mcp_elicitation", "tool_name": name, "requests": requests}:
            return [{"name": name, "args": _form(r), "question": _question(r)} for r in requests]
    return [{"name": "confirm", "args": {"question": plain(asked)}}]


def answer(waiting: Interrupt, decisions: list[Decision], acting: Acting) -> Any:
    """What the graph is resumed with."""
    if len(decisions) != (count := len(_actions(waiting.value))):
        raise HTTPException(422, f"Send {count} decision(s), one for each action.")
    match waiting.value:
        case {"action_requests": _, "review_configs": reviews}:
            pairs = zip(decisions, reviews, strict=True)
            return {"decisions": [_verdict(*pair, acting) for pair in pairs]}
        case {"type": "mcp_elicitation", "tool_name": _, "requests": requests}:
            pairs = zip(decisions, requests, strict=True)
            return {"responses": {asked["key"]: _filled(each, asked) for each, asked in pairs}}
    if decisions[0].type not in ("approve", "reject"):  # An agent's own `interrupt`.
        raise HTTPException(422, "Approve or reject this question. It cannot be edited.")
    return decisions[0].type == "approve"


def _reviewed(call: dict[str, Any], review: dict[str, Any]) -> dict[str, Any]:
    action, allowed = {"name": call["name"], "args": call["args"]}, review["allowed_decisions"]
    return action if set(allowed) == set(USUAL) else action | {"decisions": allowed}


def _verdict(decision: Decision, review: dict[str, Any], acting: Acting) -> dict[str, Any]:
    name = review["action_name"]
    if decision.type not in review["allowed_decisions"]:
        raise HTTPException(422, f"You cannot {decision.type} {name}.")
    if decision.type == "approve":
        return {"type": "approve"}
    if decision.type == "reject":
        return {"type": "reject", "message": f"{decision.reason.strip() or UNWANTED}\n{NOT_DONE}"}
    if decision.type == "respond":
        if not (decision.message.strip() and is_storable(decision.message)):
            raise HTTPException(422, "Write your answer, as plain text.")
        return {"type": "respond", "message": decision.message}
    if name not in acting:
        raise HTTPException(422, f"You cannot edit {name}.")
    if problem := problem_with(decision.args, acting[name].tool_call_schema):
        raise HTTPException(422, problem)
    return {"type": "edit", "edited_action": {"name": name, "args": decision.args}}


def _fields(request: dict[str, Any]) -> dict[str, Any]:
    return request.get("requested_schema", {}).get("properties", {})


def _form(request: dict[str, Any]) -> dict[str, Any]:
    return {n: f.get("default", BLANK.get(f.get("type"))) for n, f in _fields(request).items()}


def _question(request: dict[str, Any]) -> str:
    choices = {name: each["enum"] for name, each in _fields(request).items() if "enum" in each}
    hints = [f"({name}: {', '.join(map(str, each))})" for name, each in choices.items()]
    return " ".join([request["message"], *hints, request.get("url", "")]).strip()


def _filled(decision: Decision, request: dict[str, Any]) -> dict[str, Any]:
    if decision.type == "reject":
        return {"action": "decline"}
    if decision.type == "respond":
        raise HTTPException(422, "Fill in this form with an edit, or reject it.")
    if "requested_schema" not in request:  # It only asks the user to visit a page.
        return {"action": "accept"}
    given = decision.args if decision.type == "edit" else _form(request)
    content = {name: value for name, value in given.items() if value not in (None, "")}
    if problem := problem_with(content, request["requested_schema"]):
        raise HTTPException(422, problem)
    return {"action": "accept", "content": content}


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
