"""The text in a picture, by RapidOCR, whose models come in its wheel."""

import cmath
import hashlib
import sys
import threading
from functools import cache
from importlib.util import find_spec
from typing import Any

from PIL import Image

from helpers.documents import images, rows
from helpers.documents.page import Reading, unreadable
from helpers.documents.rows import Piece

MIN_CONFIDENCE = 0.85
SURELY_UPRIGHT = 0.97
WIDEST_LETTER = 1.5  # As a multiple of a line's height.
SHORTEST_SIDE = 736  # The detector enlarges anything narrower, which for a strip takes gigabytes.
REMEMBERED_PAGES = 64

_lock = threading.Lock()
_texts: dict[bytes, Reading] = {}  # By a digest of the pixels. An agent opens one file many times.


def read(image: Image.Image) -> Reading:
    """A page's text, whichever way up the page is."""
    digest = hashlib.sha256(repr(image.size).encode() + image.tobytes()).digest()
    if (text := _texts.get(digest)) is None:
        if len(_texts) >= REMEMBERED_PAGES:
            _texts.clear()
        text = _texts[digest] = _read(image)
    return text


def _read(image: Image.Image) -> Reading:
    pieces, confidence, sideways = _recognise(image)
    if sideways:
        image = image.rotate(90, expand=True)
        pieces, confidence, _ = _recognise(image)
    if confidence < SURELY_UPRIGHT:
        turned, turned_confidence, _ = _recognise(image.rotate(180))
        if turned_confidence > confidence:
            pieces, confidence = turned, turned_confidence
    if confidence < MIN_CONFIDENCE:
        return unreadable(
            f"OCR's confidence is {confidence:.0%}, and the threshold "
            f"is {MIN_CONFIDENCE:.0%}. It may be blurred, or in a script that OCR does not cover"
        )
    return Reading(rows.join(pieces))


def _recognise(image: Image.Image) -> tuple[list[Piece], float, bool]:
    """What was read, how sure the engine is of it, and whether the lines run up and down."""
    size = max(image.width, SHORTEST_SIDE), max(image.height, SHORTEST_SIDE)
    padded = Image.new("RGB", size, "white")
    padded.paste(image)
    with _lock:
        # Calling the engine itself would drop the lines that it found but could not read.
        engine = _engine()
        found, _, result, _ = engine.run_ocr_steps(*engine.preprocess_img(engine.load_img(padded)))
    if found.boxes is None:
        return [], 1.0, False
    pieces, sure, total, lean = [], 0.0, 0.0, 0.0
    for box, text, score in zip(found.boxes, result.txts, result.scores, strict=True):
        top_left, top_right, _, bottom_left = (complex(*corner) for corner in box)
        along, down = top_right - top_left, bottom_left - top_left
        thickness, length = sorted([abs(along), abs(down)])
        # The engine skips letters that it does not know, and is sure of the few that are left.
        covered = min(length, WIDEST_LETTER * thickness * len(text.strip()))
        sure, total, lean = sure + score * covered, total + length, lean + abs(down) - abs(along)
        if text.strip():
            pieces.append(Piece(text.strip(), top_left + down / 2, abs(down), cmath.phase(along)))
    return pieces, sure / total, lean > total / 3


@cache
def _engine() -> Any:
    from rapidocr import EngineType, RapidOCR

    runtime = EngineType.ONNXRUNTIME
    if not find_spec("onnxruntime"):
        runtime = EngineType.OPENVINO
        sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]  # Else it phones home.
    return RapidOCR(
        params={
            "Det.engine_type": runtime,
            "Rec.engine_type": runtime,
            "Global.log_level": "error",
            "Global.max_side_len": images.LONGEST_SIDE,
            "Global.use_cls": False,  # It turns single lines over, and leaves them out of order.
        }
    )
