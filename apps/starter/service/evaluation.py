"""`make eval`: run each case in agent/cases.toml, and compare the results with the baseline.

Each case gets a new conversation and store, in memory. Nothing is approved, so no action happens.
"""

import asyncio
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Self

from langchain.chat_models import BaseChatModel
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.store.memory import InMemoryStore
from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from service import executor, graph, notices
from service.middleware.replies import UNREACHED
from service.redaction import log
from service.seam import Agent, Context
from service.settings import Settings

FOLDER = Path(__file__).parent.parent / "agent"
CASES, BASELINE = "cases.toml", "baseline.json"
NOT_RUN = "could not be run"
ONE_OR_MORE = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)


class EvaluationError(Exception):
    """The evaluation could not be made, which is different from a case that fails."""


class Case(BaseModel, extra="forbid"):
    """What the user says, and what is expected of the last turn. agent/cases.toml explains each."""

    say: Annotated[list[str], ONE_OR_MORE, Field(min_length=1)]
    user: str | None = None
    groups: Annotated[list[str], ONE_OR_MORE] = []
    tools: Annotated[list[str], ONE_OR_MORE] | None = None
    may_call: Annotated[list[str], ONE_OR_MORE] = []
    arguments: dict[str, Any] = {}
    sources: Annotated[list[str], ONE_OR_MORE] = []
    answer_has: Annotated[list[re.Pattern[str]], ONE_OR_MORE] = []
    answer_lacks: Annotated[list[re.Pattern[str]], ONE_OR_MORE] = []

    @model_validator(mode="after")
    def expects_something(self) -> Self:
        expectations = self.arguments, self.sources, self.answer_has, self.answer_lacks
        if self.tools is None and not any(expectations):
            raise ValueError("it expects nothing, so it could never fail")
        if self.may_call and self.tools is None:
            raise ValueError("may_call needs tools too, since without that any tool may be called")
        return self


class Result(BaseModel):
    calls: list[dict[str, Any]] = []
    answer: str = ""
    faults: list[str]  # Each expectation that was not met.


class Baseline(BaseModel):
    model: str
    results: dict[str, Result]


async def evaluate(
    agent: Agent,
    model: BaseChatModel,
    settings: Settings,
    folder: Path = FOLDER,
    *,
    save: bool = False,
) -> list[str]:
    """Print a line for each case, and return the names of those that got worse."""
    executor.use_own_threads()
    cases = read_cases(folder / CASES)
    before = None if save else read_baseline(folder / BASELINE)
    now, worse = Baseline(model=_name_of(model), results={}), []
    async with agent.start(model) as parts:
        for name, case in cases.items():
            memory = {"checkpointer": InMemorySaver(), "store": InMemoryStore()}
            built = graph.build(model, parts, settings, **memory)
            now.results[name] = result = await _run(built, name, case, settings)
            old = before.results.get(name) if before else result
            verdict = _verdict(result, old)
            print(f"{verdict:<12}{name}", flush=True)
            _explain(result, old if verdict == "WORSE" else None)
            if verdict in ("WORSE", "NEW, FAILS"):
                worse.append(name)
    passed = [name for name, result in now.results.items() if not result.faults]
    print(f"\n{len(passed)} of {len(cases)} pass on {now.model}.")
    if before:
        _sum_up(before, now.results, worse)
    else:
        _save(now, folder / BASELINE)
    return worse


def judge(case: Case, turn: list[Any]) -> Result:
    """Compare the messages that followed the user's last one with what the case expects."""
    replies = [message for message in turn if message.type == "ai"]
    calls = [{"name": c["name"], "args": c["args"]} for each in replies for c in each.tool_calls]
    answer = str(replies[-1].text) if replies else ""
    results = [message for message in turn if message.type == "tool"]
    artifacts = [each.artifact for each in results if isinstance(each.artifact, dict)]
    titles = [source["title"] for each in artifacts for source in each.get("sources", [])]

    called = {call["name"] for call in calls}
    faults = mishaps(turn)
    if case.tools is not None:
        faults += [f"did not call {name}" for name in case.tools if name not in called]
        unwanted_tools = called - {*case.tools, *case.may_call}
        faults += [f"should not call {name}" for name in sorted(unwanted_tools)]
    if case.arguments and not any(case.arguments.items() <= c["args"].items() for c in calls):
        faults.append(f"no call had the arguments {case.arguments}")
    for source in case.sources:
        if not any(title == source or title.startswith(f"{source}, ") for title in titles):
            faults.append(f"did not find the source {source}")
    for wanted in case.answer_has:
        if not re.search(wanted.pattern, answer, re.IGNORECASE):
            faults.append(f"the answer should match: {wanted.pattern}")
    for unwanted in case.answer_lacks:
        if re.search(unwanted.pattern, answer, re.IGNORECASE):
            faults.append(f"the answer should not match: {unwanted.pattern}")
    return Result(calls=calls, answer=answer, faults=faults)


