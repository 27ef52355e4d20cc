"""The text in a picture, whichever way up it is."""

import hashlib
import re
from dataclasses import dataclass, replace
from typing import Any

import numpy
from PIL import Image

from helpers.documents import engine, images, layout, losses, ocr_lines
from helpers.documents.limits import DocumentError
from helpers.documents.ocr_lines import Line
from helpers.documents.page import UNREAD, Reading, lost, unreadable
from helpers.documents.rows import Piece

MIN_CONFIDENCE = 0.85
SURELY_UPRIGHT = 0.97
SURE_LINE = 0.95
MIN_SURE_SHARE = 0.25  # With this much read well, the rest is marked line by line.
WIDEST_LETTER = 1.5  # As a multiple of a line's height.
SHORTEST_SIDE = 736  # The detector enlarges anything narrower, which for a strip takes gigabytes.
REMEMBERED_PAGES = 64
NARROWEST = 10  # In pixels. A narrower picture is a rule or a spacer.
LOST = f"OCR could not read some letters, accents or symbols, which are marked {UNREAD}"


@dataclass(frozen=True)
class Scan:
    pieces: list[Piece]  # In the picture's own pixels.
    confidence: float = 1.0
    sure_share: float = 1.0
    sideways: bool = False

    @property
    def failed(self) -> bool:
        return self.confidence < MIN_CONFIDENCE and self.sure_share < MIN_SURE_SHARE

    @property
    def problem(self) -> str:
        if self.failed:
            return (
                f"OCR's confidence is {self.confidence:.0%}, and the threshold is "
                f"{MIN_CONFIDENCE:.0%}. It may be blurred, or in a script that OCR does not cover "
                "(for Korean, run `python -m helpers.documents.korean` once)"
            )
        return LOST if any(UNREAD in piece.text for piece in self.pieces) else ""


# By a digest of the pixels, and whether Korean could be read. An agent opens one file many times.
_scans: dict[tuple[bytes, bool], Scan] = {}


def read(image: Image.Image) -> Reading:
    found = scan(image)
    if found.failed:
        return unreadable(found.problem)
    return Reading(layout.text(found.pieces), found.problem)


def read_pasted(data: bytes) -> Reading:
    """A picture among text. That text is still worth having, so a failure is only marked."""
    try:
        found = [read(page) for page in images.pages(data) if min(page.size) >= NARROWEST]
    except DocumentError as error:
        return lost("a picture", error)
    return Reading.joined([lost("a picture", one.problem) if one.failed else one for one in found])


def scan(image: Image.Image) -> Scan:
    from helpers.documents import korean  # Imported late, since it is also run as a program.

    second = korean.reader()
    key = hashlib.sha256(repr(image.size).encode() + image.tobytes()).digest(), bool(second)
    if (found := _scans.get(key)) is None:
        if len(_scans) >= REMEMBERED_PAGES:
            _scans.clear()
        found = _scans[key] = _upright(image, second)
    return found


def sure_line(image: Image.Image) -> str:
    """The text in a picture of one level line; nothing if there is any doubt of it."""
    with engine.lock:
        (line,) = ocr_lines.read(engine.usual().recognize_txt([numpy.asarray(image)]))
    return line.text if line.score >= SURE_LINE and UNREAD not in line.text else ""


def _upright(image: Image.Image, second: Any) -> Scan:
    found, degrees = _turned(image, 0, second), 0
    if found.sideways:
        found, degrees = _turned(image, 90, second), 90
    if found.confidence < SURELY_UPRIGHT:
        over = _turned(image, degrees + 180, second)
        if over.confidence > found.confidence:
            return over
    return found


def _turned(image: Image.Image, degrees: int, second: Any) -> Scan:
    turned = image.rotate(degrees, expand=True)
    found = _recognise(turned, second)
    back = 1j ** (degrees // 90)
    shift = (complex(*image.size) - complex(*turned.size) * back) / 2
    return replace(found, pieces=[piece.moved(back, shift) for piece in found.pieces])


def _recognise(image: Image.Image, second: Any) -> Scan:
    size = max(image.width, SHORTEST_SIDE), max(image.height, SHORTEST_SIDE)
    padded = Image.new("RGB", size, "white")
    padded.paste(image)
    with engine.lock:
        # Calling the engine itself would drop the lines that it found but could not read.
        usual = engine.usual()
        found, _, result, crops = usual.run_ocr_steps(*usual.preprocess_img(usual.load_img(padded)))
        if found.boxes is None:
            return Scan([])
        lines = ocr_lines.read(result)
        if second:
            lines = _with_korean(lines, crops, second)
    texts = losses.with_vietnamese_marked([line.text for line in lines])
    pieces, sure, whole, total, lean = [], 0.0, 0.0, 0.0, 0.0
    for box, text, line in zip(found.boxes, texts, lines, strict=True):
        top_left, top_right, _, bottom_left = (complex(*corner) for corner in box)
        along, down = top_right - top_left, bottom_left - top_left
        thickness, length = sorted([abs(along), abs(down)])
        letters = text.replace(UNREAD, "").strip()
        covered = min(length, WIDEST_LETTER * thickness * len(letters))
        sure, total, lean = (
            sure + line.score * covered,
            total + length,
            lean + abs(down) - abs(along),
        )
        if line.score >= SURE_LINE and UNREAD not in text and sum(map(str.isalpha, text)) > 2:
            whole += covered
        pieces += replace(line, text=text).pieces(top_left + down / 2, along, abs(down))
    return Scan(pieces, sure / total, whole / total, lean > total / 3)


def _with_korean(lines: list[Line], crops: list[numpy.ndarray], second: Any) -> list[Line]:
    """Doubtful lines are read again, and the new reading is kept if it is sure and has Hangul."""
    doubtful = [
        index
        for index, line in enumerate(lines)
        if line.score < SURE_LINE or UNREAD in line.text or re.search("[\u3040-\u9fff]", line.text)
    ]
    if not doubtful:
        return lines
    again = ocr_lines.read(second.recognize_txt([crops[index] for index in doubtful]))
    better = {
        index: line
        for index, line in zip(doubtful, again, strict=True)
        if line.score >= MIN_CONFIDENCE
        and re.search("[가-힣]", line.text)
        and (UNREAD in lines[index].text or line.score > lines[index].score)
    }
    return [better.get(index, line) for index, line in enumerate(lines)]
