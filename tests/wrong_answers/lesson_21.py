WRONG_ANSWERS = {
    "21.in_order": [
        ("iter(ran)", "ran", "order matters"),
        ("all(name in remaining for name in required)", "required == ran", "in between"),
    ],
    "21.wilson": [
        ("scale = 1 + z**2 / n", "scale = 1", "Divide all"),
        ("p + z**2 / (2 * n)", "p * (1 + z**2 / n)", "not centred"),
    ],
    "21.test_route": [
        ('asks_for("count", "order")', 'asks_for("order")', "comes second"),
        ('asks_for("order"), asks_for()', "asks_for()", "earlier message"),
        ("== END", '== "END"', "the constant END"),
        ('== "tools"', '== "approve"', "the rule does not"),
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
