WRONG_ANSWERS = {
    "12.new_text": [
        ('[printed.get(message["id"], 0) :]', "", "all the text so far"),
        ('message["id"]', '"any"', "each id"),
    ],
    "12.last_state": [
        ('raise RuntimeError(part.data["message"])', "break", "even if a state"),
        ('if part.event == "values"', "if part.data is not None", "Only `values`"),
    ],
    "12.approve_up_to": [
        ("while waiting :=", "if waiting :=", "Search again"),
        ("<= most", "< most", "exactly `most`"),
        (
            'while waiting := await client.threads.search(status="interrupted")',
            'if waiting := await client.threads.search(status="interrupted", limit=1000)',
            "No limit is always large enough",
        ),
        ('"interrupted")', '"interrupted", offset=answered)', "leaves the results"),
    ],
}

EQUIVALENT = {
    "12.last_state": {"drop state = {}": "A values stream always has a state or an error."},
    "12.approve_up_to": dict.fromkeys(
        ["first of waiting", "last of waiting", "reverse waiting"],
        "The loop searches again until every thread is answered, and the order is free.",
    ),
}
