"""Tavily's POST /search, over the course's corpus. docs/search.md lists what is honoured."""

import time
import uuid
from datetime import UTC, date, datetime, timedelta
from email.utils import format_datetime
from typing import Any, Literal
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, ValidationError

from helpers.config.errors import CourseError
from helpers.search.corpus import Article, Corpus, Hit

Json = dict[str, Any]
NOTE = "These results come from the course's own articles, not from the web."
DAYS = {"d": 1, "w": 7, "m": 31, "y": 366}
MIDDLING_SCORE = 5  # The BM25 score that is reported as 0.5, Tavily's scores being from 0 to 1.


class Search(BaseModel):
    """The fields that are honoured or checked. Any others are accepted and ignored."""

    query: str = Field(max_length=1500, pattern=r"\S")
    max_results: int = Field(5, ge=0, le=20)
    topic: Literal["general", "news", "finance"] = "general"
    search_depth: Literal["basic", "advanced", "fast", "ultra-fast"] = "basic"
    time_range: Literal["day", "week", "month", "year", "d", "w", "m", "y"] | None = None
    start_date: date = date.min
    end_date: date = date.max
    include_answer: bool | Literal["basic", "advanced"] = False
    include_raw_content: bool | Literal["markdown", "text"] = False
    include_domains: list[str] = Field([], max_length=300)
    exclude_domains: list[str] = Field([], max_length=150)

    def admits(self, article: Article, newest: date) -> bool:
        # Counted from the newest article and not from today, so that results never expire.
        span = timedelta(DAYS[self.time_range[0]]) if self.time_range else timedelta.max
        return (
            self.topic in ("general", article.topic)
            and newest - article.date <= span
            and self.start_date <= article.date <= self.end_date
            and (not self.include_domains or _is_under(article.url, self.include_domains))
            and not _is_under(article.url, self.exclude_domains)
        )


def answer(request: Json, corpus: Corpus) -> Json:
    start = time.perf_counter()
    search = _validated(request)
    matches = corpus.search(search.query)
    newest = max(article.date for article in corpus.articles)
    hits = [hit for hit in matches if search.admits(hit.article, newest)]
    extract = f"Extract from {hits[0].article.url}: {hits[0].sentence}" if hits else None
    return {
        "query": search.query,
        "follow_up_questions": None,
        "answer": extract if search.include_answer else None,
        "images": [],
        "results": [_result(hit, search) for hit in hits[: search.max_results]],
        "response_time": round(time.perf_counter() - start, 2),
        "request_id": str(uuid.uuid4()),
        "note": NOTE,
    }


def _validated(request: Json) -> Search:
    try:
        return Search.model_validate({k: v for k, v in request.items() if v is not None})
    except ValidationError as error:
        problem = error.errors()[0]
        blank = problem["type"] == "string_pattern_mismatch"
        reason = "It is empty" if blank else problem["msg"]
        raise CourseError(f"Invalid {'.'.join(map(str, problem['loc'][:1]))}. {reason}.") from None


def _result(hit: Hit, search: Search) -> Json:
    result = {
        "url": hit.article.url,
        "title": hit.article.title,
        "content": hit.paragraph,
        "score": round(hit.score / (hit.score + MIDDLING_SCORE), 3),
        "raw_content": hit.article.text if search.include_raw_content else None,
    }
    if search.topic == "news":
        midnight = datetime.combine(hit.article.date, datetime.min.time(), UTC)
        result["published_date"] = format_datetime(midnight, usegmt=True)
    return result


def _is_under(url: str, domains: list[str]) -> bool:
    """A domain covers its subdomains, and may be given with a scheme, a "*." or a path."""
    address = urlsplit(url.lower())
    for domain in domains:
        host, _, path = domain.strip().lower().rpartition("://")[2].partition("/")
        host = host.removeprefix("*.").removeprefix("www.")
        if f".{address.hostname}".endswith(f".{host}") and address.path.startswith(f"/{path}"):
            return True
    return False
