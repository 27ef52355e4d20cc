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
    ],
    "07.sentences": [
        ("while", "if", "several sentences"),
        ("in pieces:", 'in ["".join(pieces)]:', "stops the stream"),
        ("if unfinished.strip():", "if False:", "remainder"),
    ],
}
