"""A page's pieces as text, in the order in which a person would read them."""

import cmath
import math

from helpers.documents import columns, rows, tables
from helpers.documents.page import with_raised_digits
from helpers.documents.rows import Piece


def text(pieces: list[Piece], carried: tables.Columns | None = None) -> str:
    """Most of the text is turned level. What runs another way, as in a margin, comes after it."""
    lines: list[str] = []
    to_carry: tables.Columns = []
    while pieces:
        turn = cmath.rect(1, -rows.commonest_angle(pieces))
        turned = [piece.moved(turn) for piece in pieces]
        level = [piece for piece in turned if math.cos(piece.angle) > 0.9]
        pieces = [piece for piece in turned if math.cos(piece.angle) <= 0.9]
        for block in columns.split(rows.group(level)):
            lines += tables.lines(block, carried or [], to_carry)
    if carried is not None:
        carried[:] = to_carry
    return with_raised_digits("\n".join(lines))
