from .mistake import Mistake

WRONG_ANSWERS = {
    "14.in_batches": [
        Mistake(
            right="range(0, len(pages), size)", wrong="range(len(pages))", hint="do not overlap"
        ),
        Mistake(
            right="0, len(pages), size",
            wrong="0, len(pages) - size + 1, size",
            hint="may be shorter",
        ),
    ],
    "14.second_opinion": [
        Mistake(right=' if state["one"] == state["other"] else None', wrong="", hint="both agree"),
        Mistake(
            right='add_edge(START, "second")',
            wrong='add_edge("first", "second")',
            hint="an edge to each",
        ),
        Mistake(
            right=".compile()",
            wrong='.add_edge("compare", "END").compile()',
            hint="the constant END",
        ),
    ],
    "14.tolerant_stocktaker": [
        Mistake(right="except ValueError", wrong="except Exception", hint="only ValueError"),
        Mistake(right=' or "add_up"', wrong="", hint="With no Send"),
        Mistake(right="bottles is None", wrong="not bottles", hint="says 0"),
        Mistake(
            right=".compile()",
            wrong=".compile().with_config(max_concurrency=1)",
            hint="in parallel",
        ),
        Mistake(right='or "add_up"', wrong='or "END"', hint="the constant END"),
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
