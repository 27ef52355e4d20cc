WRONG_ANSWERS = {
    "03.scale": [
        ("@tool(parse_docstring=True)", "@tool", "Args:"),
        ("@tool(parse_docstring=True)", "", "Decorate"),
        ("grams: float", "grams: int", "is a float"),
        ("grams / serves * guests", "grams / guests * serves", "one person's share"),
    ],
    "03.unanswered": [
        ("for m in messages if isinstance(m, AIMessage)", "for m in messages", "Only an AIMessage"),
        ('call["id"] not in answered', "not answered", "Match by id"),
        (
            "    answered =",
            '    start = max(i for i, m in enumerate(messages) if m.type == "human")\n'
            "    messages = messages[start:]\n    answered =",
            "earlier turns",
        ),
    ],
    "03.answer_calls": [
        ("except Exception", "except ValueError", "does not exist"),
        ("except Exception", "except (ValueError, KeyError)", "any exception"),
        ('status="error"))', 'status="error")); break', "and continue"),
        ('by_name[call["name"]]', "tools[0]", "by its name"),
    ],
}

EQUIVALENT = {
    "03.unanswered": {"reverse messages": "It fills a set."},
    "03.answer_calls": {"reverse tools": "It fills a dict that is only read by name."},
}
