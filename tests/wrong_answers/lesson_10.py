from .mistake import Mistake

WRONG_ANSWERS = {
    "10.as_executor": [
        Mistake(right="[-1].text", wrong="[-1]", hint="text of the last"),
        Mistake(right='{"messages": [old["input"]]}', wrong="old", hint="only `messages`"),
    ],
    "10.intermediate_steps": [
        Mistake(
            right='results[call["id"]]) for call in calls',
            wrong="result) for call, result in zip(calls, results.values())",
            hint="Match by id",
        ),
        Mistake(right="in m.tool_calls", wrong="in m.tool_calls[:1]", hint="every call"),
        Mistake(
            right="    results =",
            wrong='    start = max(i for i, m in enumerate(messages) if m.type == "human")\n'
            "    messages = messages[start:]\n    results =",
            hint="earlier turns",
        ),
    ],
    "10.build_careful": [
        Mistake(right="def awrap_tool_call", wrong="def unused", hint="awrap_tool_call"),
        Mistake(
            right="refusal(request.tool_call) or await", wrong="await", hint="only if it agrees"
        ),
        Mistake(right=', status="error"', wrong="", hint='status="error"'),
    ],
    "10.migrate": [
        Mistake(right="run_limit", wrong="thread_limit", hint="each run"),
        Mistake(right="checkpointer=InMemorySaver(),", wrong="", hint="checkpointer"),
    ],
}

EQUIVALENT = {
    "10.intermediate_steps": {"reverse messages": "It fills a dict that is only read by id."},
}
