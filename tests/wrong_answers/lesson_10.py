WRONG_ANSWERS = {
    "10.as_executor": [
        ("[-1].text", "[-1]", "text of the last"),
        ('{"messages": [old["input"]]}', "old", "only `messages`"),
    ],
    "10.intermediate_steps": [
        (
            'results[call["id"]]) for call in calls',
            "result) for call, result in zip(calls, results.values())",
            "Match by id",
        ),
        ("in m.tool_calls", "in m.tool_calls[:1]", "every call"),
        (
            "    results =",
            '    start = max(i for i, m in enumerate(messages) if m.type == "human")\n'
            "    messages = messages[start:]\n    results =",
            "earlier turns",
        ),
    ],
    "10.migrate": [
        ("run_limit", "thread_limit", "each run"),
        ("checkpointer=InMemorySaver(),", "", "checkpointer"),
    ],
}

EQUIVALENT = {
    "10.intermediate_steps": {"reverse messages": "It fills a dict that is only read by id."},
}
