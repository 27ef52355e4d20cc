"""Checks on what a model replied: is it whole, and where do its numbers come from?"""

import re
from collections.abc import Sequence
from decimal import Decimal

from langchain_core.messages import AIMessage

from agent_replay.models import ending


class CutOffError(Exception):
    """A limit on tokens, or a provider's filter, ended a reply."""


def require_whole(reply: AIMessage) -> AIMessage:
    about = reply.response_metadata
    reason = about.get("finish_reason") or about.get("stop_reason") or about.get("status")
    if reason and ending(reason) != "whole":
        raise CutOffError("The model's reply was cut off, by a limit on tokens or by a filter.")
    return reply


def numbers_in(text: str) -> list[str]:
    """Both 1,250.00 and 1.250,00 give "1250.00". For 1.250, the text's other numbers decide."""
    point = r"(?P<point>(?:[1-9]\d{0,2}(?:,\d\d)*(?:[,'’]\d{3})+|\d+)(?:\.\d+)?)"
    comma = r"(?P<comma>(?:[1-9]\d{0,2}(?:[. \xa0\u202f]\d{3})+|\d+)(?:,\d+)?)"
    cents = re.findall(r"(?<![\d.,])\d+(?:[.,]\d{3})*([.,])\d\d?(?![.,]?\d)", text)
    either = f"{comma}|{point}" if cents.count(",") > cents.count(".") else f"{point}|{comma}"
    numbers = []
    for found in re.finditer(rf"(?<!\d[.,])(?:{either})(?![.,]?\d)|\d+", text):
        whole, _, fraction = found[0].partition("," if found["comma"] else ".")
        numbers.append(re.sub(r"\D", "", whole) + (f".{fraction}" if fraction else ""))
    return numbers


def unsupported_numbers(answer: str, sources: Sequence[str]) -> list[str]:
    """The numbers of an answer that no source has, either exactly or before rounding."""
    known = {Decimal(number) for source in sources for number in numbers_in(source)}

    def has_source(number: str) -> bool:
        rounding = Decimal("0.5") / 10 ** len(number.partition(".")[2])
        return any(abs(Decimal(number) - value) <= rounding for value in known)

    answer = re.sub(r"(?m)^ *\d+\. ", "", answer)  # The "1." of a list is not a fact.
    return [number for number in numbers_in(answer) if not has_source(number)]
