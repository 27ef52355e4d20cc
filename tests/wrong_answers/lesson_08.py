from .mistake import Mistake

WRONG_ANSWERS = {
    "08.last_turns": [
        Mistake(right="starts[-k:][0]", wrong="-2 * k", hint="differ in length"),
        Mistake(right="starts[-k:][0]", wrong="starts[-k]", hint="fewer than k"),
        Mistake(right="opening + ", wrong="", hint="back in front"),
    ],
    "08.clear_old_results": [
        Mistake(right="messages[:latest]", wrong="messages", hint="current turn"),
        Mistake(right='"(removed)"}', wrong='"(removed)", "id": None}', hint="keep their ids"),
    ],
    "08.make_summariser": [
        Mistake(
            right="for message in old)",
            wrong='for message in old if message.type != "ai")',
            hint="all the messages",
        ),
        Mistake(right="messages[:latest]", wrong="messages[:-2]", hint="last human message"),
        Mistake(right="{notes}", wrong="", hint="old summary"),
        Mistake(right="if not old:", wrong="if False:", hint="empty update"),
        Mistake(
            right="for message in old)",
            wrong="for message in messages)",
            hint="leave it out of the summary",
        ),
        Mistake(right="messages[:latest]", wrong="messages[:-3]", hint="any length"),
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
