WRONG_ANSWERS = {
    "06.Recipe": [
        ('Literal["starter", "main", "pudding"]', "str", "Use a Literal"),
        ("int | None", "int", "int | None"),
    ],
    "06.unsupported": [
        ("source.lower()", "source", "both sides"),
        ("[name for", "[value for", "names, not their values"),
        ("fields.items()", "sorted(fields.items())", "order of the fields"),
    ],
    "06.insist": [
        ("attempts - 1", "attempts", "Raise after the last"),
        ("{complaints}", "invalid", "each error's message"),
        ("attempts - 1", "min(attempts, 3) - 1", "every attempt"),
        ("messages.append((", 'messages = [("user", prompt)]; messages.append((', "same list"),
        (
            "        except Val",
            "        except OSError:\n            pass\n        except Val",
            "Catch only",
        ),
    ],
}

EQUIVALENT = {
    "06.Recipe": dict.fromkeys(
        [
            "drop description='Null if the text does not say'",
            "'Null if the text does not say' -> ''",
        ],
        "The task asks for no description.",
    ),
    "06.insist": {
        "reverse range(attempts - 1)": "The number is not used.",
        **dict.fromkeys(
            ["first of error.errors()", "last of error.errors()", "reverse error.errors()"],
            "The lesson itself takes one problem from each error as the complaint.",
        ),
        **dict.fromkeys(
            ["'; ' -> ''", "'That was refused: ' -> ''", "'. Try again.' -> ''"],
            "The words around a complaint are the learner's choice.",
        ),
    },
}
