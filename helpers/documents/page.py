"""A file, a page of its text, and the marks for what plain text cannot show."""

import re
from dataclasses import dataclass
from typing import NamedTuple

UNREAD = "[unread]"  # Stands in a line where something was lost.
STRUCK_OUT = re.compile(r"\[struck out: [^]\n]*]")
# Put before small, raised and lowered text, until `with_raised_digits` has seen it.
RAISED, POWER, LOWERED = "\u2063", "\u2064", "\u2062"
CURRENCY = "[$¢-¥฿₠-₿]|USD|EUR|GBP|CHF|CAD|AUD"
RAISED_CENTS = re.compile(
    rf"((?:{CURRENCY})\s*)?(?<![\d.,])(\d[\d.,]*(?<=\d)){RAISED}(\d\d)\b(?=(\s*(?:{CURRENCY}))?)"
)


class File(NamedTuple):
    name: str
    data: bytes

    @property
    def head(self) -> str:
        """The ASCII letters at its start, which show its kind whatever its encoding."""
        return self.data[: 2**16].replace(b"\0", b"").decode("ascii", "ignore")


@dataclass(frozen=True)
class Page:
    number: int  # From 1.
    text: str
    problem: str = ""  # Why some or all of the page is missing from the text, or is in doubt.


@dataclass(frozen=True)
class Reading:
    """A page, or a part of one, that has no number yet."""

    text: str
    problem: str = ""
    failed: bool = False

    @classmethod
    def joined(cls, parts: list["Reading"]) -> "Reading":
        problems = dict.fromkeys(part.problem for part in parts if part.problem)
        return cls("\n".join(part.text for part in parts if part.text), "; ".join(problems))


def unreadable(cause: str) -> Reading:
    return Reading("[unreadable page]", cause, failed=True)


def lost(what: str, cause: object) -> Reading:
    return Reading(UNREAD, f"{what} is marked {UNREAD}: {cause}")


def struck_out(text: str) -> str:
    return f"[struck out: {' '.join(text.split()).replace('[', '(').replace(']', ')')}]"


def with_raised_digits(text: str) -> str:
    """Keep raised digits apart from what is before them: $12.99 for cents, otherwise 10^3."""

    def price(found: re.Match[str]) -> str:
        before, whole, cents, after = found.groups("")
        point = "," if "." in whole else "."
        return f"{before}{whole}{point}{cents}" if before or after else found[0]

    text = re.sub(rf"(?<=[^\W\d]|[)\]]){POWER}", "^", text).replace(POWER, RAISED)
    text = re.sub(rf"(?<=\d){LOWERED}(?=\d)", "_", text).replace(LOWERED, "")
    text = RAISED_CENTS.sub(price, re.sub(rf"(?<=\d)\s?{RAISED} ?(?=\d)", RAISED, text))
    return re.sub(rf"(?<=\d){RAISED}(?=[-−+]?\d)", "^", text).replace(RAISED, "")