def mishaps(turn: list[Any]) -> list[str]:
    """What fails a case, whatever it expects."""
    found = []
    calls = {c["id"]: c["name"] for each in turn if each.type == "ai" for c in each.tool_calls}
    results = [(calls.get(each.tool_call_id), each.text) for each in turn if each.type == "tool"]
    if turn and turn[-1].text.startswith(notices.AT_THE_LIMIT):
        found.append("reached its limit of steps, and never answered")
    found += [f"{name} crashed" for name, text in results if text.endswith(notices.FAILED)]
    for name, last in dict(results).items():
        if last.startswith(notices.BAD_ARGUMENTS):
            found.append(f"{name} refused its arguments")
        elif last.startswith((notices.UNREACHABLE, f"MCP tool '{name}' ")):
            found.append(f"{name} could not be reached")
    return [*dict.fromkeys(found)]


def read_cases(path: Path) -> dict[str, Case]:
    try:
        tables = tomllib.loads(path.read_text("utf-8-sig"))
        cases = TypeAdapter(dict[str, Case]).validate_python(tables)
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"][:2]))
        raise EvaluationError(f"{path.name}, at {place}: {problem['msg']}.") from None
    except (OSError, ValueError) as error:
        raise EvaluationError(f"{path.name} cannot be read as TOML in UTF-8: {error}") from None
    if not cases:
        raise EvaluationError(f"{path.name} has no cases.")
    for name, case in cases.items():
        if any("\b" in each.pattern for each in case.answer_has + case.answer_lacks):
            advice = "In double quotes, \\b is a backspace. Put the pattern in single quotes."
            raise EvaluationError(f"{path.name}, at {name}: {advice}")
    return cases


def read_baseline(path: Path) -> Baseline:
    if not path.exists():
        return Baseline(model="", results={})  # Then every case is new, and must pass.
    try:
        return Baseline.model_validate_json(path.read_text("utf-8-sig"))
    except (OSError, ValueError):
        raise EvaluationError(f"{path.name} is damaged. Save it again: make baseline") from None


def _save(baseline: Baseline, path: Path) -> None:
    for name, result in baseline.results.items():
        if any(fault.startswith(NOT_RUN) for fault in result.faults):
            raise EvaluationError(f"Nothing was saved, since {name} {NOT_RUN}.")
    path.write_text(baseline.model_dump_json(indent=2) + "\n", "utf-8")
    print(f"Saved as {path.name}.")


async def _run(built: Any, name: str, case: Case, settings: Settings) -> Result:
    config = {"configurable": {"thread_id": name}}
    context, earlier = Context(case.user or name, case.groups), list[str]()
    for number, text in enumerate(case.say, start=1):
        given = {"messages": [("user", text)]}
        try:
            async with asyncio.timeout(settings.timeout_seconds):
                state = await built.ainvoke(given, config, context=context, version="v2")
        except (graph.ModelFailed, TimeoutError) as error:
            cause = str(error) or "It took longer than AGENT_TIMEOUT_SECONDS."
            if str(error) == UNREACHED:
                cause = f"The model failed with {type(error.__cause__).__name__}."
            return Result(faults=[f"{NOT_RUN}. {cause}"])
        except Exception as error:  # Such as a guard's. The other cases must still run.
            log.exception("The case %s failed", name)
            return Result(faults=[f"the run failed with {type(error).__name__}"])
        messages = state.value["messages"]
        asked = max(index for index, message in enumerate(messages) if message.type == "human")
        turn = messages[asked + 1 :]
        if number < len(case.say):
            if state.interrupts:
                return Result(faults=[f"asked for approval early, after message {number}"])
            earlier += [f"after message {number}: {each}" for each in mishaps(turn)]
    result = judge(case, turn)
    result.faults += earlier
    return result


def _verdict(result: Result, old: Result | None) -> str:
    if old is None:
        return "NEW, FAILS" if result.faults else "new, passes"
    if set(result.faults) - set(old.faults):
        return "WORSE"
    if set(result.faults) != set(old.faults):
        return "better"
    return "fails" if result.faults else "passes"


def _explain(result: Result, old: Result | None) -> None:
    for fault in result.faults:
        print(f"{'':<14}{fault}")
    for label, each in {"now": result, "was": old}.items():
        if result.faults and each and (each.calls or each.answer):
            calls = "".join(f"{call['name']}({call['args']}) " for call in each.calls)
            print(f"{'':<14}{label}: {calls}{each.answer!r}")


def _sum_up(before: Baseline, results: dict[str, Result], worse: list[str]) -> None:
    if gone := [name for name in before.results if name not in results]:
        print(f"In the baseline, but no longer a case: {', '.join(gone)}.")
    print(f"The baseline is from {before.model}." if before.model else "No baseline is saved yet.")
    print(f"Got worse: {', '.join(worse) or 'none'}.")
    if worse:
        print("Mend the agent, or accept these results with `make baseline`.")


def _name_of(model: BaseChatModel) -> str:
    return getattr(model, "model_name", "") or getattr(model, "model", "") or type(model).__name__
