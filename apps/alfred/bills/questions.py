"""What the model is asked. It chooses each date and amount from those that the bill prints."""

import json
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Annotated, Any

from langchain_core.language_models import BaseChatModel
from pydantic import BaseModel, Field, WithJsonSchema, create_model

from .amounts import possible_taxes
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
    paper: Paper, fields: Iterable[str] = ANSWER, taxes: Sequence[str] = ()
) -> type[BaseModel]:
    amounts = [amount.printed for amount in paper.amounts]
    tax, most = _one_of(taxes or amounts), min(len(taxes) or 4, 4)
    types: dict[str, Any] = {
        "kind": _one_of(["invoice", "receipt", "credit note", "other"]),
        "supplier": str,
        "date": _one_of([*(date.printed for date in paper.dates), "none"]),
        "net": _one_of([*amounts, "none"]),
        "tax_rate": _one_of([*paper.rates, "none"]),
        "taxes": Annotated[list[tax], Field(max_length=most)],  # type: ignore[valid-type]
        "total": _one_of(amounts),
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
    messages = [("system", TASK), ("user", EXAMPLE), ("ai", json.dumps(ANSWER)), ("user", text)]
    fields = [name for fault in faults for name in ASKED_AGAIN.get(fault, [fault])]
    taxes = []
    if "taxes" in faults:  # The amounts that the check refuses as taxes are not offered again.
        taxes = possible_taxes(paper, value_of(reading["total"]) or Decimal())
    form = form_for(paper, fields or ANSWER, [tax.printed for tax in taxes])
    reply = model.with_structured_output(form).invoke(messages)
    return reading | form.model_validate(reply).model_dump()


def _one_of(choices: Sequence[str]) -> Any:
    """A string with an enum. If a provider ignores the enum, the checks say so, not the parser."""
    choices = list(dict.fromkeys(choices))
    if len(choices) > MOST_CHOICES:
        return str
    return Annotated[str, WithJsonSchema({"type": "string", "enum": choices})]
