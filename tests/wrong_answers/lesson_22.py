WRONG_ANSWERS = {
    "22.waiting_bills": [
        (
            "if state.interrupts:\n            waiting[thread_id] = state.interrupts[0].value",
            'if state.next:\n            waiting[thread_id] = state.values["doubts"]',
            "crashed thread",
        ),
        (
            "if state.interrupts:\n            waiting[thread_id] = state.interrupts[0].value",
            'if doubts := state.values.get("doubts"):\n            waiting[thread_id] = doubts',
            "no longer waiting",
        ),
        ("[0].value", "[0]", "`value`"),
    ],
    "22.find_amounts": [
        ("reversed(runs)", "runs", "items add up too"),
        ("Decimal(net) + Decimal(tax) == Decimal(total)", "True", "first miss"),
    ],
    "22.build_accounts": [
        (" if duplicates else []", "", "do not interrupt"),
        (".casefold()", "", "capitals"),
        (" if values else {}", "", "no values"),
        ("interrupt(duplicates)", "interrupt(duplicates[:1])", "all the groups"),
        (
            "left_out = interrupt(duplicates)",
            'left_out = [*map(read, state["files"])] and interrupt(duplicates)',
            "run twice",
        ),
    ],
    # Retired.
    "22.duplicates": [
        (".casefold()", "", "capitals"),
        ('values["date"], ', "", "another day"),
        ("if values:", "if True:", "unread files"),
    ],
    "22.too_late": [
        ("    return any(", '    return "Pay by" in text and any(', "earlier date"),
        ("day < datetime", "day <= datetime", "No date on this bill"),
        (', "%d %b %Y"', "", "its form"),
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
