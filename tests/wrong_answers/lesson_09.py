WRONG_ANSWERS = {
    "09.read_page": [
        ("pages[number - 1]", "pages[number]", "count from 1"),
        ("not 1 <= number <= len(pages)", "number > len(pages)", "no page 0"),
    ],
    "09.invented_numbers": [
        (r"(?:,\d{3})*", "", "commas"),
        ("number not in known", 'f"{number:g}" not in " ".join(sources)', "not substrings"),
    ],
    "09.open_first": [
        ('f"open_{len(messages)}"', '"open"', "something that changes"),
        ("messages[-1]", "messages[0]", "last message"),
    ],
}
