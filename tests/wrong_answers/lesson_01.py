from .mistake import Mistake

WRONG_ANSWERS = {
    "01.next_step": [
        Mistake(right="short <= 0", wrong="short < 0", hint="exactly enough"),
        Mistake(right="short <= 2", wrong="short < 2", hint="two eggs"),
    ],
    "01.add_quantities": [
        Mistake(right="merged.get(item, 0) + quantity", wrong="quantity", hint="the sum"),
        Mistake(right="dict(old)", wrong="old", hint="new dict"),
        Mistake(
            right="    return merged",
            wrong="    new.update(merged)\n    return new",
            hint="new dict",
        ),
    ],
    "01.build_doorman": [
        Mistake(right="checkpointer=InMemorySaver()", wrong="", hint="checkpointer"),
        Mistake(right='"turns": 1', wrong='"turns": state["turns"] + 1', hint="not the new total"),
        Mistake(
            right='invoke(state["messages"])',
            wrong='invoke(state["messages"][-1:])',
            hint="all of the state's",
        ),
        Mistake(right='"answer", END', wrong='"answer", "END"', hint="the constant END"),
        Mistake(
            right='add_edge("answer", END)',
            wrong='add_conditional_edges("answer", lambda _: "END")',
            hint="the constant END",
        ),
    ],
}

EQUIVALENT = {
    "01.add_quantities": {
        "reverse new.items()": "Dicts are equal whatever the order of their keys."
    },
    "01.build_doorman": {
        "drop builder.add_edge('answer', END)": "A run ends at a node with no edge."
    },
}
