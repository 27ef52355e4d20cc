"""A bill as numbered lines."""

import unicodedata
from typing import NamedTuple


class Line(NamedTuple):
    page: int
    text: str

    @property
    def quote(self) -> str:
        return f"page {self.page}: {self.text}"


def lines_of(pages: list[str]) -> list[Line]:
    """With one kind of space and one width of digit, and no bars between a table's cells."""
    return [
        Line(number, " ".join(unicodedata.normalize("NFKC", text).replace("|", " ").split()))
        for number, page in enumerate(pages, start=1)
        for text in page.splitlines()
        if text.strip()
    ]
