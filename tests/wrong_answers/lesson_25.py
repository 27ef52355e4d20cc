from .mistake import Mistake

WRONG_ANSWERS = {
    "25.as_tool": [
        Mistake(right="sources |= ", wrong="sources = ", hint="Merge"),
        Mistake(right=" or {}", wrong="", hint="may be None"),
    ],
    "25.build_reviser": [
        Mistake(
            right="min(tried, key=lambda pair: pair[1])[0]", wrong="draft", hint="fewest faults"
        ),
        Mistake(
            right="revise_step(draft, faults).result()",
            wrong="revise(draft, faults)",
            hint="both functions tasks",
        ),
    ],
    "25.build_explorer": [
        Mistake(
            right='list(dict.fromkeys(state["questions"]))', wrong='state["questions"]', hint="once"
        ),
        Mistake(right="[:limit]", wrong="", hint="whole run"),
    ],
}

EQUIVALENT = {
    "25.as_tool": {"reverse messages": "A name stands for the same page in every search."},
}
