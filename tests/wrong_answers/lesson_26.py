WRONG_ANSWERS = {
    "26.tokens_by_node": [
        ("totals.get(node, 0) + ", "", "Add up all"),
        ('about.get("llm.token_count.prompt", 0)', 'about["llm.token_count.prompt"]', "no counts"),
    ],
    "26.origins": [
        (
            "span.parent.span_id for span in failed",
            "span.parent.span_id for span in spans",
            "that failed",
        ),
        ("s.start_time", "s.name", "start_time"),
    ],
    "26.build_checkout": [
        ("find_step.invoke(word)", "find(word)", "Wrap each function"),
        (" if name)", ")", "gave None"),
    ],
}

EQUIVALENT = {
    "26.tokens_by_node": {"reverse spans": "A sum does not depend on order."},
    "26.origins": dict.fromkeys(
        ["reverse spans", "reverse failed"], "They are sorted, or put in a set."
    ),
    "26.build_checkout": dict.fromkeys(
        ["reverse state['order']", "reverse names"], "A sum does not depend on order."
    ),
}
