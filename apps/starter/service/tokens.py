"""Estimates tokens without a tokenizer, and shortens text to a number of them."""

import math
from typing import Any

LEFT_OUT = "\n[The rest is left out, because it is too long.]"


def in_text(text: str) -> int:
    """Three ASCII characters count as one token. Any other counts as one for each byte after
    its first: 1 in Russian, 2 in Korean, 3 for an emoji."""
    plain = len(text.encode("ascii", errors="ignore"))
    return math.ceil(plain / 3) + len(text.encode(errors="replace")) - len(text)


def in_messages(messages: list[Any]) -> int:
    total = 0
    for message in messages:
        total += 5 + in_text(message.text)
        total += sum(in_text(str(call)) for call in getattr(message, "tool_calls", []))
    return total


def shortened(message: Any, limit: int) -> Any:
    """The message, or a copy with only as much of its text as fits, and a note that says so."""
    text = str(message.text)
    if in_text(text) <= limit:
        return message
    while text and in_text(text + LEFT_OUT) > limit:
        text = text[: len(text) * 9 // 10]
    return message.model_copy(update={"content": text + LEFT_OUT})
