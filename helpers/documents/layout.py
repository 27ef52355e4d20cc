"""A page's pieces as text, in the order in which a person would read them."""

from helpers.documents import columns, rows, tables
from helpers.documents.rows import Piece


def text(pieces: list[Piece]) -> str:
    blocks = columns.split(rows.group(rows.levelled(pieces)))
    return "\n".join(line for block in blocks for line in tables.lines(block))
