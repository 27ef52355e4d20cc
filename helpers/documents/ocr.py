"""The text in a picture, whichever way up it is."""

import hashlib
from dataclasses import dataclass, replace

from PIL import Image

from helpers.documents import images, ink, layout, ocr_lines, ocr_losses
from helpers.documents.limits import DocumentError
from helpers.documents.page import UNREAD, Reading, lost, unreadable
from helpers.documents.rows import Piece

MIN_CONFIDENCE = 0.85
SURELY_UPRIGHT = 0.97
MIN_SURE_SHARE = 0.25  # With this much read well, the rest is marked line by line.
WIDEST_LETTER = 1.5  # As a multiple of a line's height.
SHORTEST_SIDE = 736  # The detector enlarges anything narrower, which for a strip takes gigabytes.
ICON_SIDE = 300
REMEMBERED_PAGES = 64
LOST = f"OCR could not read some letters, accents or symbols, which are marked {UNREAD}"


@dataclass(frozen=True)
class Scan:
    pieces: list[Piece]  # In the picture's own pixels.
    confidence: float = 1.0
    sure_share: float = 1.0
    sideways: bool = False

    @property
    def failed(self) -> bool:
        is_poor = self.confidence < MIN_CONFIDENCE and self.sure_share < MIN_SURE_SHARE
        return is_poor and bool(self.pieces)

    @property
    def problem(self) -> str:
        if self.failed:
            return (
                f"OCR's confidence is {self.confidence:.0%}, and the threshold is "
                f"{MIN_CONFIDENCE:.0%}. It may be blurred, or in a script that OCR does not cover "
                "(for Korean, run `python -m helpers.documents.korean` once)"
            )
        return LOST if any(UNREAD in piece.text for piece in self.pieces) else ""


_scans: dict[bytes, Scan] = {}  # By a digest of the pixels. An agent opens one file many times.


def read(image: Image.Image) -> Reading:
    """A picture that is a whole page."""
    found = scan(image)
    if found.failed:
        return unreadable(found.problem)
    if not found.pieces and max(image.size) > ICON_SIDE and not ink.is_blank(image):
        return lost("the page", "it is not blank, but no text was found. It may be blurred")
    return Reading(layout.text(found.pieces), found.problem)


def read_pasted(data: bytes) -> Reading:
    """A picture among text. That text is still worth having, so a failure is only marked."""
    try:
        scans = [scan(image) for image in images.pages(data)]
    except DocumentError as error:
        return lost("a picture", error)
    texts = [UNREAD if found.failed else layout.text(found.pieces) for found in scans]
    return Reading.joined(
        [Reading(t, found.problem) for t, found in zip(texts, scans, strict=True)]
    )


def scan(image: Image.Image) -> Scan:
    if min(image.size) < 8 or len(image.getcolors(1) or []) == 1:  # A rule, or one flat colour.
        return Scan([])
    key = hashlib.sha256(repr(image.size).encode() + image.tobytes()).digest()
    if (found := _scans.get(key)) is None:
        if len(_scans) >= REMEMBERED_PAGES:
            _scans.clear()
        found, degrees = _turned(image, 0), 0
        if found.sideways:
            found, degrees = _turned(image, 90), 90
        if found.confidence < SURELY_UPRIGHT:
            found = max(found, _turned(image, degrees + 180), key=lambda one: one.confidence)
        _scans[key] = found
    return found


def _turned(image: Image.Image, degrees: int) -> Scan:
    turned = image.rotate(degrees, expand=True)
    found = _recognise(turned)
    back = 1j ** (degrees // 90)
    shift = (complex(*image.size) - complex(*turned.size) * back) / 2
    return replace(found, pieces=[piece.moved(back, shift) for piece in found.pieces])


def _recognise(image: Image.Image) -> Scan:
    size = max(image.width, SHORTEST_SIDE), max(image.height, SHORTEST_SIDE)
    padded = Image.new("RGB", size, "white")
    padded.paste(image)
    with ocr_lines.lock:
        # Calling the engine itself would drop the lines that it found but could not read.
        engine = ocr_lines.engine()
        prepared = engine.preprocess_img(engine.load_img(padded))
        found, _, result, crops = engine.run_ocr_steps(*prepared)
    boxes = [] if found.boxes is None else [*found.boxes]
    pieces = [
        Piece(UNREAD, complex(left, top + height / 2), width, height, 0)
        for left, top, width, height in ink.smudges(image, boxes)
    ]
    if not boxes:
        return Scan(pieces)
    lines = ocr_lines.with_korean(ocr_lines.read(result), crops)
    texts = ocr_losses.with_vietnamese_marked([line.text for line in lines])
    score, sure, total, lean = 0.0, 0.0, 0.0, 0.0
    for box, text, line in zip(boxes, texts, lines, strict=True):
        top_left, top_right, _, bottom_left = (complex(*corner) for corner in box)
        along, down = top_right - top_left, bottom_left - top_left
        thickness, length = sorted([abs(along), abs(down)])
        covered = min(length, WIDEST_LETTER * thickness * len(text.replace(UNREAD, "").strip()))
        score += line.score * covered
        total += length
        lean += abs(down) - abs(along)
        line = replace(line, text=text)
        if line.is_sure and len([*filter(str.isalpha, text)]) > 2:
            sure += covered
        pieces += line.pieces(top_left + down / 2, along, abs(down))
    return Scan(pieces, score / total, sure / total, lean > total / 3)
