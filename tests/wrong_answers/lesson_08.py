WRONG_ANSWERS = {
    "08.last_turns": [
        ("starts[-k:][0]", "-2 * k", "differ in length"),
        ("starts[-k:][0]", "starts[-k]", "fewer than k"),
        ("opening + ", "", "back in front"),
    ],
    "08.clear_old_results": [
        ("messages[:latest]", "messages", "current turn"),
        ('"(removed)"}', '"(removed)", "id": None}', "keep their ids"),
    ],
    "08.make_summariser": [
        ("for message in old)", 'for message in old if message.type != "ai")', "all the messages"),
        ("messages[:latest]", "messages[:-2]", "last human message"),
        ("{notes}", "", "old summary"),
        ("if not old:", "if False:", "empty update"),
        ("for message in old)", "for message in messages)", "leave it out of the summary"),
        ("messages[:latest]", "messages[:-3]", "any length"),
    ],
}

EQUIVALENT = {
    "08.last_turns": dict.fromkeys(
        ["first of messages[:1]", "last of messages[:1]", "reverse messages[:1]"],
        "The list has one item at most.",
    ),
    "08.clear_old_results": {
        "reverse enumerate(messages)": "`max` does not depend on order.",
        **dict.fromkeys(
            ["reverse messages[:latest]", "reverse old"], "The reducer places each copy by its id."
        ),
    },
    "08.make_summariser": {
        "reverse enumerate(messages)": "`max` does not depend on order.",
        "reverse old #2": "The reducer removes each message by its id.",
        **dict.fromkeys(
            [
                r"'\n' -> ''",
                "drop {message.type}",
                "': ' -> ''",
                "'' -> 'x'",
                "'Notes so far: ' -> ''",
                r"'\n\n' -> ''",
                r"'\n\nRewrite the notes, briefly.' -> ''",
            ],
            "The prompt's wording is the learner's choice, and a scripted model cannot judge it.",
        ),
    },
}
