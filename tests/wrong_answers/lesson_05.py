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
    ],
}
