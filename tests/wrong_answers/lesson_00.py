WRONG_ANSWERS = {
    "00.briefing": [
        ("{guest}", "Miss Kyle", "f-string"),
        ("SystemMessage(instructions)", "HumanMessage(instructions)", "instructions first"),
        ("HumanMessage(question)", "HumanMessage(guest + question)", "unchanged"),
    ],
    "00.to_wire": [
        ("roles[message.type]", "message.type", '"user" and "assistant"'),
        ('"ai": "assistant"', '"ai": "ai"', '"user" and "assistant"'),
    ],
    "00.carry_on": [
        ("model.invoke(asked)", "model.invoke(question)", "remembers nothing"),
        ("asked = history + [", "asked = history; asked += [", "new list"),
        ("return asked +", "return history +", "then the question"),
        ("model.invoke(asked)", "model.invoke(asked[-20:])", "however long"),
    ],
}

EQUIVALENT = {
    "00.briefing": dict.fromkeys(
        ["'You are Alfred, a butler. You are speaking to ' -> ''", "'.' -> ''"],
        "The instructions must name the guest. The other words are the learner's choice.",
    ),
}
