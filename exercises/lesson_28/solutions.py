# %% 28.printed_by
# What a program printed before it failed is often the best clue, so the model gets both. The
# collector belongs to us, outside the sandbox, and so it survives the error.
from collections.abc import Callable

from pydantic_monty import CollectString, Monty, MontyError


def printed_by(code: str, tools: dict[str, Callable]) -> str:
    printed = CollectString()
    with Monty() as pool, pool.checkout() as session:
        try:
            session.feed_run(code, external_lookup=tools, print_callback=printed)
        except MontyError as error:
            return f"{printed.output}Failed with {error}"
    return printed.output


# %% 28.first_action
# The sandbox stops at each call to the host, before the call is made. We let the harmless ones
# through, and simply never answer the first one that would act.
from collections.abc import Callable
from typing import Any

from pydantic_monty import FunctionSnapshot, Monty, MontyComplete


def first_action(code: str, tools: dict[str, Callable], acting: set[str]) -> tuple | None:
    with Monty() as pool, pool.checkout() as session:
        step: Any = session.feed_start(code, external_lookup=tools)
        while not isinstance(step, MontyComplete):
            if isinstance(step, FunctionSnapshot) and step.function_name in acting:
                return step.function_name, step.args, step.kwargs
            step = step.resume_auto()
    return None


# %% 28.build_voter
# Two programs seldom make the same mistake, unless the second was copied from the first. So each
# try sees only the question. A program that fails has no vote, but it does use up a try.
from typing import Any, TypedDict

from langgraph.graph import END, START, StateGraph
from pydantic_monty import Monty, MontyError


class Votes(TypedDict, total=False):
    question: str
    tries: int
    values: list
    answer: Any


def build_voter(model: Any, tools: dict, limit: int) -> Any:
    def attempt(state: Votes) -> dict:
        code = model.invoke(state["question"]).text
        values, update = state.get("values", []), {"tries": state.get("tries", 0) + 1}
        try:
            with Monty() as pool, pool.checkout() as session:
                value = session.feed_run(code, external_lookup=tools)
        except MontyError:
            return {**update, "answer": None}
        return {**update, "values": [*values, value], "answer": value if value in values else None}

    def again(state: Votes) -> str:
        return "attempt" if state["answer"] is None and state["tries"] < limit else END

    builder = StateGraph(Votes).add_node(attempt).add_edge(START, "attempt")
    return builder.add_conditional_edges("attempt", again).compile()
