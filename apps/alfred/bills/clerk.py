"""The graph for one bill: the model reads, the code checks, and a person settles any doubt."""

import datetime
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, TypedDict

from langchain_core.exceptions import OutputParserException
from langchain_core.language_models import BaseChatModel
from langgraph.graph import END, START, StateGraph
from langgraph.types import interrupt
from openai import ContentFilterFinishReasonError, LengthFinishReasonError
from pydantic import BaseModel, Field, ValidationError

from agent_replay import NO_RECORDING_CODE
from helpers import CourseError
from helpers.config.settings import CHOICE_CHANGED
from helpers.documents import DocumentError

from . import checks, electronic, questions
from .checks import AMOUNTS, FIELDS, SEVERAL
from .paper import Paper
from .sources import open_bill

MOST_TRIES = 2
RULES = 3  # Raised when the checks change, so that a ledger's entries are checked again.
UNUSABLE = (
    ValidationError,
    OutputParserException,
    LengthFinishReasonError,
    ContentFilterFinishReasonError,
)
Money = Annotated[Decimal, Field(max_digits=15, decimal_places=2)]


class Answer(BaseModel, extra="forbid"):
    """A person's values. With `accept`, they stand whatever the checks say."""

    supplier: str = Field(pattern=r"\S")
    date: datetime.date
    net: Money
    tax: Money
    total: Money
    currency: str = Field(default="", pattern="^([A-Z]{3})?$")
    accept: bool = False
    is_no_copy: bool = False


class Entry(TypedDict, total=False):
    file: str
    pages: list[str]
    invoices: list[dict[str, str]]  # From the file's XML.
    reading: dict[str, Any]  # From the model.
    tries: int
    faults: dict[str, str]  # What the model is told, if it is asked again.
    failure: str  # Why the file or the model gave nothing. The next run tries again.
    values: dict[str, str]
    number: str
    prepaid: str
    is_deposit: bool
    rules: int
    quotes: dict[str, str]
    doubts: list[str]
    cleared: list[str]
    reviewed: bool
    accepted: bool
    is_no_copy: bool


def build(model: BaseChatModel) -> StateGraph:
    def ask(entry: Entry) -> Entry:
        try:
            reading = questions.ask(model, entry["pages"], entry["reading"], entry["faults"])
        except UNUSABLE:
            return {"failure": "The model's reply could not be used. The next run tries again."}
        except Exception as error:
            return {"failure": _refusal(error)}
        return {"reading": reading, "tries": entry["tries"] + 1}

    builder: Any = StateGraph(Entry)
    builder.add_node(read).add_node(ask).add_node(check).add_node(review)
    builder.add_edge(START, "read").add_edge("ask", "check").add_edge("review", "check")
    builder.add_conditional_edges("read", _after_read, ["ask", "check"])
    return builder.add_conditional_edges("check", _after_check, ["ask", "review", END])


def read(entry: Entry) -> Entry:
    # Values that an earlier release or run left are checked before the model is paid again.
    reading = entry.get("reading", {})
    if entry.get("values") and not reading:
        reading = checks.as_reading(entry["values"])
    start: Entry = {"reading": reading, "tries": 0, "faults": {}, "failure": "", "rules": RULES}
    try:
        pages, invoices = open_bill(Path(entry["file"]))
    except DocumentError as error:
        return start | {"pages": [], "invoices": [], "failure": str(error)}
    if not (invoices or Paper(pages).amounts):
        start["failure"] = "I found no amount of money on it."
    return start | {"pages": pages, "invoices": invoices}


def check(entry: Entry) -> Entry:
    pages, invoices = entry.get("pages", []), entry.get("invoices")
    if invoices:
        verdict = electronic.check(invoices, pages)
    elif entry.get("reviewed"):
        verdict = checks.check(pages, checks.as_reading(entry["values"]))
    elif entry["reading"]:
        verdict = checks.check(pages, entry["reading"])
    else:
        verdict = checks.Verdict()
    values, doubts = verdict.values, [*verdict.doubts, *verdict.faults.values()]
    if entry.get("reviewed"):
        values = entry["values"]
        for name, value in verdict.values.items():
            if value and value != values[name]:
                doubts.append(f"The bill gives the {name} as {value}, not {values[name]}.")
                verdict.quotes[name] = ""
    elif entry["failure"]:
        doubts.append(entry["failure"])
    cleared, doubts = (doubts, []) if entry.get("accepted") else ([], doubts)
    return {
        "values": values if any(values.values()) else {},
        "quotes": verdict.quotes,
        "number": verdict.number,
        "prepaid": verdict.prepaid,
        "is_deposit": verdict.is_deposit,
        "faults": verdict.faults,
        "doubts": doubts,
        "cleared": cleared,
    }


def review(entry: Entry) -> Entry:
    answer = interrupt(entry["doubts"], response_schema=Answer)
    values = {
        field: format(getattr(answer, field), ".2f" if field in AMOUNTS else "") for field in FIELDS
    }
    decided: Entry = {"accepted": answer.accept, "is_no_copy": answer.is_no_copy}
    return decided | {"values": values, "reviewed": True}


def _after_read(entry: Entry) -> str:
    return "check" if entry["invoices"] or entry["reading"] or entry["failure"] else "ask"


def _after_check(entry: Entry) -> str:
    if entry.get("reviewed") or not entry["doubts"]:
        return END
    is_hopeless = entry["failure"] or SEVERAL in entry["doubts"]
    return (
        "ask" if entry["faults"] and entry["tries"] < MOST_TRIES and not is_hopeless else "review"
    )


def _refusal(error: Exception) -> str:
    """Why the model would not take this bill. A model that is down stops the whole run."""
    # A provider's own message is not kept, since it may quote the key.
    code = getattr(error, "code", None)
    if code == "settings_changed" or CHOICE_CHANGED in str(error):  # Not every client keeps a code.
        raise CourseError(CHOICE_CHANGED) from None
    if code == NO_RECORDING_CODE:
        return "The recordings do not have this bill. Choose a live model, and run this again."
    status = getattr(error, "status_code", None) or getattr(error.__cause__, "code", None)
    if status in (400, 413, 422):
        return f"The model refused this bill with status {status}. The next run tries again."
    raise CourseError(
        f"The model failed with {type(error).__name__}. The bills that were read are kept. "
        "Run `course doctor`, and then this again."
    ) from None
