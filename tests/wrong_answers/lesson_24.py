WRONG_ANSWERS = {
    "24.private_query": [
        (
            'table not in runtime.context["hidden"]',
            'not any(t in sql for t in runtime.context["hidden"])',
            "a view",
        ),
        ("action in READING and ", "", "actions that read"),
    ],
    "24.no_repeats": [
        ("failed.clear()", "pass", "new turn"),
        ('message.text.startswith("Error")', '"Error" in message.text', "starts Error"),
    ],
    "24.build_preview": [
        ("keep=False", "keep=True", "Roll the trial back"),
        ('answer == "yes"', 'answer != "no"', 'Only "yes"'),
    ],
}

EQUIVALENT = {
    "24.no_repeats": {
        "reverse message.tool_calls": "They go into a dict by id.",
        "drop queries: dict[str, str] = {}": "An AI message sets it before any tool's result.",
    },
}
