WRONG_ANSWERS = {
    "22.duplicates": [
        (".casefold()", "", "capitals"),
        ('values["date"], ', "", "another day"),
        ("if values:", "if True:", "unread files"),
    ],
    "22.too_late": [
        ("    return any(", '    return "Pay by" in text and any(', "earlier date"),
        ("day < datetime", "day <= datetime", "No date on this bill"),
        (', "%d %b %Y"', "", "its form"),
    ],
    "22.find_amounts": [
        ("reversed(runs)", "runs", "items add up too"),
        ("Decimal(net) + Decimal(tax) == Decimal(total)", "True", "first miss"),
    ],
}
