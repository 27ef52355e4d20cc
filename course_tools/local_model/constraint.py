"""A chat request as what the small model is asked: a thought, and then one action.

Nothing here calls the model. docs/local-model.md gives the reason for each choice.
"""

import json
import re
from contextlib import suppress
from dataclasses import dataclass

from pydantic_core import from_json

from course_tools.local_model.schemas import Json, grammar, record, signature, to_json

DEFAULT_SYSTEM = "You are a helpful assistant. Be concise."
RULES = """\
You complete the user's request one step at a time. Reply in one line of JSON: \
{"thought": "...", "action": {"name": "...", "arguments": {...}}}
In "thought", say briefly what is known and what is still missing. Then choose ONE action: a tool, \
or "ANSWER" when nothing is missing or no tool is needed. \
Never guess a value that a tool can give. Never do arithmetic yourself.
Tools:"""
ANSWER = "- ANSWER(reply: string): Give the final reply to the user."
SEVERAL, OTHERS = "user_also_asked_an_unrelated_question", "actions_for_that_question"
# The model's own markers, which the server would obey wherever they stood.
MARKERS = [r"\|\w+\|", "filename", "reponame"]
MARKERS += [f"{kind}_[a-z]+" for kind in ("fim", "gh", "issue", "jupyter", "empty", "commit")]
STRING, TEXT, ANY = {"type": "string"}, {"type": "string", "minLength": 1}, {"type": "object"}
MOST_CALLS = 8


class Refusal(Exception):
    """A request that cannot be answered, with a code for programs and a message for people."""

    def __init__(self, message: str, code: str = "invalid_request") -> None:
        super().__init__(message)
        self.code = code


@dataclass(frozen=True)
class Prompt:
    messages: list[Json]
    grammar: Json | str | None  # A JSON Schema, "json" for any JSON, or None for free text.
    stop: list[str]


def prompt_for(request: Json) -> Prompt:
    tools, form = _tools(request), _reply_form(request)
    choice = request.get("tool_choice") or "auto"
    match choice:
        case {"function": {"name": name}} if any(tool["name"] == name for tool in tools):
            allowed = [tool for tool in tools if tool["name"] == name]
        case "auto" | "none" if not tools:
            stop = request.get("stop") or []
            return Prompt(
                _messages(request, tools), form, [stop] if isinstance(stop, str) else stop
            )
        case "auto" | "none" | "required" if tools:
            allowed = [] if choice == "none" else tools
        case _:
            raise Refusal('tool_choice must be "auto", "none", "required" or one of the tools.')
    definitions: Json = {}
    calls = [
        record(name={"const": tool["name"]}, arguments=grammar(tool["parameters"], definitions))
        for tool in allowed
    ]
    steps = []
    if calls:
        definitions["call"] = {"anyOf": calls}
        steps = _calling_steps({"$ref": "#/$defs/call"}, _may_call_several(request))
    if choice in ("auto", "none"):
        text = grammar(form, definitions) if isinstance(form, dict) else ANY if form else TEXT
        # Unless it first names the user's language, the model answers in English.
        language = {"user_language": STRING} if _asks_outside_ascii(request) else {}
        name, arguments = {"const": _answer_name(tools)}, record(**language, reply=text)
        steps.append(record(thought=STRING, action=record(name=name, arguments=arguments)))
    return Prompt(_messages(request, tools), {"anyOf": steps, "$defs": definitions}, [])


def answer_so_far(request: Json, written: str) -> str:
    """As much of the text for the user as a step that is still being written holds."""
    try:
        action = from_json(written, allow_partial="trailing-strings")["action"]
        name, reply = action["name"], action["arguments"]["reply"]
    except (ValueError, KeyError):
        return ""
    if name != _answer_name(_tools(request)):
        return ""
    if not _reply_form(request):
        return str(reply)
    with suppress(ValueError):  # A reply in JSON is passed on when it is whole.
        return to_json(json.loads(written)["action"]["arguments"]["reply"])
    return ""


def read_calls(request: Json, written: str) -> tuple[str, list[Json]]:
    """A whole step's thought and calls. An answer has no calls."""
    step = json.loads(written)
    if step["action"]["name"] == _answer_name(_tools(request)):
        return step["thought"], []
    calls = [step["action"], *step.get(OTHERS, [])]
    return step["thought"], [*{to_json(call): call for call in calls}.values()]  # Each only once.


