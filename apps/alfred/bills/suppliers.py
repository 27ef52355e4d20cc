"""Finding the model's supplier on the bill, and telling it from the customer."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from . import labels
from .lines import Line

HEADING_LENGTH = 30


class Supplier(NamedTuple):
    name: str
    quote: str = ""
    doubt: str = ""


def supplier_of(lines: list[Line], suggested: str) -> Supplier:
    name = _as_printed(lines, _without_titles(suggested))
    wanted = _squeezed(name)
    places = [n for n, line in enumerate(lines) if wanted and wanted in _squeezed(line.text)]
    if not places:
        return Supplier(name, doubt=f"The supplier {name!r} is not on the bill.")
    printed, name = (
        name,
        re.sub(r"(?<=[a-z]\.)I\b", "l", name),
    )  # OCR cannot tell S.r.l. from S.r.I.
    for place in places:
        if not (_is_customer(printed, lines, place) or _follows_another_name(lines, place)):
            return Supplier(name, lines[place].quote)
    return Supplier(name, lines[places[0]].quote, f"{name} may be the customer, not the supplier.")


def _squeezed(text: str) -> str:
    return labels.plain(text).replace(" ", "")


def _without_titles(text: str) -> str:
    """A heading such as "Invoice" often shares a line with the name."""
    words = text.split()
    for end in (0, -1):
        for size in (2, 1):
            part = slice(size) if end == 0 else slice(-size, None)
            if words and labels.is_one_of(
                " ".join(words[part]), f"{labels.TITLES}, {labels.CREDIT_NOTE}, avoir"
            ):
                del words[part]
    return " ".join(words).strip(" ,·-")


def _as_printed(lines: list[Line], name: str) -> str:
    """The model may drop a letter, or the company's legal form."""
    wanted = _squeezed(name)
    is_there = any(wanted in _squeezed(line.text) for line in lines)
    for text in (_without_titles(line.text) for line in lines if wanted):
        if not is_there and SequenceMatcher(None, wanted, _squeezed(text)).ratio() > 0.85:
            return text
        before, found, after = text.partition(name)
        ahead = (before.split() or [""])[-1]
        if found and labels.is_one_of(ahead, labels.FORMS_BEFORE):
            return before[before.rindex(ahead) :] + name
        for size in (3, 2, 1):
            behind = " ".join(after.split(" ")[: size + 1]).rstrip(",")
            if found and labels.is_one_of(behind, labels.FORMS_AFTER):
                return name + behind
    return name


def _is_customer(name: str, lines: list[Line], place: int) -> bool:
    above = lines[place - 1].text if place else ""
    before, _, after = labels.plain(lines[place].text).partition(labels.plain(name))
    if labels.mentions(before, labels.CUSTOMER) or after.strip().startswith(labels.HONORIFICS):
        return True
    if labels.mentions(above, labels.SELLER) and labels.mentions(above, labels.CUSTOMER):
        seller_is_left = labels.mentions(above.split()[0], labels.SELLER)  # Two columns.
        return seller_is_left == bool(before) or not (before or after)  # Or it is both names.
    is_heading = len(above) < HEADING_LENGTH and not above.partition(":")[2].strip()
    return is_heading and labels.mentions(above, labels.CUSTOMER)


def _follows_another_name(lines: list[Line], place: int) -> bool:
    """Where no label tells the two parties apart, the supplier is the first to be named."""
    text = " ".join(line.text for line in lines)
    if labels.mentions(text, labels.CUSTOMER) or any(mark in text for mark in labels.HONORIFICS):
        return False
    earlier = (_without_titles(line.text) for line in lines[:place])
    return any(
        each and not re.search(r"[\d:]", each) and not labels.mentions(each, labels.SELLER)
        for each in earlier
        if not labels.mentions(each, labels.CREDIT_NOTE)
    )
