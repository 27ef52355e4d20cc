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
        ('asks_for("order"), asks_for()', "asks_for()", "more than one message"),
        ('== "tools"', '== "approve"', "the rule does not"),
    ],
}
