"""What OCR lost from a line. It skips letters that it does not know, and is sure of the rest."""

import re
import unicodedata
from typing import Any

import numpy

from helpers.documents.page import UNREAD

DOUBTFUL = 0.8
HOPELESS = 0.6
BLOT = 1.3  # A box no longer than this many times its height holds a speck or a logo.
SURE_SIGN = 0.9
SIGN = re.compile(r"(?<!\w)[$BPW](?=\d)")  # What the engine makes of ฿, ₱ and ₩.
VIETNAMESE = re.compile(r"[ơưƠƯẠồ]|[đĐ][ăâêôàáã]")
TAKES_A_SECOND_ACCENT = re.compile("[ăâêôơư]", re.IGNORECASE)


def marked(text: str, score: float, letters: Any, picture: numpy.ndarray) -> str:
    """The line, with a mark wherever its picture has ink that no letter accounts for."""
    height, width = picture.shape[:2]
    if not text.strip() or score < HOPELESS:
        return UNREAD if width > BLOT * height else ""
    step = width / letters.line_txt_len
    indices = [index for index, letter in enumerate(text) if not letter.isspace()]
    places = (numpy.concatenate(letters.word_cols) + 0.5) * step
    reach = numpy.array([_reach(text[index]) * height for index in indices])
    result = [*text, ""]
    lost = set()
    for left, shape in _shapes(picture):
        right = left + shape.shape[1]
        slack = max(0.0, 0.2 * height - shape.shape[1] / 2)  # A thin letter is easily missed.
        (near,) = numpy.nonzero((places > left - reach - slack) & (places < right + reach + slack))
        if not len(near):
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
    for index in lost:
        result[index] = UNREAD + result[index]
    line = "".join(result).strip()
    return f"{line} {UNREAD}" if score < DOUBTFUL and not lost else line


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


def _shapes(picture: numpy.ndarray) -> list[tuple[int, numpy.ndarray]]:
    """Each letter-sized patch of ink, with its left edge."""
    import cv2

    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    ink = cv2.threshold(grey, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    if numpy.concatenate([ink[0], ink[-1], ink[:, 0], ink[:, -1]]).mean() > 0.5:
        ink = 1 - ink  # Pale on dark.
    ink[ink.mean(axis=1) > 0.9] = 0  # An underline would join the letters.
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(ink)
    shapes = []
    for label, (left, top, width, height, area) in enumerate(boxes[1:], start=1):
        # Bullets and rules are solid, and what belongs to a neighbour runs off the picture.
        is_solid = area > 0.75 * width * height
        is_cut = (top == 0 or top + height == len(ink)) and not top < len(ink) / 2 < top + height
        is_letter_sized = 0.3 * len(ink) < height < len(ink) and width > 0.12 * len(ink)
        if is_letter_sized and not is_solid and not is_cut:
            shapes.append((left, labels[top : top + height, left : left + width] == label))
    return shapes


def _is_won(text: str, index: int, shape: numpy.ndarray) -> bool:
    """The engine reads ₩ as W. Only the first has a bar from side to side."""
    if not re.match(r"[Ww] ?\d", text[index:]) and not re.search(r"\d ?W$", text[: index + 1]):
        return False
    waist = shape[len(shape) // 4 : len(shape) * 3 // 4]
    return bool(waist.mean(axis=1).max() > 0.88)
