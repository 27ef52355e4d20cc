from .mistake import Mistake

WRONG_ANSWERS = {
    "00.briefing": [
        Mistake(right="{guest}", wrong="Miss Kyle", hint="f-string"),
        Mistake(
            right="SystemMessage(instructions)",
            wrong="HumanMessage(instructions)",
            hint="instructions first",
        ),
        Mistake(
            right="HumanMessage(question)", wrong="HumanMessage(guest + question)", hint="unchanged"
        ),
    ],
    "00.to_wire": [
        Mistake(right="roles[message.type]", wrong="message.type", hint='"user" and "assistant"'),
        Mistake(right='"ai": "assistant"', wrong='"ai": "ai"', hint='"user" and "assistant"'),
    ],
    "00.carry_on": [
        Mistake(
            right="model.invoke(asked)", wrong="model.invoke(question)", hint="remembers nothing"
        ),
        Mistake(right="asked = history + [", wrong="asked = history; asked += [", hint="new list"),
        Mistake(right="return asked +", wrong="return history +", hint="then the question"),
        Mistake(
            right="model.invoke(asked)", wrong="model.invoke(asked[-20:])", hint="however long"
        ),
    ],
}

EQUIVALENT = {
    "00.briefing": dict.fromkeys(
        ["'You are Alfred, a butler. You are speaking to ' -> ''", "'.' -> ''"],
        "The instructions must name the guest. The other words are the learner's choice.",
    ),
}
