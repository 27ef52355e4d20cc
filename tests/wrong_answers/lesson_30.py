from .mistake import Mistake

WRONG_ANSWERS = {
    "30.pass_hat": [
        Mistake(
            right="comb(sum(runs), k) / comb(len(runs), k)",
            wrong="(sum(runs) / len(runs)) ** k",
            hint="six pairs",
        ),
        Mistake(right="comb(len(runs), k)", wrong="comb(len(results[0]), k)", hint="own number"),
    ],
    "30.good_path": [
        Mistake(right='"superset"', wrong='"unordered"', hint="Allow more calls"),
        Mistake(
            right='tool_args_match_overrides={"search": "ignore"}',
            wrong='tool_args_match_mode="ignore"',
            hint="every other tool",
        ),
    ],
    "30.build_simulation": [
        Mistake(right='"human" if m.type == "ai" else "ai"', wrong="m.type", hint="roles reversed"),
        Mistake(right="< turns", wrong="<= turns", hint="as soon as the desk"),
    ],
}

ANY_ORDER = "The order does not change a count or a mean."
EQUIVALENT = {
    "30.pass_hat": {"reverse results": ANY_ORDER, "reverse results #2": ANY_ORDER},
    "30.build_simulation": {
        "m.type == 'ai' -> m.type != 'ai' #2": "After the desk, both have spoken equally often.",
        "reverse state['messages'] #2": ANY_ORDER,
    },
}
