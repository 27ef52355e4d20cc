"""RapidOCR's reading of single lines, with their losses marked and their wide gaps found."""

import cmath
import os
import re
import threading
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from typing import Any

import numpy
from PIL import Image

from helpers.documents import images, ink, ocr_losses
from helpers.documents.page import UNREAD
from helpers.documents.rows import Piece

SURE = 0.95
PADDING = 0.3  # The detector's margin round a line, as a multiple of its height.
INSET = 0.15  # That margin makes lines seem taller, so gaps are widened to match.
lock = threading.RLock()


@cache
def engine(shortest_line: int = 320) -> Any:
    """Its models come in its wheel. It pads each line to `shortest_line` pixels."""
    # Else ONNX Runtime reports to Microsoft, and keeps a device id. Its API for this is too late.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    settings = {
        "Global.log_level": "error",
        "Global.max_side_len": images.LONGEST_SIDE,
        "Global.use_cls": False,  # It turns single lines over, and leaves them out of order.
        "Global.return_word_box": True,  # Where each letter is, to see which were skipped.
        "Rec.rec_img_shape": [3, 48, shortest_line],
    }
    if (threads := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():  # ONNX Runtime ignores it.
        settings["EngineConfig.onnxruntime.intra_op_num_threads"] = int(threads)
    return RapidOCR(params=settings)


@dataclass(frozen=True)
class Line:
    text: str
    score: float
    # For each stretch of ink: the letters before it, and its ends as shares of the line's length.
    parts: list[tuple[int, float, float]] = field(default_factory=list)

    @property
    def is_sure(self) -> bool:
        return self.score >= SURE and UNREAD not in self.text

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
        Line(ocr_losses.marked(text, score, letters, picture), score, _parts(letters, picture))
        for text, score, letters, picture in found
    ]


def read_words(pictures: list[numpy.ndarray]) -> list[Line]:
    with lock:
        return read(engine(96).recognize_txt(pictures)) if pictures else []


def with_korean(lines: list[Line], pictures: list[numpy.ndarray]) -> list[Line]:
    """Read the doubtful lines again as Korean, and those that may be Hangul taken for Chinese."""
    from helpers.documents import korean  # Imported late, since it is also run as a program.

    if all(line.is_sure for line in lines):
        return lines
    again = [n for n, x in enumerate(lines) if not x.is_sure or re.search("[ぁ-鿿]", x.text)]
    texts = korean.read(
        [Image.fromarray(pictures[n]) for n in again], [lines[n].text for n in again]
    )
    better = {n: Line(text, 1.0) for n, text in zip(again, texts, strict=True) if text}
    if all(lines[n].is_sure for n in better):
        return lines
    return [better.get(n, line) for n, line in enumerate(lines)]


def _parts(letters: Any, picture: numpy.ndarray) -> list[tuple[int, float, float]]:
    if not letters.word_cols:
        return []
    height, width = picture.shape[:2]
    places = ocr_losses.letter_places(letters, width)
    parts = []
    for left, right in ink.stretches(picture):
        before, through = numpy.searchsorted(places, [left - height / 3, right + height / 3])
        if through > before:  # Otherwise it is a rule, or the edge of a neighbour.
            inset = min(INSET * height, (right - left) / 4)
            parts.append((int(before), (left + inset) / width, (right - inset) / width))
    return parts
