WRONG_ANSWERS = {
    "25.as_tool": [
        ("sources |= ", "sources = ", "Merge"),
        (" or {}", "", "may be None"),
    ],
    "25.build_reviser": [
        ("min(tried, key=lambda pair: pair[1])[0]", "draft", "fewest faults"),
        ("revise_step(draft, faults).result()", "revise(draft, faults)", "both functions tasks"),
    ],
    "25.build_explorer": [
        ('list(dict.fromkeys(state["questions"]))', 'state["questions"]', "once"),
        ("[:limit]", "", "whole run"),
    ],
}

EQUIVALENT = {
    "25.as_tool": {"reverse messages": "A name stands for the same page in every search."},
}
