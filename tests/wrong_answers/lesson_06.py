from .mistake import Mistake

WRONG_ANSWERS = {
    "06.Recipe": [
        Mistake(right='Literal["starter", "main", "pudding"]', wrong="str", hint="Use a Literal"),
        Mistake(right="int | None", wrong="int", hint="int | None"),
    ],
    "06.unsupported": [
        Mistake(right="source.lower()", wrong="source", hint="both sides"),
        Mistake(right="[name for", wrong="[value for", hint="names, not their values"),
        Mistake(right="fields.items()", wrong="sorted(fields.items())", hint="order of the fields"),
    ],
    "06.build_cataloguer": [
        Mistake(right='"card": None, ', wrong="", hint="both branches"),
        Mistake(right='"card": None', wrong='"card": state.get("card")', hint="both branches"),
        Mistake(right="[-1]", wrong="[0]", hint="only the last message"),
        Mistake(
            right='invoke(state["messages"])',
            wrong='invoke(state["messages"][-1:])',
            hint="all of them",
        ),
        Mistake(
            right='invoke(state["messages"])',
            wrong='invoke(state["messages"]).text',
            hint="the model's own",
        ),
        Mistake(
            right='(state["messages"])',
            wrong='([m for m in state["messages"] if m.type != "ai"])',
            hint="all of",
        ),
        Mistake(
            right="(Film).invoke(prompt)",
            wrong="(Film).invoke(prompt).model_dump()",
            hint="not a dict",
        ),
        Mistake(
            right=', {"film": "fill_in", "small talk": "chat"}', wrong="", hint="a node's name"
        ),
        Mistake(right=".invoke(prompt).topic", wrong=".invoke(prompt)", hint="`.topic`"),
        Mistake(
            right="model.with_structured_output(Topic).invoke(prompt).topic",
            wrong='"film"',
            hint="Ask for a Topic",
        ),
    ],
}

EQUIVALENT = {
    "06.build_cataloguer": dict.fromkeys(
        [
            "'Is this about a film, or small talk? ' -> ''",
            "\"Fill in the film's card from this text. \" -> ''",
        ],
        "The prompt's wording is the learner's choice, and a scripted model cannot judge it.",
    ),
    "06.Recipe": dict.fromkeys(
        [
            "drop description='Null if the text does not say'",
            "'Null if the text does not say' -> ''",
        ],
        "The task asks for no description.",
    ),
}
