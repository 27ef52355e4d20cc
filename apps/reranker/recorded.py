"""Scores from a file, and from the model for whatever the file lacks."""

import hashlib
import json
import sys
import threading
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import httpx2

from apps.reranker import model
from helpers.config import settings
from helpers.config.errors import CourseError
from helpers.config.files import write_atomically

SOURCE = {"model": model.NAME, "revision": model.REVISION}
NOTICE = f"No score is recorded for this, so {model.NAME} runs here. Its first use fetches 90 MB."


class Reranker:
    """With COURSE_ON_MISS=record, new scores are added to `recording`. With `fail`, they raise."""

    def __init__(self, recording: Path | None = None) -> None:
        self._recording = recording
        self._on_miss = settings.read().on_miss
        self._lock = threading.Lock()  # An agent may search several times at once.
        self._scores: dict[str, dict[str, float]] = {}
        if recording and (recording.exists() or self._on_miss != "record"):
            self._scores = _read(recording)

    def score(self, question: str, texts: Sequence[str]) -> list[float]:
        """How well each text answers the question, from about -11 to 11."""
        with self._lock:
            known = self._scores.setdefault(question, {})
            missing = [text for text in texts if _digest(text) not in known]
            if missing and self._on_miss == "fail":
                raise CourseError(f"COURSE_ON_MISS is fail, and {question!r} lacks a score.")
            for text in missing:
                known[_digest(text)] = round(self._model.score(question, text), 3)
            if missing and self._recording and self._on_miss == "record":
                _write(self._recording, self._scores)
            return [known[_digest(text)] for text in texts]

    @cached_property
    def _model(self) -> model.CrossEncoder:
        if self._recording and self._on_miss != "record":
            print(NOTICE, file=sys.stderr, flush=True)
        try:
            return model.CrossEncoder()
        except (OSError, httpx2.HTTPError) as error:
            raise CourseError(f"{model.NAME} could not be downloaded: {error}") from None


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10]


def _read(path: Path) -> dict[str, dict[str, float]]:
    try:
        return {
            each["question"]: each["scores"] for each in json.loads(path.read_bytes())["entries"]
        }
    except (OSError, ValueError, KeyError, TypeError):
        raise CourseError(f"{path} is missing or damaged. Run `course restore 16`.") from None


def _write(path: Path, scores: dict[str, dict[str, float]]) -> None:
    """One line for each question, so that git can compare two versions."""
    entries = ({"question": question, "scores": scores[question]} for question in sorted(scores))
    lines = ",\n".join(json.dumps(entry, ensure_ascii=False) for entry in entries)
    write_atomically(path, f'{{"source": {json.dumps(SOURCE)}, "entries": [\n{lines}\n]}}\n')
