import json
from collections.abc import Callable
from functools import partial
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, convert_to_messages
from langchain_core.runnables import RunnableLambda
from pydantic import BaseModel, ValidationError, field_validator

from helpers.exercises import expect

from ..graph_errors import hint_for_string_end
from ..parts import expect_parts
from ..scripted import ScriptedModel, outline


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


class FormFiller(ScriptedModel):
    """Fills a Pydantic class from `facts`, and notes what each call asked for."""

    facts: dict[str, Any]
    calls: list[tuple[str, str]] = []

    def with_structured_output(self, schema: Any, *, include_raw: bool = False, **_: Any) -> Any:
        def parse(raw: AIMessage) -> Any:
            parsed = schema.model_validate_json(raw.text)
            return {"raw": raw, "parsed": parsed, "parsing_error": None} if include_raw else parsed

        return self.bind(kind="a topic" if "topic" in schema.model_fields else "a card") | parse

    def _next(self, messages: list[BaseMessage], options: dict[str, Any]) -> AIMessage:
        prompt = " ".join(message.text for message in messages)
        self.calls.append((options.get("kind", "plain text"), prompt))
        if "kind" in options:
            return AIMessage(json.dumps({"thought": "Let me see."} | self.facts))
        return super()._next(messages, options)


@hint_for_string_end
def check_build_cataloguer(build_cataloguer: Callable) -> None:
    """The model's choice picks the branch, and no old card is left. The model was scripted."""
    card = {"title": "Heat", "director": "Michael Mann", "genre": "crime", "year": 1995}
    gift, weather = "Take this: Heat, by Michael Mann, 1995.", "This rain is like a film."

    def run(topic: str, lines: list[str]) -> dict:
        model = FormFiller(replies=["Indeed, sir."], facts=card | {"topic": topic})
        old = {"card": Card(title="Anora", director="Sean Baker", year=2024)} if lines[1:] else {}
        messages = [("ai" if n % 2 else "user", line) for n, line in enumerate(lines)]
        state = build_cataloguer(model).invoke({"messages": messages, **old})
        filed = state.get("card", "no such key")
        return {
            "the calls asked for": [kind for kind, _ in model.calls],
            "the lines that each call was shown": [
                sorted((line for line in lines if line in prompt), key=prompt.index)
                for _, prompt in model.calls
            ],
            "is the card a Film object?": isinstance(filed, BaseModel),
            "the card": filed.model_dump() if isinstance(filed, BaseModel) else filed,
            "the new messages": outline(state["messages"][len(lines) :]),
        }

    for topic, lines in [
        ("film", [gift]),
        ("small talk", [weather]),
        ("film", [weather, "How true.", gift]),
        ("small talk", [gift, "How kind.", weather]),
    ]:
        is_film = topic == "film"
        given = f"the messages {lines}{' and an old card' * bool(lines[1:])}; the topic {topic!r}"
        hint = "Get a Topic from with_structured_output, route on its `.topic`, and compile."
        parts = [
            (
                "the calls asked for",
                ["a topic", "a card" if is_film else "plain text"],
                "Ask for a Topic once, and let its `.topic` choose one branch. A router must "
                "return a node's name, unless a dict on the edge translates its answer.",
            ),
            (
                "the lines that each call was shown",
                [lines[-1:], lines[-1:] if is_film else lines],
                "A Topic or a Film needs only the last message. A reply needs all of them.",
            ),
            (
                "the card",
                card if is_film else None,
                "Use the state Cataloguing, and write `card` in both branches: a Film, or None.",
            ),
            ("is the card a Film object?", is_film, "Store the Film itself, not a dict."),
            (
                "the new messages",
                [] if is_film else [("ai", "Indeed, sir.")],
                "Only small talk adds a message: the model's own, as it came.",
            ),
        ]
        expect_parts(given, partial(run, topic, lines), hint, parts)


# Retired: only earlier versions of the notebook ask for this.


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
