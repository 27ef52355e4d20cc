from .mistake import Mistake

WRONG_ANSWERS = {
    "22.waiting_bills": [
        Mistake(
            right="if state.interrupts:\n"
            "            waiting[thread_id] = state.interrupts[0].value",
            wrong='if state.next:\n            waiting[thread_id] = state.values["doubts"]',
            hint="crashed thread",
        ),
        Mistake(
            right="if state.interrupts:\n"
            "            waiting[thread_id] = state.interrupts[0].value",
            wrong='if doubts := state.values.get("doubts"):\n'
            "            waiting[thread_id] = doubts",
            hint="no longer waiting",
        ),
        Mistake(right="[0].value", wrong="[0]", hint="`value`"),
    ],
    "22.find_amounts": [
        Mistake(right="reversed(runs)", wrong="runs", hint="items add up too"),
        Mistake(
            right="Decimal(net) + Decimal(tax) == Decimal(total)", wrong="True", hint="first miss"
        ),
    ],
    "22.build_accounts": [
        Mistake(right=" if duplicates else []", wrong="", hint="do not interrupt"),
        Mistake(right=".casefold()", wrong="", hint="capitals"),
        Mistake(right=" if values else {}", wrong="", hint="no values"),
        Mistake(
            right="interrupt(duplicates)", wrong="interrupt(duplicates[:1])", hint="all the groups"
        ),
        Mistake(
            right="left_out = interrupt(duplicates)",
            wrong='left_out = [*map(read, state["files"])] and interrupt(duplicates)',
            hint="run twice",
        ),
    ],
}

EQUIVALENT = {
    "22.waiting_bills": {
        "reverse thread_ids": "The task asks for a dictionary, in no particular order.",
        "0 -> -1": "A bill's thread waits at one interrupt at most.",
    },
    "22.find_amounts": {"drop strict=False": "That is the default."},
    "22.build_accounts": dict.fromkeys(
        [
            "reverse state['files']",
            "reverse state['bills'].items()",
            "reverse groups.values()",
            "reverse state['bills']",
        ],
        "The task leaves the order of the files and of the groups open.",
    ),
}
