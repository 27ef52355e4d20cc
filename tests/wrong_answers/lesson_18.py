WRONG_ANSWERS = {
    "18.for_the_model": [
        ('listed.get("description", "")', 'listed["description"]', "may be missing"),
        ('listed["inputSchema"]', 'listed["inputSchema"]["properties"]', "are the inputSchema"),
    ],
    "18.as_message": [
        ('result.get("isError")', '"isError" in result', "may be false"),
        ('if "error" in reply', "if False", "no result"),
    ],
    "18.cellar_server": [
        ("1 <= bottles", "bottles", "fewer than one"),
        ("bottles <= stock", "bottles < stock", "last bottle"),
        ("<= stock.get(wine, 0)", "<= stock[wine]", "not a KeyError"),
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
