"""Checks on what a model replied: is it whole, and where do its numbers come from?"""

import re
from collections.abc import Sequence
from decimal import Decimal

from langchain_core.messages import AIMessage

# The words that providers use for a reply that the model itself chose to end.
FINISHED = {"stop", "tool_calls", "end_turn", "tool_use", "completed", "eos", "eos_token"}


class CutOffError(Exception):
    """A limit on tokens, or a provider's filter, ended a reply."""


def require_whole(reply: AIMessage) -> AIMessage:
    about = reply.response_metadata
    reason = about.get("finish_reason") or about.get("stop_reason") or about.get("status")
    if reason and reason.lower() not in FINISHED:
        raise CutOffError("The model's reply was cut off, by a limit on tokens or by a filter.")
    return reply


def numbers_in(text: str) -> list[str]:
    return [found.replace(",", "") for found in re.findall(r"\d+(?:,\d{3})*(?:\.\d+)?", text)]


def unsupported_numbers(answer: str, sources: Sequence[str]) -> list[str]:
    """The numbers of an answer that no source has, either exactly or before rounding."""
    known = {Decimal(number) for source in sources for number in numbers_in(source)}

    def has_source(number: str) -> bool:
        rounding = Decimal("0.5") / 10 ** len(number.partition(".")[2])
        return any(abs(Decimal(number) - value) <= rounding for value in known)

    answer = re.sub(r"(?m)^ *\d+\. ", "", answer)  # The "1." of a list is not a fact.
    return [number for number in numbers_in(answer) if not has_source(number)]
