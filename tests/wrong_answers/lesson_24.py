from .mistake import Mistake

WRONG_ANSWERS = {
    "24.private_query": [
        Mistake(
            right='table not in runtime.context["hidden"]',
            wrong='not any(t in sql for t in runtime.context["hidden"])',
            hint="a view",
        ),
        Mistake(right="action in READING and ", wrong="", hint="actions that read"),
    ],
    "24.no_repeats": [
        Mistake(right="failed.clear()", wrong="pass", hint="new turn"),
        Mistake(
            right='message.text.startswith("Error")',
            wrong='"Error" in message.text',
            hint="starts Error",
        ),
    ],
    "24.build_preview": [
        Mistake(right="keep=False", wrong="keep=True", hint="Roll the trial back"),
        Mistake(right='answer == "yes"', wrong='answer != "no"', hint='Only "yes"'),
    ],
}

EQUIVALENT = {
    "24.no_repeats": {
        "reverse message.tool_calls": "They go into a dict by id.",
        "drop queries: dict[str, str] = {}": "An AI message sets it before any tool's result.",
    },
}
