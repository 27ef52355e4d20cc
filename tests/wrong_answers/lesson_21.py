from .mistake import Mistake

WRONG_ANSWERS = {
    "21.in_order": [
        Mistake(right="iter(ran)", wrong="ran", hint="order matters"),
        Mistake(
            right="all(name in remaining for name in required)",
            wrong="required == ran",
            hint="in between",
        ),
    ],
    "21.wilson": [
        Mistake(right="scale = 1 + z**2 / n", wrong="scale = 1", hint="Divide all"),
        Mistake(right="p + z**2 / (2 * n)", wrong="p * (1 + z**2 / n)", hint="not centred"),
    ],
    "21.test_route": [
        Mistake(right='asks_for("count", "order")', wrong='asks_for("order")', hint="comes second"),
        Mistake(right='asks_for("order"), asks_for()', wrong="asks_for()", hint="earlier message"),
        Mistake(right="== END", wrong='== "END"', hint="the constant END"),
        Mistake(right='== "tools"', wrong='== "approve"', hint="the rule does not"),
    ],
}

EQUIVALENT = {
    "21.test_route": {
        "'' -> 'x'": "The rule does not depend on a message's text.",
        "reverse names": "Both orders are still tried.",
        **dict.fromkeys(
            [
                "drop assert route({'messages': [asks_for()]}) == END",
                "always route({'messages': [asks_for()]}) == END",
            ],
            "The last assert also ends with a message that has no calls.",
        ),
        **dict.fromkeys(
            ["'count' -> ''", "'count' -> '' #2", "'count' -> '' #3"],
            "Any name but `order` will do.",
        ),
    },
}
