"""A page of text, and the marks for what could not be read."""

from dataclasses import dataclass

UNREAD = "[unread]"  # Stands in a line where something was lost.
UNREADABLE_PAGE = "[unreadable page]"


@dataclass(frozen=True)
class Page:
    number: int  # From 1.
    text: str
    problem: str = ""  # Why some or all of the page is missing from the text.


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
    return Reading(UNREADABLE_PAGE, cause, failed=True)
