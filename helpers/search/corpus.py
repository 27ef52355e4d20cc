"""The articles in data/corpus/, ranked by SQLite's full-text search."""

import re
import sqlite3
import threading
import unicodedata
from dataclasses import dataclass
from datetime import date
from email import message_from_string
from pathlib import Path

from helpers.config.errors import CourseError

# Any shared word makes a match, so without this list every question would match every article.
STOP_WORDS = frozenset(
    """a about an and are as at be by can did do does for from had has have how i in is it its me my
    near not of on or s should tell that the their this to was we were what when where which who
    whom why will with you your""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Article:
    title: str
    url: str
    date: date
    topic: str
    paragraphs: tuple[str, ...]

    @property
    def text(self) -> str:
        return "\n\n".join(self.paragraphs)


@dataclass(frozen=True)
class Hit:
    article: Article
    score: float
    paragraph: str  # The article's best for the query.
    sentence: str


def read_articles(folder: Path) -> list[Article]:
    articles = [_read(path) for path in sorted(folder.glob("*.txt"))]
    if not articles:
        raise CourseError(f"There are no articles in {folder}. Run `course restore 05`.")
    return articles


class Corpus:
    """Read and indexed at the first search, since most lessons make none."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.articles: list[Article] = []
        self._lock = threading.Lock()

    def search(self, query: str) -> list[Hit]:
        """Every article that shares a word with the query, best first."""
        words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", query).lower())
        # Quoted, a word is only a word, never one of FTS5's operators.
        terms = " OR ".join(f'"{word}"' for word in dict.fromkeys(words) if word not in STOP_WORDS)
        with self._lock:
            if not self.articles:
                self._index()
            if not terms:
                return []
            paragraphs, sentences = self._best("paragraphs", terms), self._best("sentences", terms)
            hits = []
            for number, (score, _) in self._best("articles", terms).items():
                article = self.articles[number]
                opening = (0, article.paragraphs[0])  # For a match in the title alone.
                passages = (found.get(number, opening)[1] for found in (paragraphs, sentences))
                hits.append(Hit(article, score, *passages))
            return hits

    def _best(self, table: str, terms: str) -> dict[int, tuple[float, str]]:
        """For each matching article, best first, its best row's score and text."""
        rows = self._database.execute(
            f"SELECT article, -bm25({table}, 0, 3, 1) AS score, text FROM {table} "
            f"WHERE {table} MATCH ? ORDER BY round(score, 6) DESC, rowid",
            [terms],
        )
        best: dict[int, tuple[float, str]] = {}
        for number, score, text in rows:
            best.setdefault(number, (score, text))
        return best

    def _index(self) -> None:
        articles = read_articles(self.folder)
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        for table in ("articles", "paragraphs", "sentences"):
            self._database.execute(
                f"CREATE VIRTUAL TABLE {table} USING "
                "fts5(article UNINDEXED, title, text, tokenize='porter unicode61')"
            )
        for number, article in enumerate(articles):
            # A full stop after an initial ends no sentence.
            sentences = re.split(r"(?<=[.?!])(?<!\b[A-Z]\.)\s+(?=[A-Z])|\n\n", article.text)
            for table, title, texts in [
                ("articles", article.title, [article.text]),
                ("paragraphs", "", article.paragraphs),
                ("sentences", "", sentences),
            ]:
                rows = [(number, title, text) for text in texts]
                self._database.executemany(f"INSERT INTO {table} VALUES (?, ?, ?)", rows)
        self.articles = articles

    def __del__(self) -> None:
        if self.articles:
            self._database.close()


def _read(path: Path) -> Article:
    try:
        head = message_from_string(path.read_text(encoding="utf-8-sig"))
        title, url, day, topic = (head[name].strip() for name in ("title", "url", "date", "topic"))
        body = re.split(r"\n\s*\n", str(head.get_payload()).strip())
        paragraphs = tuple(" ".join(paragraph.split()) for paragraph in body)
        return Article(title, url, date.fromisoformat(day), topic.lower(), paragraphs)
    except (AttributeError, ValueError):
        raise CourseError(
            f"{path} is not an article. It should be UTF-8 text that starts with the lines "
            "title:, url:, date: (as 2024-12-31) and topic:, and then an empty line."
        ) from None
