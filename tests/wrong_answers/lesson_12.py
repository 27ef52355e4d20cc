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
    ],
}