def _calling_steps(call: Json, may_call_several: bool) -> list[Json]:
    """Any further calls come after the first is chosen, so that they cannot disturb the choice."""
    first = {"thought": STRING, "action": call}
    if not may_call_several:
        return [record(**first)]
    others = {"type": "array", "items": call, "minItems": 1, "maxItems": MOST_CALLS - 1}
    return [
        record(**first, **{SEVERAL: {"const": False}}),
        record(**first, **{SEVERAL: {"const": True}, OTHERS: others}),
    ]


def _may_call_several(request: Json) -> bool:
    return (
        request.get("parallel_tool_calls") is not False
        and not isinstance(request.get("tool_choice"), dict)
        and request["messages"][-1]["role"] == "user"
    )


def _reply_form(request: Json) -> Json | str | None:
    match request.get("response_format"):
        case {"type": "json_schema", "json_schema": {"schema": dict(schema)}}:
            return schema
        case {"type": "json_object"}:
            return "json"
        case None | {"type": "text"}:
            return None
    raise Refusal("response_format must be of type text, json_object or json_schema.")


def _last_question(request: Json) -> str:
    said = (m.get("content") for m in reversed(request["messages"]) if m["role"] == "user")
    return _text(next(said, ""))


def _asks_outside_ascii(request: Json) -> bool:
    """Does the user's last message have a letter, such as é or 한, that English lacks?"""
    letters = "".join(filter(str.isalpha, _last_question(request)))
    return not letters.isascii()


def _answer_name(tools: list[Json]) -> str:
    name = "answer"
    while any(tool["name"] == name for tool in tools):
        name = f"final_{name}"
    return name


def _tools(request: Json) -> list[Json]:
    tools = []
    for tool in request.get("tools") or []:
        match tool:
            case {"type": "function", "function": {"name": str()} as function}:
                parameters = function.get("parameters") or {"type": "object", "properties": {}}
                tools.append({**function, "parameters": parameters})
            case _:
                raise Refusal("The local model takes only tools of type function, with a name.")
    return tools


def _messages(request: Json, tools: list[Json]) -> list[Json]:
    instructions, messages = [], []
    names: dict[str, str] = {}
    answer = _answer_name(tools)
    for message in request["messages"]:
        role, text = message["role"], _text(message.get("content"))
        if role in ("system", "developer"):
            instructions.append(text)
            continue
        if role == "tool":
            role, text = "user", f"Result of {names.get(message['tool_call_id'], 'a tool')}: {text}"
        elif calls := message.get("tool_calls"):
            names |= {call["id"]: call["function"]["name"] for call in calls}
            messages += [_message(role, _step(text, _call(call["function"]))) for call in calls]
            continue
        elif role == "assistant" and tools:
            text = _step("Nothing is missing.", {"name": answer, "arguments": {"reply": text}})
        messages.append(_message(role, text))
    if tools and _asks_outside_ascii(request) and request["messages"][-1]["role"] == "tool":
        # After a result in English, the model forgets which language the user wrote in.
        question = _last_question(request)[:200]
        messages.append(_message("user", f"Answer in the language of my request: {question}"))
    if tools:
        # The rules come first, so that every agent's prompt starts with the same cached tokens.
        rules, last = (text.replace("ANSWER", answer) for text in (RULES, ANSWER))
        instructions.insert(0, "\n".join([rules, *map(signature, tools), last]))
    return [_message("system", "\n\n".join(instructions) or DEFAULT_SYSTEM), *messages]


def _text(content: str | list[Json] | None) -> str:
    if not isinstance(content, list):
        return content or ""
    if any(part["type"] != "text" for part in content):
        raise Refusal("The local model reads only text. Pictures need a vision model.")
    return "\n".join(part["text"] for part in content)


def _message(role: str, text: str) -> Json:
    for marker in MARKERS:
        text = re.sub(f"<({marker})>", r"< \1>", text)
    return {"role": role, "content": text}


def _call(function: Json) -> Json:
    arguments = function["arguments"] or "{}"
    with suppress(ValueError):  # Another model's broken call may be in the conversation.
        arguments = json.loads(arguments)
    return {"name": function["name"], "arguments": arguments}


def _step(thought: str, action: Json) -> str:
    return to_json({"thought": thought, "action": action})
