WRONG_ANSWERS = {
    "03.scale": [
        ("@tool(parse_docstring=True)", "@tool", "Args:"),
        ("@tool(parse_docstring=True)", "", "Decorate"),
        ("grams: float", "grams: int", "fractional"),
        ("grams / serves * guests", "grams / guests * serves", "one person's share"),
    ],
    "03.unanswered": [
        ("for m in messages if isinstance(m, AIMessage)", "for m in messages", "Only an AIMessage"),
        ('call["id"] not in answered', "not answered", "Match by id"),
    ],
    "03.answer_calls": [
        ("except Exception", "except ValueError", "does not exist"),
        ("except Exception", "except (ValueError, KeyError)", "any exception"),
        ('status="error"))', 'status="error")); break', "go on"),
    ],
}
