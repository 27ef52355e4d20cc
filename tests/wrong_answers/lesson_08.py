WRONG_ANSWERS = {
    "08.last_turns": [
        ("starts[-k:][0]", "-2 * k", "differ in length"),
        ("starts[-k:][0]", "starts[-k]", "fewer than k"),
        ("opening + ", "", "back in front"),
    ],
    "08.clear_old_results": [
        ("messages[:latest]", "messages", "current turn"),
        ('"(removed)"}', '"(removed)", "id": None}', "keep their ids"),
    ],
    "08.make_summariser": [
        ("for message in old)", 'for message in old if message.type != "ai")', "all the messages"),
        ("messages[:latest]", "messages[:-2]", "last human message"),
        ("{notes}", "", "old summary"),
        ("if not old:", "if False:", "empty update"),
    ],
}
