"""Pieces of text, found anywhere on a page, put into rows from top to bottom."""

import cmath
from dataclasses import dataclass, replace

RTL = "\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"  # Hebrew and Arabic.


@dataclass(frozen=True)
class Piece:
    text: str
    start: complex  # The middle of its left edge, as x + yj with y growing downwards.
    length: float
    height: float
    angle: float  # The direction of writing, in radians.
    visible: bool = True  # The text of a searchable scan is not.

    @property
    def end(self) -> complex:
        return self.start + cmath.rect(self.length, self.angle)

    @property
    def left(self) -> float:
        return self.start.real

    @property
    def right(self) -> float:
        return max(self.left, self.end.real)

    def moved(self, factor: complex, shift: complex = 0) -> "Piece":
        """Turned and scaled about the origin by `factor`, and then shifted."""
        return replace(
            self,
            start=self.start * factor + shift,
            length=self.length * abs(factor),
            height=self.height * abs(factor),
            angle=self.angle + cmath.phase(factor),
        )


Row = list[Piece]


def group(pieces: list[Piece]) -> list[Row]:
    """Level pieces at one height share a row, so that a table's row stays together."""
    rows: list[Row] = []
    for piece in sorted(pieces, key=lambda piece: piece.start.imag):
        if rows and _side_by_side(rows[-1][0], piece):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [sorted(row, key=lambda piece: piece.left) for row in rows]


def is_sideways(angle: float) -> bool:
    return abs(cmath.rect(1, angle).imag) > 0.7


def is_figure(text: str) -> bool:
    digits, letters = [*filter(str.isdigit, text)], [*filter(str.isalpha, text)]
    return len(digits) >= max(len(letters) - 2, 1)


def line(row: Row) -> str:
    return " ".join(piece.text for piece in row)


def far_apart(upper: Row, lower: Row) -> bool:
    """Whether there is more between two rows than the blank line between paragraphs."""
    return lower[0].start.imag - upper[0].start.imag > 3.5 * max(upper[0].height, lower[0].height)


def commonest_angle(pieces: list[Piece]) -> float:
    """The median over characters, so that a slanted stamp does not tilt the page."""
    remaining = sum(len(piece.text) for piece in pieces) / 2
    for piece in sorted(pieces, key=lambda piece: piece.angle):
        remaining -= len(piece.text)
        if remaining <= 0:
            return piece.angle
    return 0.0


def _side_by_side(first: Piece, other: Piece) -> bool:
    return other.start.imag - first.start.imag < max(first.height, other.height) / 2
