"""What the model is asked. It chooses each date and amount from those that the bill prints."""

import json
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Annotated, Any

from langchain_core.language_models import BaseChatModel
from pydantic import BaseModel, Field, WithJsonSchema, create_model

from . import dates, suppliers
from .amounts import possible_taxes, sums_on
from .paper import Paper, value_of

TASK = """\
Read the bill and answer in one line of JSON. Copy each value exactly as it is printed.
kind: invoice, receipt, credit note, or other.
supplier: the whole name of the business that issued it, with its legal form. \
Not the customer, a slogan or an address.
date: the date of issue. Not a due, order or delivery date.
net: the amount before tax, or "none".
tax_rate: the percentage of tax, or "none".
taxes: each amount of tax (VAT, GST, sales tax), or [] if there is none.
total: the whole cost with tax, before any deposit or payment is taken off."""
EXAMPLE = """\
Forged to last
Coley Ironworks Ltd
Invoice 5120
To: Ada Marsh
Pay by: 20 June 2024
Issued: 19 May 2024
Goods 42.50
VAT 20% 8.50
Total 51.00
Deposit 10.00
Left to pay 41.00"""
ANSWER = {
    "kind": "invoice",
    "supplier": "Coley Ironworks Ltd",
    "date": "19 May 2024",
    "net": "42.50",
    "tax_rate": "20",
    "taxes": ["8.50"],
    "total": "51.00",
}
SHOWN = 4_000  # Of a longer bill the model sees the beginning and the end. The checks see it all.
MOST_CHOICES = 80  # Providers limit the size of an enum.
# The fields that are asked for again when one has a fault. The amounts depend on one another.
SUMS = ["net", "tax_rate", "taxes", "total"]
ASKED_AGAIN = {"taxes": SUMS, "total": SUMS}


def form_for(
    paper: Paper, fields: Iterable[str] = ANSWER, **narrowed: Sequence[str]
) -> type[BaseModel]:
    """`narrowed` gives a shorter list of choices for the supplier, date, taxes or sum."""
    amounts = [amount.printed for amount in paper.amounts]
    taxes, names = narrowed.get("taxes", []), narrowed.get("supplier")
    days = narrowed.get("date") or [date.printed for date in paper.dates]
    tax, count = _one_of(taxes or amounts), Field(max_length=4)
    if taxes:  # An empty list could only fail the check again.
        count = Field(max_length=min(len(taxes), 4), json_schema_extra={"minItems": 1})
    types: dict[str, Any] = {
        "kind": _one_of(["invoice", "receipt", "credit note", "other"]),
        "supplier": str if names is None else _one_of([*names[: MOST_CHOICES - 1], "none"]),
        "date": _one_of([*days, "none"]),
        "net": _one_of([*amounts, "none"]),
        "tax_rate": _one_of([*paper.rates, "none"]),
        "taxes": Annotated[list[tax], count],  # type: ignore[valid-type]
        "total": _one_of(amounts),
        "sum": _one_of([*narrowed.get("sum", []), "none"]),
    }
    return create_model("Bill", **{name: kind for name, kind in types.items() if name in fields})


def ask(
    model: BaseChatModel, pages: list[str], reading: dict[str, Any], faults: dict[str, str]
) -> dict[str, Any]:
    """The model's reading. Told the faults of an earlier one, it gives those fields again."""
    paper = Paper(pages)
    text = paper.text
    if len(text) > SHOWN:
        text = f"{text[: SHOWN // 2]}\n...\n{text[-SHOWN // 2 :]}"
    if faults:  # Shown its earlier answer too, a small model gives that answer again.
        text += "\n\nAn earlier reading failed these checks:\n" + "\n".join(faults.values())
    fields = [name for fault in faults for name in ASKED_AGAIN.get(fault, [fault])]
    sums = sums_on(paper) if "total" in fields else {}
    if sums:  # To pick one whole sum is easier than to pick four amounts that must agree.
        fields = [*(name for name in fields if name not in SUMS), "sum"]
        text += "\n\nAs sum, copy the one of these that the bill charges:\n" + "\n".join(sums)
    messages = [("system", TASK), ("user", EXAMPLE), ("ai", json.dumps(ANSWER)), ("user", text)]
    form = form_for(paper, fields or ANSWER, sum=[*sums], **_still_possible(paper, reading, faults))
    reply = form.model_validate(model.with_structured_output(form).invoke(messages)).model_dump()
    chosen = sums.get(reply.pop("sum", ""), {})
    return reading | reply | chosen


def _still_possible(
    paper: Paper, reading: dict[str, Any], faults: dict[str, str]
) -> dict[str, list[str]]:
    """For each field that failed, the choices that are at least of the right kind."""
    choices = {}
    if "supplier" in faults:  # Left to write freely, a small model may run on until it is cut off.
        choices["supplier"] = [n for n in suppliers.names_on(paper) if n != reading["supplier"]]
    if "date" in faults:
        days = [date.printed for date in paper.dates if dates.rank(paper, date) >= 0]
        choices["date"] = [day for day in days if day != reading["date"]]
    if "taxes" in faults:
        total = max(paper.values) if "total" in faults else value_of(reading["total"]) or Decimal()
        choices["taxes"] = [tax.printed for tax in possible_taxes(paper, total)]
    return choices


def _one_of(choices: Sequence[str]) -> Any:
    """A string with an enum. If a provider ignores the enum, the checks say so, not the parser."""
    choices = list(dict.fromkeys(choices))
    if len(choices) > MOST_CHOICES:
        return str
    return Annotated[str, WithJsonSchema({"type": "string", "enum": choices})]
