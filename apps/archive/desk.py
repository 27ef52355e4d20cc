"""What the writers share: chance, phrases, and the pile of papers that they add to."""

import datetime
import random
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

from apps.archive.records import Half, Paper, Question

T = TypeVar("T")
YEARS = range(2015, 2025)
# Not strftime, whose names follow the reader's locale.
MONTHS = "January February March April May June July August September October November December"


def words(name: str) -> dict[str, Any]:
    path = Path(__file__).parent / "words" / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))


def month_of(date: datetime.date) -> str:
    return f"{MONTHS.split()[date.month - 1]} {date.year}"


def half_of(number: int) -> Half:
    return "held_out" if number % 2 else "practice"


class Desk:
    """Draws only on `random()`, the one method whose results Python promises not to change."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed).random
        self._amounts: set[int] = set()
        self.papers: list[Paper] = []
        self.questions: list[Question] = []

    def number(self, low: int, high: int) -> int:
        return low + int(self._random() * (high - low + 1))

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.number(0, len(choices) - 1)]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return sorted(items, key=lambda _: self._random())

    def day(self, year: int, month: int | None = None) -> datetime.date:
        return datetime.date(year, month or self.number(1, 12), self.number(1, 28))

    def pounds(self, low: int, high: int) -> str:
        """An amount that no other call returns, so that a right answer is no coincidence."""
        amount = self.number(low, high)
        while amount in self._amounts:
            amount += 1
        self._amounts.add(amount)
        return f"£{amount:,}"

    def write(self, template: str, **values: object) -> str:
        """Choose one of each [this|that], fill in each {name}, and unwrap the paragraphs."""
        chosen = re.sub(r"\[([^\]]*)\]", lambda match: self.pick(match[1].split("|")), template)
        paragraphs = chosen.format(**values).split("\n\n")
        return "\n\n".join(" ".join(part.split()) for part in paragraphs if part.strip())

    def some(self, phrases: Sequence[str], count: int) -> list[str]:
        return [self.write(phrase) for phrase in self.shuffled(phrases)[:count]]

    def file(self, **fields: Any) -> str:
        """Add a paper, and return the id that it has until the pile is put in order."""
        self.papers.append(Paper(id=str(len(self.papers)), **fields))
        return self.papers[-1].id

    def ask(self, kind: str, text: str, answer: str | None, *sources: str, half: Half) -> None:
        self.questions.append(Question(text, answer, sources, kind, half))
