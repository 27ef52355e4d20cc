WRONG_ANSWERS = {
    "01.next_step": [
        ("short <= 0", "short < 0", "exactly enough"),
        ("short <= 2", "short < 2", "two eggs"),
    ],
    "01.add_quantities": [
        ("merged.get(item, 0) + quantity", "quantity", "the sum"),
        ("dict(old)", "old", "new dict"),
        ("    return merged", "    new.update(merged)\n    return new", "new dict"),
    ],
    "01.build_doorman": [
        ("checkpointer=InMemorySaver()", "", "checkpointer"),
        ('"turns": 1', '"turns": state["turns"] + 1', "not the new total"),
        ('invoke(state["messages"])', 'invoke(state["messages"][-1:])', "all of the state's"),
        ('"answer", END', '"answer", "END"', "the constant END"),
        (
            'add_edge("answer", END)',
            'add_conditional_edges("answer", lambda _: "END")',
            "the constant END",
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
