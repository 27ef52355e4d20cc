from .mistake import Mistake

WRONG_ANSWERS = {
    "11.last_before": [
        Mistake(
            right="graph.get_state_history(thread)",
            wrong="[*graph.get_state_history(thread)][::-1]",
            hint="newest",
        ),
        Mistake(right="node in moment.next", wrong="moment.next == (node,)", hint="Several nodes"),
    ],
    "11.attend": [
        Mistake(right="while result", wrong="if result", hint="more than once"),
        Mistake(right="interrupts[0].value", wrong="interrupts[0]", hint=".value"),
    ],
    "11.review_each": [
        Mistake(
            right='[(call, interrupt(call["args"])) for call in state["messages"][-1].tool_calls]',
            wrong='((call, interrupt(call["args"])) for call in state["messages"][-1].tool_calls)',
            hint="from its first line",
        ),
        Mistake(right='if answer == "yes"', wrong="if answer", hint="approved"),
        Mistake(
            right='results.append(ToolMessage("Refused.", tool_call_id=call["id"], '
            'status="error"))',
            wrong="pass",
            hint="refused call",
        ),
        Mistake(right=', status="error"', wrong="", hint="Give a refusal"),
        Mistake(right='answer == "yes"', wrong='answer != "no"', hint='exactly "yes"'),
        Mistake(right='answer == "yes"', wrong='"yes" in answer', hint='exactly "yes"'),
    ],
}

EQUIVALENT = {
    "11.last_before": {"drop return None": "A function returns None by default."},
    "11.attend": {"0 -> -1": "The task has one question at a time."},
}
