from collections.abc import Callable
from functools import partial

from langchain_core.messages import AIMessage

from helpers.exercises import expect

from ..graph_errors import hint_for_string_end
from ..parts import Part, expect_parts
from ..scripted import ScriptedModel, asks_for, outline


def check_pass_hat(pass_hat: Callable) -> None:
    """You estimate how often k runs of one case all pass."""

    def run(marks: list[str], k: int) -> float | str:
        try:
            return round(pass_hat([[mark == "+" for mark in runs] for runs in marks], k), 3)
        except ValueError:
            return "ValueError"

    def judge(marks: list[str], k: int, expected: float | str, hint: str) -> None:
        expect(f"{marks}, where + is a pass, and k={k}", partial(run, marks, k), expected, hint)

    judge(marks=["++-+"], k=1, expected=0.75, hint="With k=1, it is the share that passed.")
    judge(marks=["++-+"], k=2, expected=0.5, hint="Three of the six pairs pass. Use math.comb.")
    judge(marks=["++", "--", "+-"], k=2, expected=0.333, hint="Average over the cases.")
    judge(marks=["+++-", "++"], k=2, expected=0.75, hint="Each case has its own number of runs.")
    for marks in (["+++", "++"], ["++", "+++"]):
        judge(marks=marks, k=3, expected="ValueError", hint="Refuse any case with too few runs.")


def check_good_path(good_path: Callable) -> None:
    """You require the calls that matter, and leave the rest free."""
    search, refund = ("search", {"query": "refunds"}), ("refund", {"order": 7})

    def path(calls: list[tuple[str, dict]]) -> list[AIMessage]:
        return [asks_for((str(number), *call)) for number, call in enumerate(calls)]

    def judge(calls: list[tuple[str, dict]], good: bool, hint: str) -> None:
        given = f"the calls {calls}, and the reference {[search, refund]}"
        expect(given, lambda: good_path(path(calls), path([search, refund])), good, hint)

    judge(calls=[search, refund], good=True, hint="Return the evaluator's score.")
    judge(calls=[refund, ("greet", {}), search], good=True, hint="Allow more calls, in any order.")
    judge(calls=[refund], good=False, hint="Every call of the reference must be there.")
    judge(
        calls=[("search", {"query": "money back"}), refund],
        good=True,
        hint="Ignore the arguments of search.",
    )
    judge(
        calls=[search, ("refund", {"order": 8})],
        good=False,
        hint="The arguments of every other tool must be equal.",
    )


@hint_for_string_end
def check_build_simulation(build_simulation: Callable) -> None:
    """The two take turns, each sees itself as the assistant, and the talk always ends."""

    def run(says: list[str], turns: int) -> dict:
        desk = ScriptedModel(replies=["Which?", "How many?", "Changed."])
        customer = ScriptedModel(replies=[*says])
        state = build_simulation(desk, customer, "Get eggs.", turns).invoke({"messages": ["Hi."]})
        return {
            "messages": outline(state["messages"]),
            "the desk was last sent": outline(desk.requests[-1]),
            "the customer was last sent": outline(customer.requests[-1]),
        }

    talk = [("human", "Hi."), ("ai", "Which?"), ("human", "Eggs."), ("ai", "How many?")]
    reverse = [("ai", "Hi."), ("human", "Which?"), ("ai", "Eggs."), ("human", "How many?")]
    expect_parts(
        "scripted models, 5 turns, and a customer whose second reply has DONE in it",
        partial(run, ["Eggs.", "Thanks. DONE"], 5),
        "End when the customer's reply has DONE anywhere in it.",
        [
            Part("messages", [*talk, ("human", "Thanks. DONE")], "The customer is the human."),
            Part("the desk was last sent", talk[:3], "The desk sees the talk, and not the goal."),
            Part(
                "the customer was last sent",
                [("system", "Get eggs."), *reverse],
                "Send the goal, and then the talk with its roles reversed.",
            ),
        ],
    )
    expect(
        "scripted models, 3 turns, and a customer who is never done",
        lambda: run(["Eggs.", "Six."], 3)["messages"],
        [*talk, ("human", "Six."), ("ai", "Changed.")],
        "End as soon as the desk has replied `turns` times.",
    )
    expect(
        "the same, with 2 turns",
        lambda: run(["Eggs."], 2)["messages"],
        talk,
        "End as soon as the desk has replied `turns` times.",
    )
