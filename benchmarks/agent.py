"""How well the local models do an agent's work."""

import re
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any
from uuid import uuid4

import ollama
import openai
from langchain.agents import create_agent
from langchain_core.messages import BaseMessage, HumanMessage
from langchain_openai import ChatOpenAI
from langgraph.errors import GraphRecursionError
from pydantic import BaseModel

from helpers import CourseError
from helpers.config import models, providers, settings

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


def _scores(model: ChatOpenAI) -> dict[str, list[bool]]:
    scores = {}
    for half, tasks in {"tuning": cases.TUNING, "held-out": cases.HELD_OUT}.items():
        marked = list(zip(tasks, _mark(partial(_does_task, model), tasks), strict=True))
        scores[f"{half} tasks"] = [mark for _, mark in marked]
        scores[f"{half} chains"] = [mark for task, mark in marked if task.kind.startswith("chain")]
        for task in (task for task, mark in marked if not mark):
            print(f"  {model.model_name} failed ({task.kind}): {task.turns}", flush=True)
    verdicts = [(f, s, s == right) for f, right, wrong in cases.JUDGING for s in (right, wrong)]
    scores["plain chat"] = _mark(partial(_chats, model), cases.CHAT)
    scores["structured output"] = _mark(partial(_extracts, model), cases.EXTRACTION)
    scores["judging"] = _mark(partial(_judges, model), verdicts)
    return scores


def speeds(host: str, name: str) -> dict[str, str]:
    """By Ollama's own clock, on about 500 tokens that it cannot have cached."""
    prompt = f"{uuid4()} {'The cook orders flour, and the butler counts the spoons. ' * 30}"
    options = {"num_predict": 50, "temperature": 0}
    client = ollama.Client(host, trust_env=False)
    reply = client.generate(name, f"{prompt}Write a story about them.", options=options)
    read, written = (reply[f"{s}_count"] / reply[f"{s}_duration"] for s in ("prompt_eval", "eval"))
    return {"tokens read a second": f"{read * 1e9:.1f}", "and written": f"{written * 1e9:.1f}"}


def measure() -> None:
    chosen, columns = settings.load(), {}
    for size, name in models.SIZES.items():
        local = providers.local_endpoint(chosen, model=name)
        try:
            providers.require_ready(local)
        except CourseError:
            print(f"Skipped the {size}: start it with {models.command_for(name)}.")
            continue
        server: dict[str, Any] = {"base_url": local.url, "api_key": local.key, "max_retries": 0}
        scores = _scores(ChatOpenAI(model=name, temperature=0, **server))
        columns[size] = {row: f"{sum(marks)} of {len(marks)}" for row, marks in scores.items()}
        columns[size] |= speeds(chosen.local_host, name)
    if columns:
        print(f"  {'':26}", *(f"{size:>9}" for size in columns))
        for row in next(iter(columns.values())):
            print(f"  {row:26}", *(f"{column[row]:>9}" for column in columns.values()))
