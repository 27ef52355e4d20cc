"""The graph for one bill: the model copies, the code checks, and a person settles any doubt."""

import datetime
from decimal import Decimal
from typing import Annotated, Any, TypedDict

from langchain_core.exceptions import OutputParserException
from langchain_core.language_models import BaseChatModel
from langgraph.graph import END, START, StateGraph
from langgraph.types import interrupt
from openai import ContentFilterFinishReasonError, LengthFinishReasonError
from pydantic import BaseModel, Field, ValidationError

from agent_replay import NO_RECORDING_CODE
from helpers import CourseError
from helpers.documents import UNREAD, DocumentError, read_document

from . import evidence

RULES = 2  # An entry that was checked under other rules is checked again.
LONGEST = 60_000  # Characters in a bill.
MOST_PAGES = 30
SHOWN = 4_000  # Of a longer bill the model sees the beginning and the end. The checks see it all.
TASK = (
    "Copy from this bill, exactly as printed: the name of the business that issued it (not the "
    "customer), the date of issue, the amount of tax, and the total. Calculate nothing."
)
UNUSABLE = (
    ValidationError,
    OutputParserException,
    LengthFinishReasonError,
    ContentFilterFinishReasonError,
)
Money = Annotated[Decimal, Field(max_digits=15, decimal_places=2)]


class Copied(BaseModel):
    supplier: str
    date: str
    tax: str
    total: str


class Answer(BaseModel, extra="forbid"):
    """A person's values. With `accept`, they stand whatever the checks say."""

    supplier: str = Field(pattern=r"\S")
    date: datetime.date
    net: Money
    tax: Money
    total: Money
    currency: str = Field(default="", pattern="^([A-Z]{3})?$")
    accept: bool = False


class Entry(TypedDict, total=False):
    file: str
    pages: list[str]
    copied: dict[str, Any]
    values: dict[str, str]
    quotes: dict[str, str]
    doubts: list[str]
    cleared: list[str]
    reviewed: bool
    accepted: bool
    rules: int


def build(model: BaseChatModel) -> StateGraph:
    def extract(entry: Entry) -> Entry:
        try:
            read = read_document(entry["file"], partial=True)
        except DocumentError as error:
            return {"doubts": [str(error)]}
        pages = [f"{page.text}\n{UNREAD}" if page.problem else page.text for page in read]
        text = "\n".join(pages).strip()
        if not text:
            return {"pages": pages, "doubts": ["I found no text on it."]}
        if len(text) > LONGEST or len(pages) > MOST_PAGES:
            limits = f"{MOST_PAGES} pages or {LONGEST:,} characters"
            return {"pages": [], "doubts": [f"It is too long for a bill: over {limits}."]}
        if len(text) > SHOWN:
            text = f"{text[: SHOWN // 2]}\n...\n{text[-SHOWN // 2 :]}"
        if isinstance(copied := _copy_out(model, text), str):
            return {"pages": pages, "doubts": [copied]}
        values = evidence.read(pages, **copied.model_dump()).values
        return {"pages": pages, "copied": copied.model_dump(), "values": values}

    builder: Any = StateGraph(Entry)
    builder.add_node("extract", extract).add_node("check", check)
    builder.add_node("review", review).add_edge(START, "extract").add_edge("review", "check")
    builder.add_conditional_edges("extract", _after_extract, ["check", "review"])
    return builder.add_conditional_edges("check", _after_check, ["review", END])


def check(entry: Entry) -> Entry:
    pages = entry.get("pages", [])
    if entry.get("reviewed"):
        _, quotes, doubts = evidence.check(pages, entry["values"])
    else:
        _, quotes, doubts = evidence.read(pages, **entry["copied"])
    cleared, doubts = (doubts, []) if entry.get("accepted") else ([], doubts)
    return {"quotes": quotes, "doubts": doubts, "cleared": cleared, "rules": RULES}


def review(entry: Entry) -> Entry:
    answer = interrupt(entry["doubts"], response_schema=Answer)
    values = {
        field: format(getattr(answer, field), ".2f" if field in evidence.AMOUNTS else "")
        for field in evidence.FIELDS
    }
    return {"values": values, "reviewed": True, "accepted": answer.accept}


def brought_up_to_date(entry: Entry) -> Entry:
    """What to change in an entry of earlier rules. A person's values stay as they are."""
    old = entry["values"]
    copied = entry.get("copied") or {name: old[name] for name in Copied.model_fields}
    found = evidence.read(entry.get("pages", []), **copied).values
    if not entry.get("reviewed"):
        return {"copied": copied, "values": {f: found[f] or old.get(f, "") for f in found}}
    return {"values": {"currency": found["currency"]} | old, "accepted": not entry.get("doubts")}


def _after_extract(entry: Entry) -> str:
    return "check" if "values" in entry else "review"


def _after_check(entry: Entry) -> str:
    return "review" if entry["doubts"] and not entry.get("reviewed") else END


def _copy_out(model: BaseChatModel, text: str) -> Copied | str:
    """What the model copied, or else why it could not. A model that is down stops the run."""
    try:
        copied = model.with_structured_output(Copied).invoke([("system", TASK), ("user", text)])
    except UNUSABLE:
        copied = None
    except Exception as error:  # A provider's own message is not kept, since it may quote the key.
        if getattr(error, "code", None) == NO_RECORDING_CODE:
            return "The recordings do not have this bill. Choose a live model, and run this again."
        status = getattr(error, "status_code", None) or getattr(error.__cause__, "code", None)
        if status in (400, 413, 422):
            return f"The model refused this bill with status {status}. The next run tries again."
        raise CourseError(
            f"The model failed with {type(error).__name__}. The bills that were read are kept. "
            "Run `course doctor`, and then this again."
        ) from None
    return copied if isinstance(copied, Copied) else "The model's reply could not be used."
