from .mistake import Mistake

WRONG_ANSWERS = {
    "29.wine_skill": [
        Mistake(right="name: wine\n", wrong="", hint="Start the text"),
        Mistake(right="a dish.", wrong="a dish, such as the Barolo.", hint="Keep the facts out"),
        Mistake(
            right="fish, serve the Sancerre. With beef",
            wrong="beef, serve the Sancerre. With fish",
            hint="each dish with its wine",
        ),
    ],
    "29.house_rules": [
        Mistake(right='["/**"]', wrong='["/archive/**"]', hint="no rule matches"),
        Mistake(right="/private/**", wrong="/private/*", hint="any depth"),
        Mistake(right="/private/**", wrong="/private/*/**/a.txt", hint="any depth"),
        Mistake(right="/private/**", wrong="/private/wills/**", hint="any depth"),
    ],
    "29.build_assistant": [
        Mistake(right='runtime.context["user"]', wrong='"all"', hint="user into the namespace"),
        Mistake(right="(StateBackend(),", wrong="(lasting,", hint="Only /memory/"),
    ],
}

EQUIVALENT = {"29.house_rules": {"'allow' -> ''": "The library allows what it does not deny."}}
