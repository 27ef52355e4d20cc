from .mistake import Mistake

WRONG_ANSWERS = {
    "26.tokens_by_node": [
        Mistake(right="totals.get(node, 0) + ", wrong="", hint="Add up all"),
        Mistake(
            right='about.get("llm.token_count.prompt", 0)',
            wrong='about["llm.token_count.prompt"]',
            hint="no counts",
        ),
    ],
    "26.origins": [
        Mistake(
            right="span.parent.span_id for span in failed",
            wrong="span.parent.span_id for span in spans",
            hint="that failed",
        ),
        Mistake(right="s.start_time", wrong="s.name", hint="start_time"),
    ],
    "26.build_checkout": [
        Mistake(right="find_step.invoke(word)", wrong="find(word)", hint="Wrap each function"),
        Mistake(right=" if name)", wrong=")", hint="gave None"),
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
