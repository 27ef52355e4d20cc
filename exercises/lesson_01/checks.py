from collections.abc import Callable
from functools import partial
from typing import Any

from helpers.exercises import expect

from ..graph_errors import hint_for_string_end
from ..scripted import ScriptedModel, outline


def check_next_step(next_step: Callable) -> None:
    """Alfred cooks, borrows or shops, and chooses correctly at the limits."""

    def judge(needed: int, eggs: int, step: str, hint: str) -> None:
        state = {"guests": needed // 2, "eggs": eggs, "needed": needed}
        expect(repr(state), partial(next_step, state), step, hint)

    judge(needed=4, eggs=12, step="cook", hint="With more eggs than he needs, he cooks.")
    judge(needed=8, eggs=8, step="cook", hint="With exactly enough eggs, he cooks.")
    judge(needed=8, eggs=7, step="borrow", hint="If one egg is missing, he borrows.")
    judge(needed=8, eggs=6, step="borrow", hint="If two eggs are missing, he still borrows.")
    judge(needed=8, eggs=5, step="shop", hint="If three or more are missing, he goes to the shop.")
    judge(
        needed=2,
        eggs=0,
        step="borrow",
        hint="What matters is the difference, not how many are in the pantry.",
    )


def check_add_quantities(add_quantities: Callable) -> None:
    """Quantities add up, no item is lost, and the old list does not change."""

    def judge(old: dict, new: dict, merged: dict, hint: str) -> None:
        given, before = f"old={old}, new={new}", [dict(old), dict(new)]
        expect(given, partial(add_quantities, old, new), merged, hint)
        expect(
            f"`old` and `new` after a call with {given}",
            [old, new].copy,
            before,
            "Return a new dict. LangGraph may still be using the two that it gave you.",
        )

    judge(old={}, new={"eggs": 6}, merged={"eggs": 6}, hint="An item may be new to the list.")
    judge(
        old={"eggs": 6},
        new={"eggs": 2},
        merged={"eggs": 8},
        hint="An item on both lists gets the sum.",
    )
    judge(
        old={"eggs": 6},
        new={"leeks": 3},
        merged={"eggs": 6, "leeks": 3},
        hint="Keep the items that `new` lacks.",
    )
    judge(
        old={"eggs": 6},
        new={"eggs": 2, "leeks": 3},
        merged={"eggs": 8, "leeks": 3},
        hint="An update may have several items. Go through them all.",
    )


@hint_for_string_end
def check_build_doorman(build_doorman: Callable) -> None:
    """Each thread keeps its own messages and its own count. The model was a scripted one."""
    model = ScriptedModel(replies=["Welcome.", "Good evening.", "This way.", "Not at all."])
    graph = build_doorman(model)

    def say(thread: str, text: str) -> Any:
        config = {"configurable": {"thread_id": thread}, "recursion_limit": 10}
        state = graph.invoke({"messages": [("user", text)]}, config)
        return {"turns": state.get("turns"), "messages": len(state["messages"])}

    def judge(thread: str, turns: int, hint: str) -> None:
        expect(
            f"turn {turns} on thread {thread!r}, with a scripted model",
            partial(say, thread, f"Hello {turns}"),
            {"turns": turns, "messages": 2 * turns},
            hint,
        )

    judge(
        thread="a",
        turns=1,
        hint="Both keys need a reducer; without one, `turns` is missing at first.",
    )
    judge(thread="b", turns=1, hint="Keep the count in the state, where each thread has its own.")
    judge(
        thread="a",
        turns=2,
        hint="Compile with a checkpointer. If `turns` adds up, return 1, not the new total.",
    )
    judge(thread="a", turns=3, hint="The count should go up by one at every turn.")
    expect(
        "what the model was sent at turn 3 on thread 'a', apart from any system message",
        lambda: [said for said in outline(model.requests[3]) if said[0] != "system"],
        [
            ("human", "Hello 1"),
            ("ai", "Welcome."),
            ("human", "Hello 2"),
            ("ai", "This way."),
            ("human", "Hello 3"),
        ],
        "Send the model all of the state's messages.",
    )
