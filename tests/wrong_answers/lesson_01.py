WRONG_ANSWERS = {
    "01.next_step": [
        ("short <= 0", "short < 0", "Exactly enough"),
        ("short <= 2", "short < 2", "Two short"),
    ],
    "01.add_quantities": [
        ("merged.get(item, 0) + quantity", "quantity", "the sum"),
        ("dict(old)", "old", "new dict"),
    ],
    "01.build_doorman": [
        ("checkpointer=InMemorySaver()", "", "checkpointer"),
        ('"turns": 1', '"turns": state["turns"] + 1', "not the new total"),
        ('invoke(state["messages"])', 'invoke(state["messages"][-1:])', "all of the state's"),
    ],
}
