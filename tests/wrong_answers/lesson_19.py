WRONG_ANSWERS = {
    "19.brief": [
        (" and m.text != request", "", "twice"),
        ('m.type == "human" and ', "", "Only the human"),
        ("[*said, request]", "dict.fromkeys([*said, request])", "even a repeated one"),
        ('m.type == "human"', 'm.type != "ai"', "another type"),
    ],
    "19.without_tools": [
        (" and m.text]", "]", "only a call"),
        ('AIMessage(m.text) if m.type == "ai" else m', "m", "with no calls"),
        ('m.type != "tool"', 'm.type in ("human", "ai")', "keep a system message"),
    ],
    "19.transfer_tool": [
        (", graph=Command.PARENT", "", "Command.PARENT"),
        ('[*runtime.state["messages"], done]', "[done]", "in the update"),
        ('*runtime.state["messages"]', 'runtime.state["messages"][-1]', "not only the last"),
        ("=runtime.tool_call_id", '="1"', "answers runtime.tool_call_id"),
    ],
}

EQUIVALENT = {
    "19.transfer_tool": dict.fromkeys(
        [
            "'Handed over to the ' -> ''",
            "drop {role}",
            "'.' -> ''",
            "'Hand the user over to the ' -> ''",
            "drop {role} #3",
            "'.' -> '' #2",
        ],
        "The wording of the description and of the result is the learner's choice.",
    ),
}
