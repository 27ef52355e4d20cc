WRONG_ANSWERS = {
    "11.last_before": [
        ("graph.get_state_history(thread)", "[*graph.get_state_history(thread)][::-1]", "newest"),
        ("node in moment.next", "moment.next == (node,)", "Several nodes"),
    ],
    "11.attend": [
        ("while result", "if result", "more than once"),
        ("interrupts[0].value", "interrupts[0]", ".value"),
    ],
    "11.review_each": [
        (
            '[(call, interrupt(call["args"])) for call in state["messages"][-1].tool_calls]',
            '((call, interrupt(call["args"])) for call in state["messages"][-1].tool_calls)',
            "from its first line",
        ),
        ('if answer == "yes"', "if answer", "approved"),
        (
            'results.append(ToolMessage("Refused.", tool_call_id=call["id"], status="error"))',
            "pass",
            "refused call",
        ),
        (', status="error"', "", "Give a refusal"),
        ('answer == "yes"', 'answer != "no"', 'exactly "yes"'),
        ('answer == "yes"', '"yes" in answer', 'exactly "yes"'),
    ],
}

EQUIVALENT = {
    "11.last_before": {"drop return None": "A function returns None by default."},
    "11.attend": {"0 -> -1": "The task has one question at a time."},
}
