# %% 06.Recipe
# With plain `int`, the schema would force the model to give a number even when it has none. `None`
# lets it say that it does not know, and the description tells it when to do so.
from typing import Literal

from pydantic import BaseModel, Field


class Recipe(BaseModel):
    name: str
    course: Literal["starter", "main", "pudding"]
    minutes: int | None = Field(description="Null if the text does not say")


# %% 06.unsupported
# The test is rough: a value can be in the source and still be in the wrong field. But it needs no
# model call, and it would have caught the invented director of Anora.
from pydantic import BaseModel


def unsupported(card: BaseModel, source: str) -> list[str]:
    fields = card.model_dump()
    return [name for name, value in fields.items() if str(value).lower() not in source.lower()]


# %% 06.build_cataloguer
# One small schema makes the decision, and each branch then asks for the one shape that it needs.
# Both branches write `card`, so it always belongs to the latest message. That message is also the
# card's source, so `unsupported`, from the previous exercise, could check the card against it.
from typing import Any, Literal

from langgraph.graph import START, MessagesState, StateGraph
from langgraph.graph.state import CompiledStateGraph
from pydantic import BaseModel


class Topic(BaseModel):
    topic: Literal["film", "small talk"]


class Film(BaseModel):
    title: str
    director: str
    genre: str
    year: int


class Cataloguing(MessagesState):
    card: Film | None


def build_cataloguer(model: Any) -> CompiledStateGraph:
    def route(state: Cataloguing) -> str:
        prompt = f"Is this about a film, or small talk? {state['messages'][-1].text}"
        return model.with_structured_output(Topic).invoke(prompt).topic

    def fill_in(state: Cataloguing) -> dict:
        prompt = f"Fill in the film's card from this text. {state['messages'][-1].text}"
        return {"card": model.with_structured_output(Film).invoke(prompt)}

    def chat(state: Cataloguing) -> dict:
        return {"card": None, "messages": [model.invoke(state["messages"])]}

    builder = StateGraph(Cataloguing).add_node(fill_in).add_node(chat)
    builder.add_conditional_edges(START, route, {"film": "fill_in", "small talk": "chat"})
    return builder.compile()
