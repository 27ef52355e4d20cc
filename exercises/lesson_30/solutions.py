# %% 30.pass_hat
# Of all the ways to pick k of a case's runs, count those in which every run passed. Do it case by
# case: one average over all the runs would hide that the failures belong to a few cases.
from math import comb
from statistics import mean


def pass_hat(results: list[list[bool]], k: int) -> float:
    if any(len(runs) < k for runs in results):
        raise ValueError
    return mean(comb(sum(runs), k) / comb(len(runs), k) for runs in results)


# %% 30.good_path
# A superset says what must happen, and leaves the agent free to do more. The override makes the
# wording of a search free too, while every other tool's arguments must still be equal.
from typing import Any

from agentevals.trajectory.match import create_trajectory_match_evaluator


def good_path(messages: list[Any], reference: list[Any]) -> bool:
    evaluator = create_trajectory_match_evaluator(
        trajectory_match_mode="superset", tool_args_match_overrides={"search": "ignore"}
    )
    return bool(evaluator(outputs=messages, reference_outputs=reference)["score"])


# %% 30.build_simulation
# Each model must see itself as the assistant, so the customer's model is sent the roles reversed.
# The limit is in the graph, since two polite models can thank each other forever.
from typing import Any

from langgraph.graph import END, START, MessagesState, StateGraph


def build_simulation(desk_model: Any, customer_model: Any, goal: str, turns: int) -> Any:
    def desk(state: MessagesState) -> dict:
        return {"messages": [desk_model.invoke(state["messages"])]}

    def customer(state: MessagesState) -> dict:
        seen = [("human" if m.type == "ai" else "ai", m.text) for m in state["messages"]]
        return {"messages": [("human", customer_model.invoke([("system", goal), *seen]).text)]}

    def after_desk(state: MessagesState) -> str:
        return "customer" if sum(m.type == "ai" for m in state["messages"]) < turns else END

    def after_customer(state: MessagesState) -> str:
        return END if "DONE" in state["messages"][-1].text else "desk"

    builder = StateGraph(MessagesState).add_node(desk).add_node(customer).add_edge(START, "desk")
    builder.add_conditional_edges("desk", after_desk)
    return builder.add_conditional_edges("customer", after_customer).compile()
