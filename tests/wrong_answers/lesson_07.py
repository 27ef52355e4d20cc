WRONG_ANSWERS = {
    "07.side_by_side": [
        ("step.invoke(value)", "step(value)", "invoke"),
        (
            "{name: step.invoke(value) for name, step in steps.items()}",
            "[step.invoke(value) for step in steps.values()]",
            "original value",
        ),
    ],
    "07.build_bill": [
        (".with_fallbacks([list_price])", "", "fallback"),
        ('order["price"]', "price.invoke(order)", "Ask once"),
        ("[list_price])", "[list_price], exceptions_to_handle=(ConnectionError,))", "any kind"),
        (
            "    priced =",
            "    price = RunnablePassthrough(list_price.invoke) | price\n    priced =",
            "only if live_price",
        ),
    ],
    "07.sentences": [
        ("while", "if", "several sentences"),
        ("in pieces:", 'in ["".join(pieces)]:', "stops the stream"),
        ("if unfinished.strip():", "if False:", "remainder"),
    ],
}

EQUIVALENT = {
    "07.side_by_side": {
        "reverse steps.items()": "Dicts are equal whatever the order of their keys."
    },
}
