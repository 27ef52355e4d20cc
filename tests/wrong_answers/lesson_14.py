WRONG_ANSWERS = {
    "14.in_batches": [
        ("range(0, len(pages), size)", "range(len(pages))", "do not overlap"),
        ("0, len(pages), size", "0, len(pages) - size + 1, size", "may be shorter"),
    ],
    "14.second_opinion": [
        (' if state["one"] == state["other"] else None', "", "both agree"),
        ('add_edge(START, "second")', 'add_edge("first", "second")', "an edge to each"),
        (".compile()", '.add_edge("compare", "END").compile()', "the constant END"),
    ],
    "14.tolerant_stocktaker": [
        ("except ValueError", "except Exception", "only ValueError"),
        (' or "add_up"', "", "With no Send"),
        ("bottles is None", "not bottles", "says 0"),
        (".compile()", ".compile().with_config(max_concurrency=1)", "in parallel"),
        ('or "add_up"', 'or "END"', "the constant END"),
    ],
}

EQUIVALENT = {
    "14.second_opinion": dict.fromkeys(
        ["drop 'first'", "drop 'second'"],
        "Both branches run in one step, which ends before the next.",
    ),
    "14.tolerant_stocktaker": {
        **dict.fromkeys(
            [
                "reverse enumerate(state['pages'], start=1)",
                "reverse state['results']",
                "reverse state['results'] #2",
            ],
            "The results are sorted or added up.",
        ),
        "drop 'read'": "A Send needs no entry in that list, except for the picture.",
    },
}
