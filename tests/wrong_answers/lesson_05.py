WRONG_ANSWERS = {
    "05.as_context": [
        ("> limit", ">= limit", "exactly"),
        ("break", "continue", "Stop at the first"),
    ],
    "05.sources": [
        ("list(dict.fromkeys(urls))", "sorted(set(urls))", "order"),
        (" or []", "", "may be None"),
        ("            urls = []", "            pass", "Start again"),
    ],
    "05.wrap": [
        ('raise response["error"]', 'return "Nothing was found.", []', "Raise"),
        ('"Nothing was found."', '""', "in words"),
        ('(response_format="content_and_artifact")', "", "Declare"),
        (
            "isinstance(response, str)",
            'isinstance(response, str) and "error" not in response',
            "string first",
        ),
        ("for result in results)", "for result in results[:5])", "every result"),
        ('result["content"] for', "str(result) for", "other fields"),
    ],
}

EQUIVALENT = {
    "05.sources": {
        "drop urls: list[str] = []": "The task starts at a human message, which sets it."
    },
    "05.wrap": dict.fromkeys(
        [r"'\n' -> ''", "reverse results"],
        "The content must hold the passages. How it lays them out is the learner's choice.",
    ),
}
