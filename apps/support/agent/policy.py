"""The refund policy. documents/refunds.md says the same in words, and a test compares the two."""

from typing import Any, Literal

MAX_DAYS, MAX_EUROS = 30, 100


def decide(ticket: dict[str, Any]) -> Literal["pay", "paid", "too late", "hand over"]:
    if ticket["status"] == "refunded":
        return "paid"
    if ticket["status"] == "with a person":
        return "hand over"
    if ticket["days_since_delivery"] > MAX_DAYS:
        return "too late"
    return "pay" if ticket["euros"] <= MAX_EUROS else "hand over"
