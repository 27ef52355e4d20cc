import json
from collections.abc import Callable
from functools import partial
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage
from pydantic import BaseModel, ValidationError, field_validator

from helpers.exercises import expect

from ..graph_errors import hint_for_string_end
from ..parts import Part, expect_parts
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

    def judge(change: dict, valid: bool, hint: str) -> None:
        expect(f"is {soup | change} valid?", partial(accepts, soup | change), valid, hint)

    judge(
        change={}, valid=True, hint="Subclass BaseModel, with the fields name, course and minutes."
    )
    judge(change={"course": "main"}, valid=True, hint="All three courses are allowed.")
    judge(change={"course": "pudding"}, valid=True, hint="All three courses are allowed.")
    judge(
        change={"course": "snack"},
        valid=False,
        hint="Use a Literal, so that only the three are allowed.",
    )
    judge(change={"course": None}, valid=False, hint="Only the minutes may be None.")
    judge(change={"minutes": None}, valid=True, hint="Write the type as `int | None`.")
    judge(change={"minutes": 2.5}, valid=False, hint="The minutes are a whole number.")
    judge(change={"name": None}, valid=False, hint="The name is always a string.")
    expect(
        "does the schema itself list the courses?",
        lambda: '"enum"' in json.dumps(recipe.model_json_schema()),
        True,
        "A validator runs too late to guide the model. Use a Literal.",
    )


def check_unsupported(unsupported: Callable) -> None:
    """It finds every value that the source does not mention."""
    source = "ANORA, from 2024, is by Sean Baker."

    def judge(director: str, year: int, fields: list, hint: str) -> None:
        card = Card(title="Anora", director=director, year=year)
        expect(f"{card!r} and {source!r}", partial(unsupported, card, source), fields, hint)

    judge(
        director="Sean Baker",
        year=2024,
        fields=[],
        hint="Make both sides lower case, and turn a number into a string.",
    )
    judge(
        director="John Smith",
        year=2024,
        fields=["director"],
        hint="Return the fields' names, not their values.",
    )
    judge(
        director="John Smith",
        year=2015,
        fields=["director", "year"],
        hint="Test every field, numbers too.",
    )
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

    def judge(topic: str, lines: list) -> None:
        is_film = topic == "film"
        old_card = " and an old card" if lines[1:] else ""
        given = f"the messages {lines}{old_card}; the topic {topic!r}"
        hint = "Get a Topic from with_structured_output, route on its `.topic`, and compile."
        parts = [
            Part(
                name="the calls asked for",
                expected=["a topic", "a card" if is_film else "plain text"],
                hint="Ask for a Topic once, and let its `.topic` choose one branch. A router must "
                "return a node's name, unless a dict on the edge translates its answer.",
            ),
            Part(
                name="the lines that each call was shown",
                expected=[lines[-1:], lines[-1:] if is_film else lines],
                hint="A Topic or a Film needs only the last message. A reply needs all of them.",
            ),
            Part(
                name="the card",
                expected=card if is_film else None,
                hint="Use the state Cataloguing, and write `card` in both branches: "
                "a Film, or None.",
            ),
            Part(
                name="is the card a Film object?",
                expected=is_film,
                hint="Store the Film itself, not a dict.",
            ),
            Part(
                name="the new messages",
                expected=[] if is_film else [("ai", "Indeed, sir.")],
                hint="Only small talk adds a message: the model's own, as it came.",
            ),
        ]
        expect_parts(given, partial(run, topic, lines), hint, parts)

    judge(topic="film", lines=[gift])
    judge(topic="small talk", lines=[weather])
    judge(topic="film", lines=[weather, "How true.", gift])
    judge(topic="small talk", lines=[gift, "How kind.", weather])
