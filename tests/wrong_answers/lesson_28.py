from .mistake import Mistake

WRONG_ANSWERS = {
    "28.printed_by": [
        Mistake(right="{printed.output}Failed", wrong="Failed", hint="printed before the error"),
        Mistake(right="external_lookup=tools, ", wrong="", hint="Pass the tools"),
    ],
    "28.first_action": [
        Mistake(right=" and step.function_name in acting", wrong="", hint="only reads"),
        Mistake(right="isinstance(step, FunctionSnapshot) and ", wrong="", hint="Not every stop"),
    ],
    "28.build_voter": [
        Mistake(right="value in values", wrong="value in values[-1:]", hint="every earlier value"),
        Mistake(right='state["answer"] is None', wrong='not state["answer"]', hint="Zero"),
    ],
}

NOT_CHECKED = "LangGraph does not require a state's keys."
EQUIVALENT = {
    "28.first_action": {"drop return None": "A function returns None by default."},
    "28.build_voter": {"drop total=False": NOT_CHECKED, "False -> True": NOT_CHECKED},
}
