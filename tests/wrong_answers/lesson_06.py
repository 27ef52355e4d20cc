WRONG_ANSWERS = {
    "06.Recipe": [
        ('Literal["starter", "main", "pudding"]', "str", "Use a Literal"),
        ("int | None", "int", "int | None"),
    ],
    "06.unsupported": [
        ("source.lower()", "source", "both sides"),
        ("[name for", "[value for", "names, not their values"),
        ("fields.items()", "sorted(fields.items())", "order of the fields"),
    ],
    "06.insist": [
        ("attempts - 1", "attempts", "Raise after the last"),
        ("{complaints}", "invalid", "each error's message"),
        ("attempts - 1", "min(attempts, 3) - 1", "every attempt"),
        ("messages.append((", 'messages = [("user", prompt)]; messages.append((', "same list"),
        (
            "        except Val",
            "        except OSError:\n            pass\n        except Val",
            "Catch only",
        ),
    ],
    "06.build_cataloguer": [
        ('"card": None, ', "", "both branches"),
        ('"card": None', '"card": state.get("card")', "both branches"),
        ("[-1]", "[0]", "only the last message"),
        ('invoke(state["messages"])', 'invoke(state["messages"][-1:])', "all of them"),
        ('invoke(state["messages"])', 'invoke(state["messages"]).text', "the model's own"),
        ('(state["messages"])', '([m for m in state["messages"] if m.type != "ai"])', "all of"),
        ("(Film).invoke(prompt)", "(Film).invoke(prompt).model_dump()", "not a dict"),
        (', {"film": "fill_in", "small talk": "chat"}', "", "a node's name"),
        (".invoke(prompt).topic", ".invoke(prompt)", "`.topic`"),
        ("model.with_structured_output(Topic).invoke(prompt).topic", '"film"', "Ask for a Topic"),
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
