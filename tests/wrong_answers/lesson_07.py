SHARED_COUNTER = """
    tries = []
    describe = describe | (lambda text: tries.clear() or text)
    shorten = shorten | (lambda text: tries.append(1) or text)

    def route(draft):
        return "shorten" if len(draft["text"]) > limit and len(tries) < 2 else END

    builder = StateGraph(Draft)
"""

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
    "07.build_editor": [
        ("text=shorten", 'text=lambda d: min(shorten.invoke(d), d["text"], key=len)', "latest"),
        ("> limit", ">= limit", "exactly"),
        (' and draft["attempts"] < 2', "", "Stop after two"),
        ('add_conditional_edges("shorten", route)', 'add_edge("shorten", END)', "try twice"),
        ("RunnableParallel(text=describe, attempts=lambda draft: 0)", "describe", "return a dict"),
        ("text=shorten", "text=RunnableParallel(text=describe) | shorten", "measure the text"),
        (
            "    return builder.compile()",
            "    graph = builder.compile()\n"
            "    return StateGraph(Draft).add_node('all', lambda draft: graph.invoke(draft))"
            ".add_edge(START, 'all').compile()",
            "a conditional edge",
        ),
        ("    builder = StateGraph(Draft)\n", SHARED_COUNTER, "shared by every run"),
        ("else END", 'else "END"', "constant END"),
    ],
}
