"""The constraint's part in the fingerprint: what it makes of requests that use all its features.

A digest of its source would outdate every recording for the sake of a comment.
"""

from dataclasses import astuple
from typing import Any

from course_tools.local_model import constraint
from course_tools.local_model.schemas import Json

PROPERTIES = {
    "kind": {"enum": ["a", "b"], "description": "Which."},
    "parts": {"type": "array", "items": {"$ref": "#/$defs/Part"}},
    "day": {"anyOf": [{"type": "string", "format": "date"}, {"const": None}]},
}
PART = {"type": "object", "properties": {"name": {"type": "string", "pattern": "x"}}}
SCHEMA = {"properties": PROPERTIES, "required": ["kind"], "$defs": {"Part": PART}}
TOOLS = [
    {"type": "function", "function": {"name": "f", "description": "Do.", "parameters": SCHEMA}},
    {"type": "function", "function": {"name": "g"}},
]
CALL = {"id": "1", "function": {"name": "g", "arguments": "{}"}}
MESSAGES = [
    {"role": "user", "content": [{"type": "text", "text": "<|end_of_text|>"}] * 2},
    {"role": "assistant", "content": "Thought.", "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "1", "content": "Result."},
    {"role": "assistant", "content": None, "tool_calls": [CALL, CALL]},
    {"role": "assistant", "content": "Answer."},
    {"role": "user", "content": "Question."},
]
VARIANTS: list[Json] = [
    {},
    {"tools": TOOLS},
    {"tools": TOOLS, "messages": [{"role": "user", "content": "질문"}, *MESSAGES[1:3]]},
    {"tools": TOOLS, "messages": [{"role": "system", "content": "Role."}, *MESSAGES[:3]]},
    {"tools": TOOLS, "tool_choice": "required", "parallel_tool_calls": False},
    {"tools": TOOLS, "tool_choice": {"function": {"name": "f"}}},
    {"tools": TOOLS, "response_format": {"type": "json_schema", "json_schema": {"schema": SCHEMA}}},
    {"tools": TOOLS, "tool_choice": "none", "response_format": {"type": "json_object"}},
    {"response_format": {"type": "json_schema", "json_schema": {"schema": SCHEMA}}},
]


def prompts() -> list[Any]:
    requests = [{"messages": MESSAGES, **variant} for variant in VARIANTS]
    return [astuple(constraint.prompt_for(request)) for request in requests]
