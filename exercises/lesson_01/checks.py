from collections.abc import Callable
from functools import partial
from typing import Any

from helpers.exercises import expect

from ..graph_errors import hint_for_string_end
from ..scripted import ScriptedModel, outline


def check_next_step(next_step: Callable) -> None:
    """Alfred cooks, borrows or shops, and chooses correctly at the limits."""
    cases = [
        (4, 12, "cook", "With more eggs than he needs, he cooks."),
        (8, 8, "cook", "With exactly enough eggs, he cooks."),
        (8, 7, "borrow", "If one egg is missing, he borrows."),
        (8, 6, "borrow", "If two eggs are missing, he still borrows."),
        (8, 5, "shop", "If three or more are missing, he goes to the shop."),
        (2, 0, "borrow", "What matters is the difference, not how many are in the pantry."),
    ]
    for needed, eggs, step, hint in cases:
        state = {"guests": needed // 2, "eggs": eggs, "needed": needed}
        expect(repr(state), partial(next_step, state), step, hint)


def check_add_quantities(add_quantities: Callable) -> None:
    """Quantities add up, no item is lost, and the old list does not change."""
    cases = [
        ({}, {"eggs": 6}, {"eggs": 6}, "An item may be new to the list."),
        ({"eggs": 6}, {"eggs": 2}, {"eggs": 8}, "An item on both lists gets the sum."),
        ({"eggs": 6}, {"leeks": 3}, {"eggs": 6, "leeks": 3}, "Keep the items that `new` lacks."),
        (
            {"eggs": 6},
            {"eggs": 2, "leeks": 3},
            {"eggs": 8, "leeks": 3},
            "An update may have several items. Go through them all.",
        ),
    ]
    for old, new, merged, hint in cases:
        given, before = f"old={old}, new={new}", [dict(old), dict(new)]
        expect(given, partial(add_quantities, old, new), merged, hint)
        expect(
            f"`old` and `new` after a call with {given}",
            [old, new].copy,
            before,
            "Return a new dict. LangGraph may still be using the two that it gave you.",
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

    steps = [
        ("a", 1, "Both keys need a reducer; without one, `turns` is missing at first."),
        ("b", 1, "Keep the count in the state, where each thread has its own."),
        ("a", 2, "Compile with a checkpointer. If `turns` adds up, return 1, not the new total."),
        ("a", 3, "The count should go up by one at every turn."),
    ]
    for thread, turns, hint in steps:
        expect(
            f"turn {turns} on thread {thread!r}, with a scripted model",
            partial(say, thread, f"Hello {turns}"),
            {"turns": turns, "messages": 2 * turns},
            hint,
        )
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
