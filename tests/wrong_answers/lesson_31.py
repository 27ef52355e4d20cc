from .mistake import Mistake

WRONG_ANSWERS = {
    "31.refund_due": [
        Mistake(right="euros // 2", wrong="euros / 2", hint="rounded down"),
        Mistake(
            right='max(due - ticket["refunded"], 0)',
            wrong='due - ticket["refunded"]',
            hint="never below 0",
        ),
    ],
    "31.note_tool": [
        Mistake(right='["customer"] != user', wrong='["customer"] is None', hint="whose ticket"),
        Mistake(right="status_code == 404", wrong="is_error", hint="on both replies"),
    ],
    "31.build_refunds": [
        Mistake(right='state["euros"] > 100 and ', wrong="", hint="ask only once"),
        Mistake(right='("manager") != "yes"', wrong='("manager") == "no"', hint="must say"),
    ],
}

NOT_CHECKED = "LangGraph does not require a state's keys."
EQUIVALENT = {
    "31.refund_due": {"0 -> -1": "The result is raised to 0 afterwards."},
    "31.note_tool": {"drop tool": "create_agent makes a tool of a plain function."},
    "31.build_refunds": {"drop total=False": NOT_CHECKED, "False -> True": NOT_CHECKED},
}
