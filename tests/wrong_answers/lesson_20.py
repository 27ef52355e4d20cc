WRONG_ANSWERS = {
    "20.sturdy": [
        (", retry_on=is_temporary", "", "Pass retry_on"),
        ("== 429", ">= 400", "wrong key"),
        (" timeout=seconds,", "", "node's timeout"),
        (", error_handler=give_up", "", "error_handler"),
        ("== 429", "in (429, 503)", "nothing else"),
        ("error, NodeTimeoutError", "error, Exception", "nothing else"),
        (".compile()", '.add_edge("ask", "END").compile()', "the constant END"),
    ],
    "20.start_or_resume": [
        (".created_at is not None", ".next", "finished thread"),
        ("None if has_started else inputs", "inputs", "passing None"),
    ],
    "20.idempotent": [
        ("item != first_item", "False", "compare it"),
        ("    def once", "    book = {}\n\n    def once", "everything in `book`"),
        ("if key not in book", "if not book.get(key, (0, 0))[1]", "may be None"),
    ],
}

EQUIVALENT = {
    "20.sturdy": {
        **dict.fromkeys(["drop total=False", "False -> True"], "It is only for the type checker."),
        "drop max_attempts=3": "That is the default.",
        **dict.fromkeys(
            ["drop jitter=False", "False -> True #2"], "The task does not mention jitter."
        ),
    },
    "20.start_or_resume": dict.fromkeys(
        ["drop durability='sync'", "'sync' -> ''"],
        "The task does not say when checkpoints are written.",
    ),
    "20.idempotent": dict.fromkeys(
        [
            "'The key ' -> ''",
            "drop {key}",
            "' was used for ' -> ''",
            "drop {first_item}",
            "'.' -> ''",
        ],
        "The error's wording is the learner's choice.",
    ),
}
