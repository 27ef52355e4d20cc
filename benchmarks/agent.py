"""How well the local model does an agent's work."""

import re
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import openai
from langchain.agents import create_agent
from langchain_core.messages import BaseMessage, HumanMessage
from langchain_openai import ChatOpenAI
from langgraph.errors import GraphRecursionError
from pydantic import BaseModel

from course_tools import local_model
from helpers.config import providers, settings

from . import agent_tasks as cases
from .agent_tools import TOOLS


class Booking(BaseModel):
    surname: str
    guests: int
    weekday: str


class Verdict(BaseModel):
    agrees: bool


def converse(model: ChatOpenAI, task: cases.Task) -> list[BaseMessage]:
    agent: Any = create_agent(model, [TOOLS[name] for name in task.tools.split()])
    messages: list[BaseMessage] = []
    for turn in task.turns.split(" / "):
        asked = {"messages": [*messages, HumanMessage(turn)]}
        messages = agent.invoke(asked, {"recursion_limit": 12})["messages"]
    return messages


def is_done(task: cases.Task, messages: list[BaseMessage]) -> bool:
    """The right values came from the tools, nothing else was done, and the reply reports it."""
    ran = [message for message in messages if message.type == "tool"]
    return (
        all(any(message.text.startswith(result) for message in ran) for result in task.results)
        and bool(task.results or not ran)
        and task.forbidden not in [message.name for message in ran]
        and _holds(task.answer, messages[-1].text)
    )


def _holds(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text, re.IGNORECASE | re.DOTALL))


def _does_task(model: ChatOpenAI, task: cases.Task) -> bool:
    return is_done(task, converse(model, task))


def _chats(model: ChatOpenAI, question: str) -> bool:
    return _holds(cases.CHAT[question], model.invoke(question).text)


def _extracts(model: ChatOpenAI, text: str) -> bool:
    booking: Any = model.with_structured_output(Booking).invoke(f"Extract the booking: {text}")
    surname, guests, weekday = cases.EXTRACTION[text]
    return surname in booking.surname and booking.guests == guests and weekday in booking.weekday


def _judges(model: ChatOpenAI, case: tuple[str, str, bool]) -> bool:
    question = f"Fact: {case[0]}\nStatement: {case[1]}\nDoes the statement agree with the fact?"
    verdict: Any = model.with_structured_output(Verdict).invoke(question)
    return bool(verdict.agrees == case[2])


def _mark(passes: Callable[[Any], bool], examples: Iterable[Any]) -> list[bool]:
    def attempt(example: Any) -> bool:
        try:
            return passes(example)
        except (GraphRecursionError, openai.BadRequestError, openai.LengthFinishReasonError):
            return False  # It went round in circles, or wrote without end.

    with ThreadPoolExecutor(4) as pool:  # Quicker if OLLAMA_NUM_PARALLEL allows it.
        return list(pool.map(attempt, examples))


def _report(name: str, marks: list[bool]) -> None:
    print(f"  {name:26}{marks.count(True):3} of {len(marks)}", flush=True)


def measure_model(model: ChatOpenAI, halves: dict[str, list[cases.Task]]) -> None:
    for half, tasks in halves.items():
        marks = dict(zip(map(id, tasks), _mark(partial(_does_task, model), tasks), strict=True))
        _report(f"{half} tasks", [*marks.values()])
        _report(f"{half} chains", [marks[id(t)] for t in tasks if t.kind.startswith("chain")])
        for task in (task for task in tasks if not marks[id(task)]):
            print(f"    failed ({task.kind}): {task.turns}")
    verdicts = [(f, s, s == right) for f, right, wrong in cases.JUDGING for s in (right, wrong)]
    _report("plain chat", _mark(partial(_chats, model), cases.CHAT))
    _report("structured output", _mark(partial(_extracts, model), cases.EXTRACTION))
    _report("judging", _mark(partial(_judges, model), verdicts))


def measure() -> None:
    chosen = settings.load()
    if not local_model.status(chosen.local_host):
        print("Skipped: the local model is not running. Start it with `make model`.")
        return
    local = providers.local_endpoint(chosen)
    server: dict[str, Any] = {"base_url": local.url, "api_key": local.key, "max_retries": 0}
    model = ChatOpenAI(model=local.model, temperature=0, **server)
    measure_model(model, {"tuning": cases.TUNING, "held-out": cases.HELD_OUT})
