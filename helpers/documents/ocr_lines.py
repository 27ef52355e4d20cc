"""The lines that the recogniser gives, with their losses marked and their wide gaps found."""

import cmath
import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy

from helpers.documents import ink, losses
from helpers.documents.page import UNREAD
from helpers.documents.rows import Piece

PADDING = 0.3  # The detector's margin round a line, as a multiple of its height.
INSET = 0.15  # That margin makes lines seem taller, so gaps are widened to match.


@dataclass(frozen=True)
class Line:
    text: str
    score: float
    # For each stretch of ink: the letters before it, and its ends as shares of the line's length.
    parts: list[tuple[int, float, float]]

    def pieces(self, start: complex, along: complex, height: float) -> list[Piece]:
        """The detector runs across a narrow gutter or from cell to cell, so the line is cut."""
        cuts, count = {0: 0}, 0
        for word in re.finditer(r"\S+", self.text):
            cuts.setdefault(count, word.start())
            count += len(word[0].replace(UNREAD, ""))
        margin = min(PADDING * height / abs(along), 0.25)
        spans: list[tuple[int, float, float]] = []
        for before, left, right in self.parts or [(0, margin, 1 - margin)]:
            if not spans or cuts.get(before, 0) > spans[-1][0]:
                spans.append((cuts[before] if spans else 0, left, right))
            else:
                spans[-1] = (*spans[-1][:2], right)
        angle = cmath.phase(along)
        return [
            Piece(text, start + along * left, abs(along) * (right - left), height, angle)
            for (cut, left, right), (stop, _, _) in pairwise([*spans, (len(self.text), 0, 0)])
            if (text := self.text[cut:stop].strip())
        ]


def read(result: Any) -> list[Line]:
    found = zip(result.txts, result.scores, result.word_results, result.imgs, strict=True)
    return [
        Line(losses.marked(text, score, letters, picture), score, _parts(letters, picture))
        for text, score, letters, picture in found
    ]


def _parts(letters: Any, picture: numpy.ndarray) -> list[tuple[int, float, float]]:
    if not letters.word_cols:
        return []
    height, width = picture.shape[:2]
    places = losses.letter_places(letters, width)
    parts = []
    for left, right in ink.stretches(picture):
        before, through = numpy.searchsorted(places, [left - height / 3, right + height / 3])
        if through > before:  # Otherwise it is a rule, or the edge of a neighbour.
            inset = min(INSET * height, (right - left) / 4)
            parts.append((int(before), (left + inset) / width, (right - inset) / width))
    return parts
