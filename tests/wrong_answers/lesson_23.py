from .mistake import Mistake

WRONG_ANSWERS = {
    "23.use_up": [
        Mistake(
            right='dict(runtime.state["stock"])', wrong='runtime.state["stock"]', hint="a new dict"
        ),
        Mistake(right="stock.get(item)", wrong="item in stock", hint="below 0"),
    ],
    "23.shorten": [
        Mistake(right="results[:-1]", wrong="results", hint="newest result stays whole"),
        Mistake(
            right='m.model_copy(update={"content": m.text[:20]})',
            wrong='setattr(m, "content", m.text[:20]) or m',
            hint="Change a copy",
        ),
    ],
    "23.build_personal": [
        Mistake(right=", tools=offered", wrong="", hint="override the tools"),
        Mistake(right=' and last.status == "error"', wrong="", hint="only if the last message"),
        Mistake(
            right='last.status == "error"',
            wrong='"error" in last.text.lower()',
            hint="only if the last message",
        ),
    ],
}

EQUIVALENT = {
    "23.shorten": {"reverse results[:-1]": "They go into a dict by id."},
    "23.build_personal": {"reverse tools": "The task does not fix the order of the tools."},
}
