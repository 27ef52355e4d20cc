"""What OCR lost from a line. It skips letters that it does not know, and is sure of the rest."""

import re
import unicodedata
from typing import Any

import numpy

from helpers.documents import ink
from helpers.documents.page import UNREAD

DOUBTFUL = 0.8
HOPELESS = 0.6
BLOT = 1.3  # A box no longer than this many times its height holds a speck or a logo.
THIN = "iljI1íìîïı"  # Their ink is too narrow to be found.
SURE_SIGN = 0.9
SIGN = re.compile(r"(?<!\w)[$BPW](?=\d)")  # What the engine makes of ฿, ₱ and ₩.
VIETNAMESE = re.compile(r"[ơưƠƯẠồ]|[đĐ][ăâêôàáã]")
TAKES_A_SECOND_ACCENT = re.compile("[ăâêôơư]", re.IGNORECASE)


def marked(text: str, score: float, letters: Any, picture: numpy.ndarray) -> str:
    """The line, with a mark wherever its picture has ink that no letter accounts for."""
    height, width = picture.shape[:2]
    shapes = ink.letters(picture)
    if not text.strip() or score < HOPELESS:
        whole = any(0 < left < width - shape.shape[1] for left, shape in shapes)
        return UNREAD if width > 3 * height or width > BLOT * height and whole else ""
    indices = [index for index, letter in enumerate(text) if not letter.isspace()]
    places = letter_places(letters, width)
    reach = numpy.array([_reach(text[index]) * height for index in indices])
    result = [*text, ""]
    lost = set()
    # After a wide space the engine may place a letter beside its ink, which is then not lost.
    astray = [
        place
        for place, index in zip(places, indices, strict=True)
        if text[index].isalnum()
        and text[index] not in THIN
        and not any(left - 1 <= place <= left + shape.shape[1] + 1 for left, shape in shapes)
    ]
    for left, shape in shapes:
        right = left + shape.shape[1]
        slack = max(0.0, 0.2 * height - shape.shape[1] / 2)  # A thin letter is easily missed.
        (near,) = numpy.nonzero((places > left - reach - slack) & (places < right + reach + slack))
        if not len(near):
            if any(left - height / 3 < place < right + height / 3 for place in astray):
                continue
            after = int(numpy.searchsorted(places, left))
            ends_word = after == len(places) or (
                after > 0 and left - places[after - 1] < places[after] - right
            )
            lost.add(indices[after - 1] + 1 if ends_word else indices[after])
        elif len(near) == 1 and _is_won(text, indices[near[0]], shape):
            result[indices[near[0]]] = "₩"
    for sign in SIGN.finditer(text):
        if result[sign.start()] != "₩" and letters.confs[sign.start()] < SURE_SIGN:
            lost.add(sign.start())
    lost.update(sign.start() for sign in re.finditer(r"(?<!\w)β(?= ?\d)", text))  # It is ฿.
    for index in lost:
        result[index] = UNREAD + result[index]
    line = "".join(result).strip()
    return f"{line} {UNREAD}" if score < DOUBTFUL and not lost else line


def letter_places(letters: Any, width: int) -> numpy.ndarray:
    """How far along the line's picture the engine saw each letter."""
    return (numpy.concatenate(letters.word_cols) + 0.5) * width / letters.line_txt_len


def with_vietnamese_marked(lines: list[str]) -> list[str]:
    """The engine has no letters with two accents, and gives ê for ề with no sign of doubt."""
    if not any(VIETNAMESE.search(line) for line in lines):
        return lines
    return [
        f"{line} {UNREAD}" if TAKES_A_SECOND_ACCENT.search(line) and UNREAD not in line else line
        for line in lines
    ]


def _reach(letter: str) -> float:
    """How far from a letter its ink may lie, in heights of the line. Some are in several parts."""
    is_wide = unicodedata.east_asian_width(letter) in "WF"
    if is_wide or letter in "%‰½¼¾№™«»":
        return 0.45
    return 0.25 if letter in "mwMW@" else 0.06


def _is_won(text: str, index: int, shape: numpy.ndarray) -> bool:
    """The engine reads ₩ as W. Only the first has a bar from side to side."""
    if not re.match(r"[Ww] ?\d", text[index:]) and not re.search(r"\d ?W$", text[: index + 1]):
        return False
    waist = shape[len(shape) // 4 : len(shape) * 3 // 4]
    return bool(waist.mean(axis=1).max() > 0.88)
