WRONG_ANSWERS = {
    "18.for_the_model": [
        ('listed.get("description", "")', 'listed["description"]', "may be missing"),
        ('listed["inputSchema"]', 'listed["inputSchema"]["properties"]', "are the inputSchema"),
    ],
    "18.as_message": [
        ('result.get("isError")', '"isError" in result', "may be false"),
        ('if "error" in reply', "if False", "no result"),
    ],
    "18.cellar_server": [
        ("1 <= bottles", "bottles", "fewer than one"),
        ("bottles <= stock", "bottles < stock", "last bottle"),
    ],
}
