from .mistake import Mistake

WRONG_ANSWERS = {
    "03.scale": [
        Mistake(right="@tool(parse_docstring=True)", wrong="@tool", hint="Args:"),
        Mistake(right="@tool(parse_docstring=True)", wrong="", hint="after a blank line"),
        Mistake(right="grams: float", wrong="grams: int", hint="is a float"),
        Mistake(
            right="grams / serves * guests",
            wrong="grams / guests * serves",
            hint="one person's share",
        ),
    ],
    "03.unanswered": [
        Mistake(
            right="for m in messages if isinstance(m, AIMessage)",
            wrong="for m in messages",
            hint="Only an AIMessage",
        ),
        Mistake(right='call["id"] not in answered', wrong="not answered", hint="Match by id"),
        Mistake(
            right="    answered =",
            wrong='    start = max(i for i, m in enumerate(messages) if m.type == "human")\n'
            "    messages = messages[start:]\n    answered =",
            hint="earlier turns",
        ),
    ],
    "03.answer_calls": [
        Mistake(right="except Exception", wrong="except ValueError", hint="does not exist"),
        Mistake(
            right="except Exception", wrong="except (ValueError, KeyError)", hint="any exception"
        ),
        Mistake(right='status="error"))', wrong='status="error")); break', hint="and continue"),
        Mistake(right='by_name[call["name"]]', wrong="tools[0]", hint="by its name"),
    ],
}

EQUIVALENT = {
    "03.unanswered": {"reverse messages": "It fills a set."},
    "03.answer_calls": {"reverse tools": "It fills a dict that is only read by name."},
}
