"""What the archive holds."""

import datetime
from dataclasses import dataclass
from typing import Literal

Half = Literal["practice", "held_out"]


@dataclass(frozen=True)
class Paper:
    id: str
    title: str
    kind: str  # letter, contract, manual, minutes, invoice or report
    date: datetime.date
    sender: str
    subject: str  # The folder that it is filed in.
    text: str
    language: str = "en"
    replaces: str | None = None
    replaced_by: str | None = None

    def __str__(self) -> str:
        return f"[{self.id}] {self.date}, {self.sender}: {self.title}\n{self.text}"


@dataclass(frozen=True)
class Question:
    text: str
    answer: str | None  # Words of the last source, or None if the archive has no answer.
    sources: tuple[str, ...]  # It takes all of them to establish the answer.
    kind: str  # paraphrase, name, current, dated, multi_step, korean or unanswerable
    half: Half


@dataclass(frozen=True)
class Archive:
    documents: tuple[Paper, ...]  # In order of date.
    questions: tuple[Question, ...]

    def __getitem__(self, id: str) -> Paper:
        for paper in self.documents:
            if paper.id == id:
                return paper
        raise KeyError(f"The archive has no document {id!r}.")
