"""Trying the chosen model on each kind of request that the lessons make.

Each trial sends one of a lesson's own requests, so that the recordings can answer too.
"""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

from agent_replay.server import Json
from helpers.config import files, mishaps
from helpers.config.errors import CourseError
from helpers.gateway.answers import open_recording
from helpers.lesson import Course, setup

CURE = "Choose another with COURSE_MODEL."


def chat() -> str:
    with _trial("02", lambda request: "tools" not in request) as (model, request):
        if not model.invoke(request["messages"]).text:
            raise CourseError(f"The model's reply was empty. {CURE}")
    return "it answers"


def tools() -> str:
    with _trial("03", _asks("1847 times 362")) as (model, request):
        calls = model.bind_tools(request["tools"]).invoke(request["messages"]).tool_calls
    if not calls:
        raise CourseError("The model called no tool. Set COURSE_MODEL to one that supports tools.")
    return f"it called {calls[0]['name']}"


def chain() -> str:
    with _trial("03", _asks("Multiply 347")) as (model, request):
        sums = {"multiply": lambda a, b: a * b, "add": lambda a, b: a + b}
        messages = _converse(model.bind_tools(request["tools"]), request, sums)
    if "11563" not in "".join(message.text for message in messages[-2:]).replace(",", ""):
        raise CourseError(f"The model did not carry one tool's result into its next step. {CURE}")
    return "it used one tool's result in its next step"


def forced() -> str:
    with _trial("03", lambda request: "tool_choice" in request) as (model, request):
        reply = model.bind_tools(request["tools"], tool_choice="add").invoke(request["messages"])
    if not reply.tool_calls:
        raise CourseError(f"The model or its server ignores tool_choice. {CURE}")
    return "it obeys tool_choice"


def streaming() -> str:
    with _trial("02", lambda request: "pot of tea" in str(request)) as (model, request):
        pieces = [chunk.text for chunk in model.stream(request["messages"]) if chunk.text]
    if len(pieces) < 2:
        raise CourseError(f"The reply did not come in pieces. {CURE}")
    return f"the reply came in {len(pieces)} pieces"


def structured() -> str:
    from pydantic import create_model

    stock = create_model("Stock", bottles=int)
    with _trial("14", lambda request: "response_format" in request) as (model, request):
        if not isinstance(model.with_structured_output(stock).invoke(request["messages"]), stock):
            raise CourseError(f"The model did not fill in the schema. {CURE}")
    return "it filled in a schema"


def both() -> str:
    with _trial("10", lambda request: "response_format" in request) as (model, request):
        bound = model.bind_tools(request["tools"]).bind(response_format=request["response_format"])
        if not bound.invoke(request["messages"]).tool_calls:
            raise CourseError(f"Given a schema too, the model calls no tool. {CURE}")
    return "it takes tools and a schema together"


def embeddings() -> str:
    from langchain_openai import OpenAIEmbeddings

    course = _quiet_setup("15")
    options = {"check_embedding_ctx_length": False, "max_retries": 0, **course.embedding_server}
    with _explained(course):
        OpenAIEmbeddings(model=course.embedding_model, **options).embed_query("Alfred")
    if not course.can_embed:
        return "from the recordings, so lesson 16 looks up the model's own queries by keyword"
    return f"{course.embedding_model} answers"


def _asks(words: str) -> Callable[[Json], bool]:
    return lambda request: words in request["messages"][-1]["content"] and "tools" in request


def _converse(model: Any, request: Json, run: dict[str, Callable[..., int]]) -> list[Any]:
    from langchain_core.messages import ToolMessage, convert_to_messages

    messages = convert_to_messages(request["messages"])
    for _ in range(4):
        messages.append(reply := model.invoke(messages))
        if not reply.tool_calls:
            break
        for call in reply.tool_calls:
            result = str(run[call["name"]](**call["args"]))
            messages.append(ToolMessage(result, name=call["name"], tool_call_id=call["id"]))
    return messages


@contextmanager
def _trial(lesson: str, wanted: Callable[[Json], bool]) -> Iterator[tuple[Any, Json]]:
    """The chosen model, and the shortest of a lesson's requests that is of the wanted kind."""
    course = _quiet_setup(lesson)
    entries = open_recording(files.recording_path(files.find_lesson(lesson).stem)).entries
    fitting = [entry["request"] for entry in entries if wanted(entry["request"])]
    if not fitting:
        raise CourseError(f"Lesson {lesson} is not today's. Run `course restore {lesson}`.")
    with _explained(course):
        model = course.chat_model(temperature=0, max_retries=0, timeout=300)
        yield model, min(fitting, key=lambda request: len(request["messages"]))


def _quiet_setup(lesson: str) -> Course:
    with redirect_stdout(io.StringIO()):
        return setup(lesson)


@contextmanager
def _explained(course: Course) -> Iterator[None]:
    mishaps.take()
    try:
        yield
    except (CourseError, ImportError):
        raise
    except Exception as error:
        if mishap := mishaps.take():
            raise CourseError(mishap.advice) from None
        raise CourseError(f"{course.model} failed: {type(error).__name__}: {error}") from None


def lessons_that_need(trial: str) -> list[str]:
    """Return the numbers of the lessons whose recordings hold this trial's kind of request."""
    if trial == "streaming":
        return ["02", "07", "12", "13", "27", "31"]  # A recording does not say which streamed.
    if trial not in KINDS:
        return []
    recordings = [files.recording_path(lesson.stem) for lesson in files.lessons()]
    return [
        path.stem[:2]
        for path in recordings
        if any(KINDS[trial](entry["request"]) for entry in open_recording(path).entries)
    ]


def _is_chain(request: Json) -> bool:
    steps = [message for message in request.get("messages", []) if message.get("tool_calls")]
    return len(steps) > 1


KINDS: dict[str, Callable[[Json], bool]] = {
    "tools": lambda request: "tools" in request,
    "chain": _is_chain,
    "forced": lambda request: request.get("tool_choice", "auto") not in ("auto", "none"),
    "structured": lambda request: "response_format" in request,
    "both": lambda request: "tools" in request and "response_format" in request,
    "embeddings": lambda request: "input" in request,
}
FURTHER = {each.__name__: each for each in (chain, forced, streaming, structured, both, embeddings)}
