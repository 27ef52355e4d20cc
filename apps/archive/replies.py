"""A bag of long replies to an invitation, in each of which one sentence matters."""

from typing import NamedTuple

from apps.archive.desk import Desk, words
from apps.archive.records import Half

PARAGRAPHS = 8  # Enough that a bag overflows a window of 8,192 tokens.


class Mailbag(NamedTuple):
    letters: list[str]
    seats: dict[str, int]  # What each guest needs, once all the letters have been read.


def mailbag(half: Half) -> Mailbag:
    """The halves share their small talk, but no guest and no wording of a reply."""
    book, desk = words("replies"), Desk(24 if half == "practice" else 25)
    letters, seats = [], {}
    for reply in book[half]:
        paragraphs = desk.some(book["chat"], PARAGRAPHS)
        paragraphs.insert(desk.number(1, PARAGRAPHS - 1), reply["says"])
        letters.append("\n\n".join(["Dear Alfred,", *paragraphs, f"Yours, {reply['guest']}"]))
        seats[reply["guest"]] = reply["seats"]
    return Mailbag(letters, seats)
