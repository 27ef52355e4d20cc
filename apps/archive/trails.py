"""Long letters from friends who passed a loan along, each keeping one thing from it."""

from typing import NamedTuple

from apps.archive.desk import Desk, words

PARAGRAPHS = 12  # Enough that a trail's letters overflow a window of 8,192 tokens.


class Trail(NamedTuple):
    loan: str
    first: str  # The friend to whom it was lent.
    letters: dict[str, str]  # By writer. Each but the last names the next.
    kept: dict[str, str]  # What each friend has.


def trail(loan: str) -> Trail:
    """The held-out loans share their small talk with the practice one, and no other wording."""
    book, desk = words("trails"), Desk(len(loan))
    facts = book["loans"][loan]
    friends = facts["friends"].split()
    kept = dict(zip(friends, facts["things"].split(), strict=True))
    *passing, ending = book[facts["half"]]
    letters = {}
    sentences = [*desk.shuffled(passing)[: len(friends) - 1], ending]
    steps = zip(friends, [*friends[1:], ""], sentences, strict=True)
    for friend, following, sentence in steps:
        paragraphs = desk.some(book["chat"], PARAGRAPHS)
        news = sentence.format(loan=loan, thing=kept[friend], next=following)
        letters[friend] = "\n\n".join(["Dear Alfred,", *paragraphs, news, f"Yours, {friend}"])
    return Trail(loan, friends[0], letters, kept)
