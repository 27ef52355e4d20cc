WRONG_ANSWERS = {
    "06.Recipe": [
        ('Literal["starter", "main", "pudding"]', "str", "Use a Literal"),
        ("int | None", "int", "int | None"),
    ],
    "06.unsupported": [
        ("source.lower()", "source", "both sides"),
        ("[name for", "[value for", "names, not their values"),
    ],
    "06.insist": [
        ("attempts - 1", "attempts", "Raise after the last"),
        ("{complaints}", "invalid", "each error's message"),
    ],
}
