WRONG_ANSWERS = {
    "04.route": [
        ("for call in calls", "for call in calls[:1]", "every call"),
        ("else END", 'else "END"', 'Return the constant END, not the string "END"'),
        ('call["name"] == "buy"', '"buy" in call["name"]', "whole name"),
    ],
    "04.rounds": [
        ("count += 1", "count += len(message.tool_calls)", "One reply is one round"),
        ("            count = 0", "            pass", "Start again"),
    ],
    "04.build_patient_agent": [
        (
            'rounds(list(state["messages"]))',
            'sum(m.type == "tool" for m in state["messages"])',
            "still one round",
        ),
        (">= limit", "> limit", "exactly `limit` rounds"),
        (">= limit", ">= 3", "from the argument"),
        (".bind_tools(tools)", "", "Bind the tools"),
        ("compile()", "compile().with_config(recursion_limit=12)", "2 * limit + 2"),
        ("compile()", "compile().with_config(recursion_limit=2 * limit + 1)", "2 * limit + 2"),
        (
            'rounds(list(state["messages"]))',
            'sum(m.type == "ai" for m in state["messages"])',
            "since the last human message",
        ),
        (
            '"assistant", tools_condition',
            '"assistant", lambda s: "give_up" if after_tools(s) == "give_up" '
            "else tools_condition(s)",
            "after the tools run",
        ),
        (
            ", tools_condition)",
            ', lambda s: "tools" if s["messages"][-1].tool_calls else "END")',
            "the constant END",
        ),
        (", tools_condition)", ', lambda s: "END", ["tools", END])', "the constant END"),
        (", tools_condition)", ', lambda s: "END", ["tools", "END"])', "the constant END"),
    ],
}

EQUIVALENT = {
    "04.route": {"reverse calls": "`any` does not depend on order."},
    "04.rounds": dict.fromkeys(
        ["drop count = 0", "0 -> 1", "0 -> -1"],
        "The task counts from a human message, which sets the count.",
    ),
    "04.build_patient_agent": {
        "list(state['messages']) -> state['messages']": "The copy is only for the type checker.",
        "drop builder.add_edge('give_up', END)": "A run ends at a node with no edge.",
    },
}
