from .mistake import Mistake

WRONG_ANSWERS = {
    "20.sturdy": [
        Mistake(right=", retry_on=is_temporary", wrong="", hint="Pass retry_on"),
        Mistake(right="== 429", wrong=">= 400", hint="wrong key"),
        Mistake(right=" timeout=seconds,", wrong="", hint="node's timeout"),
        Mistake(right=", error_handler=give_up", wrong="", hint="error_handler"),
        Mistake(right="== 429", wrong="in (429, 503)", hint="nothing else"),
        Mistake(right="error, NodeTimeoutError", wrong="error, Exception", hint="nothing else"),
        Mistake(
            right=".compile()", wrong='.add_edge("ask", "END").compile()', hint="the constant END"
        ),
    ],
    "20.start_or_resume": [
        Mistake(right=".created_at is not None", wrong=".next", hint="finished thread"),
        Mistake(right="None if has_started else inputs", wrong="inputs", hint="passing None"),
    ],
    "20.idempotent": [
        Mistake(right="item != first_item", wrong="False", hint="compare it"),
        Mistake(
            right="    def once", wrong="    book = {}\n\n    def once", hint="everything in `book`"
        ),
        Mistake(
            right="if key not in book", wrong="if not book.get(key, (0, 0))[1]", hint="may be None"
        ),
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
