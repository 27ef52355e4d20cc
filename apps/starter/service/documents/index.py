"""Ranks passages by their words, with SQLite's full-text index, and by their vectors."""

import json
import sqlite3
import threading
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from service.documents import words
from service.documents.reading import Passage

SCHEMA = """CREATE VIRTUAL TABLE passages USING fts5(
    title_words, text_words, file UNINDEXED, number UNINDEXED,
    tokenize = "porter unicode61 remove_diacritics 2 categories 'L* M* N*'")"""
INSERT = (
    "INSERT INTO passages (rowid, title_words, text_words, file, number) VALUES (?, ?, ?, ?, ?)"
)
SEARCH = """SELECT file, number, -bm25(passages, 2, 1) AS score FROM passages
    WHERE passages MATCH ? AND file IN (SELECT value FROM json_each(?))
    ORDER BY round(score, 9) DESC, file, rowid LIMIT 50"""
# Chosen on the practice questions of the course's benchmark.
# With a lower cosine, a passage needs a word of the query. Shown passages that are only a little
# like the question, a small model answers "no" where it should say that it does not know.
RELATED = 0.3
WORDS_WEIGH, HALF_AT = 0.3, 10  # The most that words add to a cosine, and the BM25 that adds half.

Scores = dict[tuple[str, int], float]  # By the file and the passage's number in it, best first.


@dataclass(frozen=True)
class Indexed:
    passages: list[Passage]
    vectors: np.ndarray
    rows: range


class Index:
    def __init__(self) -> None:
        self._files: dict[str, Indexed] = {}
        self._next_row = 1
        self._lock = threading.Lock()
        self._words = sqlite3.connect(":memory:", check_same_thread=False)
        self._words.execute(SCHEMA)

    def close(self) -> None:
        with self._lock:
            self._words.close()

    def add(self, name: str, passages: list[Passage], vectors: np.ndarray) -> None:
        with self._lock, self._words:
            rows = range(self._next_row, self._next_row + len(passages))
            for number, passage in enumerate(passages):
                searchable = words.searchable(passage.title), words.searchable(passage.text)
                self._words.execute(INSERT, [rows[number], *searchable, name, number])
            self._files[name], self._next_row = Indexed(passages, vectors, rows), rows.stop

    def remove(self, name: str) -> None:
        with self._lock, self._words:
            if old := self._files.pop(name, None):
                delete = "DELETE FROM passages WHERE rowid >= ? AND rowid < ?"
                self._words.execute(delete, [old.rows.start, old.rows.stop])

    def best(
        self, query: str, vector: np.ndarray | None, names: Collection[str], count: int
    ) -> list[Passage]:
        with self._lock:
            scores = self._by_words(query, names)
            if vector is not None:
                scores = self._with_meaning(scores, vector, names, count)
            places = [*scores][:count]
            # A passage far below the best shares only some common word with the query.
            good = [place for place in places if scores[place] >= scores[places[0]] / 3]
            return [self._files[name].passages[number] for name, number in good]

    def _by_words(self, query: str, names: Collection[str]) -> Scores:
        match = words.any_word_of(query)
        rows = self._words.execute(SEARCH, [match, json.dumps([*names])]) if match else []
        return {(name, number): score for name, number, score in rows}

    def _with_meaning(
        self, by_words: Scores, vector: np.ndarray, names: Collection[str], count: int
    ) -> Scores:
        cosines = {name: self._files[name].vectors @ vector for name in self._files.keys() & names}
        scores: Scores = {}
        for name, each in cosines.items():
            nearest = map(int, np.argsort(-each, kind="stable")[:count])
            scores |= {(name, n): float(each[n]) for n in nearest if each[n] >= RELATED}
        for (name, n), score in by_words.items():
            bonus = WORDS_WEIGH * score / (score + HALF_AT)
            scores[name, n] = max(float(cosines[name][n]), 0) + bonus
        return dict(sorted(scores.items(), key=lambda item: (-round(item[1], 4), item[0])))
