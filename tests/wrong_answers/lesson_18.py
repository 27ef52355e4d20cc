from .mistake import Mistake

WRONG_ANSWERS = {
    "18.for_the_model": [
        Mistake(
            right='listed.get("description", "")',
            wrong='listed["description"]',
            hint="may be missing",
        ),
        Mistake(
            right='listed["inputSchema"]',
            wrong='listed["inputSchema"]["properties"]',
            hint="are the inputSchema",
        ),
    ],
    "18.as_message": [
        Mistake(right='result.get("isError")', wrong='"isError" in result', hint="may be false"),
        Mistake(right='if "error" in reply', wrong="if False", hint="no result"),
    ],
    "18.cellar_server": [
        Mistake(right="1 <= bottles", wrong="bottles", hint="fewer than one"),
        Mistake(right="bottles <= stock", wrong="bottles < stock", hint="last bottle"),
        Mistake(right="<= stock.get(wine, 0)", wrong="<= stock[wine]", hint="not a KeyError"),
    ],
}

EQUIVALENT = {
    "18.cellar_server": {
        **dict.fromkeys(
            ["'cellar' -> ''", "drop log_level='CRITICAL'"],
            "The task sets no name and no log level.",
        ),
        "0 -> -1": "An unknown wine is still refused.",
        **dict.fromkeys(
            [
                "'There are ' -> ''",
                "drop {stock.get(wine, 0)}",
                "0 -> 1 #2",
                "0 -> -1 #2",
                "' bottles of ' -> ''",
                "drop {wine}",
                "' to take from.' -> ''",
            ],
            "The error's wording is the learner's choice.",
        ),
    },
}
