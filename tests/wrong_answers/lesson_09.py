WRONG_ANSWERS = {
    "09.read_page": [
        ("pages[number - 1]", "pages[number]", "count from 1"),
        ("not 1 <= number <= len(pages)", "number > len(pages)", "no page 0"),
    ],
    "09.invented_numbers": [
        (r"(?:,\d{3})*", "", "commas"),
        ("number not in known", 'f"{number:g}" not in " ".join(sources)', "not substrings"),
        (r"(?:,\d{3})*", r"(?:,\d{3})?", "more than one"),
    ],
    "09.open_first": [
        ('f"open_{len(messages)}"', '"open"', "something that changes"),
        ("messages[-1]", "messages[0]", "last message"),
        ("{len(messages)}", "{topic}", "something that changes"),
        ("return {}", 'return {"messages": [AIMessage("No file.")]}', "Without a file"),
    ],
}

EQUIVALENT = {
    "09.read_page": dict.fromkeys(
        ["'There is no such page. The document has ' -> ''", "' page(s).' -> ''"],
        "The words around the number of pages are the learner's choice.",
    ),
    "09.invented_numbers": dict.fromkeys(
        ["reverse sources", "reverse numbers_in(source)"], "It fills a set."
    ),
    "09.open_first": {
        "'open_' -> ''": "The id is still new.",
        "'' -> 'x'": "The task allows the message to have text.",
    },
}
