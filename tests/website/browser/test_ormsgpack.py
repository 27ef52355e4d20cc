"""The stand-in against the real ormsgpack, through LangGraph's own serializer."""

from collections import OrderedDict, defaultdict, deque, namedtuple
from dataclasses import dataclass
from datetime import UTC, date, datetime
from decimal import Decimal
from enum import Enum, IntEnum, StrEnum
from pathlib import PurePosixPath
from uuid import UUID

import pytest
from langchain_core.documents import Document
from langchain_core.messages import AIMessage, HumanMessage, RemoveMessage, ToolMessage
from langgraph.checkpoint.serde import jsonplus
from langgraph.types import Command, Interrupt, Send
from pydantic import BaseModel

from website.browser.kernel import ormsgpack as stand_in

Pair = namedtuple("Pair", "guest seats")
Meal, Dish, Rank = Enum("Meal", "tea"), StrEnum("Dish", "soup"), IntEnum("Rank", "low")


@dataclass
class Order:
    product: str
    due: date


class Film(BaseModel):
    title: str
    meal: Meal


CALL = {"name": "order", "args": {"product": "꿀", "quantity": 2}, "id": "1"}
VALUES = [
    [HumanMessage("Hello"), AIMessage("", tool_calls=[CALL]), RemoveMessage("1")],
    ToolMessage("Done.", tool_call_id="1", artifact={"results": [{"score": 0.1}]}),
    Interrupt({"question": "Order it?"}, id="1"),
    Command(resume={"type": "approve"}, goto=[Send("read", {"n": 1})]),
    Document("A letter", metadata={"year": 2020}),
    {"a": (1, 2.5, None, True), 3: b"bytes", (1, 2): -(2**63), None: 2**64 - 1, Dish.soup: ""},
    OrderedDict(a=1),
    defaultdict(list, a=[1]),
    [Pair("Ana", 2), Meal.tea, Dish.soup, Rank.low],
    [Order("honey", date(2027, 1, 2)), Film(title="Up", meal=Meal.tea)],
    [{1}, frozenset("a"), deque([1]), Decimal("1.10"), UUID(int=1)],
    [datetime(2027, 1, 2, tzinfo=UTC), "half of a pair: \ud83d"],
]


@pytest.mark.parametrize("value", VALUES, ids=range(len(VALUES)))
def test_it_writes_the_same_bytes_and_reads_the_same_value(value, monkeypatch):
    serializer = jsonplus.JsonPlusSerializer()
    real = serializer.dumps_typed(value)
    read = serializer.loads_typed(real)
    monkeypatch.setattr(jsonplus, "ormsgpack", stand_in)
    assert serializer.dumps_typed(value) == real
    assert repr(serializer.loads_typed(real)) == repr(read)


@pytest.mark.parametrize("value", [object(), [lambda: None], 2**70, PurePosixPath("a")], ids=type)
def test_it_refuses_what_the_real_one_refuses(value, monkeypatch):
    for library in (jsonplus.ormsgpack, stand_in):
        monkeypatch.setattr(jsonplus, "ormsgpack", library)
        with pytest.raises(TypeError):
            jsonplus.JsonPlusSerializer().dumps_typed(value)
