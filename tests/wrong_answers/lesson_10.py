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
    ],
    "10.migrate": [
        ("run_limit", "thread_limit", "each run"),
        ("checkpointer=InMemorySaver(),", "", "checkpointer"),
    ],
}
