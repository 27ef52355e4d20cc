"""A page's pieces as text, in the order in which a person would read them.

Most of the work is to tell columns of prose from those of a table, whose rows must stay whole.
"""

import cmath
import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from helpers.documents import rows, tables
from helpers.documents.page import with_raised_digits
from helpers.documents.rows import Piece, Row

SHORTEST_LINE = 14  # In letters. Anything shorter is a label or a paragraph's last line.
MOST_GUTTERS = 12
PUNCTUATION = re.compile(r"[^\W\d][.,;?!](\s|$)|[。、，]")


def text(pieces: list[Piece], carried: tables.Columns | None = None) -> str:
    """Most of the text is turned level. What runs another way, as in a margin, comes after it."""
    lines: list[str] = []
    to_carry: tables.Columns = []
    while pieces:
        turn = cmath.rect(1, -rows.commonest_angle(pieces))
        turned = [piece.moved(turn) for piece in pieces]
        level = [piece for piece in turned if math.cos(piece.angle) > 0.9]
        pieces = [piece for piece in turned if math.cos(piece.angle) <= 0.9]
        for block in _blocks(rows.group(level)):
            lines += tables.lines(block, carried or [], to_carry)
    if carried is not None:
        carried[:] = to_carry
    return with_raised_digits("\n".join(lines))


def _blocks(page: list[Row]) -> list[list[Row]]:
    """The page as blocks of rows, to be read one after another."""
    blocks = []
    while found := _first_columns(page):
        start, stop, left, right = found
        blocks += [page[:start], *_blocks(left), *_blocks(right)]
        page = page[stop:]
    return [*blocks, page]


def _first_columns(page: list[Row]) -> tuple[int, int, list[Row], list[Row]] | None:
    found = []
    gutters = sorted(_gutters(page))
    for gutter in gutters:
        for run in _runs(page, gutter, gutters):
            start, stop = _trimmed(page, *run)
            pieces = [piece for row in page[start:stop] for piece in row]
            left = rows.group([piece for piece in pieces if piece.left < gutter])
            right = rows.group([piece for piece in pieces if piece.left >= gutter])
            if _are_prose(left, right):
                found.append((start, stop, left, right))
                break
    return min(found, key=lambda run: run[0], default=None)


def _gutters(page: list[Row]) -> list[float]:
    """Places just to the left of where several long lines begin."""
    long = [piece for row in page for piece in row if _is_long(piece.text)]
    if not long:
        return []
    step = max(median(piece.height for piece in long) / 3, 0.1)
    starts = Counter(piece.left // step for piece in long)
    return [(place - 0.5) * step for place, _ in starts.most_common(MOST_GUTTERS)]


def _runs(page: list[Row], gutter: float, gutters: list[float]) -> Iterator[tuple[int, int]]:
    """Stretches of rows that the gutter runs down without a break."""
    start = 0
    for index, row in enumerate(page):
        if _bridges(row, gutter, gutters):
            yield start, index
            start = index + 1
        elif index > start and rows.far_apart(page[index - 1], row):
            yield start, index
            start = index
    yield start, len(page)


def _trimmed(page: list[Row], start: int, stop: int) -> tuple[int, int]:
    """A centred title or a page number may miss the gutter, but begins where no column does."""

    def is_stray(row: Row) -> bool:
        others = (piece for other in page[start:stop] if other is not row for piece in other)
        edges = (piece.left for piece in others if _is_long(piece.text))
        return len(row) == 1 and all(abs(row[0].left - x) > 2 * row[0].height for x in edges)

    while start < stop and is_stray(page[start]):
        start += 1
    while start < stop and is_stray(page[stop - 1]):
        stop -= 1
    return start, stop


def _bridges(row: Row, gutter: float, gutters: list[float]) -> bool:
    """Whether a row crosses the gutter, or is a label on one side with its value on the other."""
    if any(piece.left < gutter < piece.right for piece in row):
        return True
    label = rows.line([piece for piece in row if piece.left < gutter])
    values = [piece for piece in row if piece.left >= gutter]
    if not label or not values or _is_long(value := rows.line(values)):
        return False
    nearest = max(other for other in gutters if other <= values[0].left)
    is_indented = values[0].left - nearest > 4 * values[0].height
    return label.endswith(":") or is_indented or rows.is_figure(value) and not value.endswith(".")


def _are_prose(left: list[Row], right: list[Row]) -> bool:
    if len(left) < 3 or len(right) < 2:
        return False
    pieces = [piece for row in left + right for piece in row]
    if len([piece for piece in pieces if rows.is_figure(piece.text)]) > len(pieces) / 5:
        return False
    # With three columns, only the two beside this gutter are judged here.
    return _flows([_whole(row, -1) for row in left]) and _flows([_whole(row, 0) for row in right])


def _whole(row: Row, index: int) -> Piece:
    """One end of a row, or all of it if wide spaces have cut a justified line into words."""
    if _is_long(row[index].text) and len(row[index].text.split()) > 2:
        return row[index]
    return Piece(rows.line(row), row[0].start, row[-1].right - row[0].left, row[0].height, 0)


def _flows(lines: list[Piece]) -> bool:
    """Prose fills its lines, and its sentences run on from one to the next."""
    width = median(line.length for line in lines)
    running_on = [
        after.text
        for before, after in pairwise(lines)
        if _is_long(before.text) and before.length > 0.7 * width and before.text[-1] not in ".!?。"
    ]
    uncapitalised = len(
        [text for text in running_on if text[0].isalpha() and not text[0].isupper()]
    )
    has_sentences = any(PUNCTUATION.search(line.text) for line in lines) or len(lines) > 5
    breaks = len(lines) - 1
    return has_sentences and len(running_on) >= breaks * 0.4 and uncapitalised >= breaks / 4


def _is_long(text: str) -> bool:
    return len([*filter(str.isalpha, text)]) >= SHORTEST_LINE
