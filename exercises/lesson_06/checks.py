import json
from collections.abc import Callable
from functools import partial
from typing import Any

from langchain_core.messages import convert_to_messages
from langchain_core.runnables import RunnableLambda
from pydantic import BaseModel, ValidationError, field_validator

from helpers.exercises import expect


class Card(BaseModel):
    title: str
    director: str
    year: int


class Genre(BaseModel):
    genre: str

    @field_validator("genre")
    @classmethod
    def known(cls, genre: str) -> str:
        if genre != "drama":
            raise ValueError(f"no drawer for {genre}")
        return genre


def check_Recipe(recipe: Any) -> None:
    """The schema lists the courses, and lets the model leave the time unknown."""

    def accepts(fields: dict) -> bool:
        try:
            return recipe.model_validate(fields).model_dump() == fields
        except ValidationError:
            return False

    soup = {"name": "Soup", "course": "starter", "minutes": 20}
    cases: list[tuple[dict, bool, str]] = [
        ({}, True, "Subclass BaseModel, with the fields name, course and minutes."),
        ({"course": "main"}, True, "All three courses are allowed."),
        ({"course": "pudding"}, True, "All three courses are allowed."),
        ({"course": "snack"}, False, "Use a Literal, so that only the three are allowed."),
        ({"course": None}, False, "Only the minutes may be None."),
        ({"minutes": None}, True, "Write the type as `int | None`."),
        ({"minutes": 2.5}, False, "The minutes are a whole number."),
        ({"name": None}, False, "The name is always a string."),
    ]
    for change, valid, hint in cases:
        expect(f"is {soup | change} valid?", partial(accepts, soup | change), valid, hint)
    expect(
        "does the schema itself list the courses?",
        lambda: '"enum"' in json.dumps(recipe.model_json_schema()),
        True,
        "A validator runs too late to guide the model. Use a Literal.",
    )


def check_unsupported(unsupported: Callable) -> None:
    """It finds every value that the source does not mention."""
    source = "ANORA, from 2024, is by Sean Baker."
    for director, year, fields, hint in [
        ("Sean Baker", 2024, [], "Make both sides lower case, and turn a number into a string."),
        ("John Smith", 2024, ["director"], "Return the fields' names, not their values."),
        ("John Smith", 2015, ["director", "year"], "Test every field, numbers too."),
    ]:
        card = Card(title="Anora", director=director, year=year)
        expect(f"{card!r} and {source!r}", partial(unsupported, card, source), fields, hint)
    card = Card(title="Memento", director="John Smith", year=2015)
    hint = "Keep the order of the fields."
    fields = ["title", "director", "year"]
    expect(f"{card!r} and {source!r}", partial(unsupported, card, source), fields, hint)
    genre, hint = Genre(genre="drama"), "A card may have any fields. Use card.model_dump()."
    expect(f"{genre!r} and {source!r}", partial(unsupported, genre, source), ["genre"], hint)


def check_insist(insist: Callable) -> None:
    """The model, a scripted one here, sees each error, and the attempts have a limit."""
    prompts: list[str] = []

    def run(genres: list[str], attempts: int) -> tuple[str, int]:
        def reply(messages: Any) -> Genre:
            listed = [messages] if isinstance(messages, str) else messages
            prompts.append(" ".join(message.text for message in convert_to_messages(listed)))
            if genres[len(prompts) - 1] == "no connection":
                raise ConnectionError
            return Genre(genre=genres[len(prompts) - 1])

        prompts.clear()
        try:
            result = repr(insist(RunnableLambda(reply), "File Memento.", attempts))
        except (ValidationError, ConnectionError) as error:
            result = type(error).__name__
        return result, len(prompts)

    for genres, attempts, outcome, hint in [
        (["drama"], 3, ("Genre(genre='drama')", 1), "Return as soon as a result is valid."),
        (["noir", "epic", "drama"], 2, ("ValidationError", 2), "Raise after the last attempt."),
        (["no connection", "drama"], 3, ("ConnectionError", 1), "Catch only ValidationError."),
        (["noir", "drama"], 1, ("ValidationError", 1), "With one attempt, do not try again."),
        (
            ["noir", "epic", "war", "spy", "drama"],
            5,
            ("Genre(genre='drama')", 5),
            "Use every attempt.",
        ),
        (["noir", "epic", "drama"], 3, ("Genre(genre='drama')", 3), "Use every attempt."),
    ]:
        expect(
            f"attempts={attempts}, replies {genres}, only drama valid: (result, calls)",
            partial(run, genres, attempts),
            outcome,
            hint,
        )
    wanted = ["File Memento.", "no drawer for noir", "no drawer for epic"]
    expect(
        "what the third request mentions",
        lambda: [words for words in wanted if words in prompts[2]],
        wanted,
        "Keep the prompt, and append each error's message to the same list.",
    )
