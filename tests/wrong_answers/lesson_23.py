WRONG_ANSWERS = {
    "23.use_up": [
        ('dict(runtime.state["stock"])', 'runtime.state["stock"]', "a new dict"),
        ("stock.get(item)", "item in stock", "below 0"),
    ],
    "23.shorten": [
        ("results[:-1]", "results", "newest result stays whole"),
        (
            'm.model_copy(update={"content": m.text[:20]})',
            'setattr(m, "content", m.text[:20]) or m',
            "Change a copy",
        ),
    ],
    "23.build_personal": [
        (", tools=offered", "", "override the tools"),
        (' and last.status == "error"', "", "only if the last message"),
        ('last.status == "error"', '"error" in last.text.lower()', "only if the last message"),
    ],
}

EQUIVALENT = {
    "23.shorten": {"reverse results[:-1]": "They go into a dict by id."},
    "23.build_personal": {"reverse tools": "The task does not fix the order of the tools."},
}
