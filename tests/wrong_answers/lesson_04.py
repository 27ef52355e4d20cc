WRONG_ANSWERS = {
    "04.route": [
        ("for call in calls", "for call in calls[:1]", "every call"),
        ("else END", 'else "END"', "return END"),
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
        (">= limit", "> limit", "round `limit`"),
        (">= limit", ">= 3", "from the argument"),
        (".bind_tools(tools)", "", "Bind the tools"),
        ("compile()", "compile().with_config(recursion_limit=12)", "twice `limit`"),
    ],
}
