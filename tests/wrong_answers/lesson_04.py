from .mistake import Mistake

WRONG_ANSWERS = {
    "04.route": [
        Mistake(right="for call in calls", wrong="for call in calls[:1]", hint="every call"),
        Mistake(
            right="else END",
            wrong='else "END"',
            hint='Return the constant END, not the string "END"',
        ),
        Mistake(right='call["name"] == "buy"', wrong='"buy" in call["name"]', hint="whole name"),
    ],
    "04.rounds": [
        Mistake(
            right="count += 1",
            wrong="count += len(message.tool_calls)",
            hint="One reply is one round",
        ),
        Mistake(right="            count = 0", wrong="            pass", hint="Start again"),
    ],
    "04.build_patient_agent": [
        Mistake(
            right='rounds(list(state["messages"]))',
            wrong='sum(m.type == "tool" for m in state["messages"])',
            hint="still one round",
        ),
        Mistake(right=">= limit", wrong="> limit", hint="exactly `limit` rounds"),
        Mistake(right=">= limit", wrong=">= 3", hint="from the argument"),
        Mistake(right=".bind_tools(tools)", wrong="", hint="Bind the tools"),
        Mistake(
            right="compile()",
            wrong="compile().with_config(recursion_limit=12)",
            hint="2 * limit + 2",
        ),
        Mistake(
            right="compile()",
            wrong="compile().with_config(recursion_limit=2 * limit + 1)",
            hint="2 * limit + 2",
        ),
        Mistake(
            right='rounds(list(state["messages"]))',
            wrong='sum(m.type == "ai" for m in state["messages"])',
            hint="since the last human message",
        ),
        Mistake(
            right='"assistant", tools_condition',
            wrong='"assistant", lambda s: "give_up" if after_tools(s) == "give_up" '
            "else tools_condition(s)",
            hint="after the tools run",
        ),
        Mistake(
            right=", tools_condition)",
            wrong=', lambda s: "tools" if s["messages"][-1].tool_calls else "END")',
            hint="the constant END",
        ),
        Mistake(
            right=", tools_condition)",
            wrong=', lambda s: "END", ["tools", END])',
            hint="the constant END",
        ),
        Mistake(
            right=", tools_condition)",
            wrong=', lambda s: "END", ["tools", "END"])',
            hint="the constant END",
        ),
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
