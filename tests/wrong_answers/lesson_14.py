WRONG_ANSWERS = {
    "14.in_batches": [
        ("range(0, len(pages), size)", "range(len(pages))", "do not overlap"),
        ("0, len(pages), size", "0, len(pages) - size + 1, size", "may be shorter"),
    ],
    "14.second_opinion": [
        (' if state["one"] == state["other"] else None', "", "both agree"),
        ('add_edge(START, "second")', 'add_edge("first", "second")', "an edge to each"),
    ],
    "14.tolerant_stocktaker": [
        ("except ValueError", "except Exception", "ValueError alone"),
        (' or "add_up"', "", "With no Send"),
        ("bottles is None", "not bottles", "says 0"),
        (".compile()", ".compile().with_config(max_concurrency=1)", "at once"),
    ],
}
