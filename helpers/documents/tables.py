"""Tables as lines. Where a blank cell would shift the rest of its row, bars show the columns."""

import re
import unicodedata
from dataclasses import replace

from helpers.documents import rows
from helpers.documents.rows import Row

CELL_GAP = 0.9  # As a multiple of a line's height.
TOTAL = re.compile(
    r"total|totaal|\bsum|\bdue\b|\bpay|\btax|\bvat\b|gesamt|betrag|montant|importe|razem|celkem"
    r"|shipping|delivery|postage|discount|\bnet|zwischensumme|versand|rabatt|remise|descuento"
    r"|imponi?ble|imponibile|toplam|итого|tổng|[合小][計计]|합계",
    re.IGNORECASE,
)


def written(table: list[list[str]]) -> list[str]:
    """One line for each row of cells."""
    used = sorted({index for row in table for index, cell in enumerate(row) if cell})
    table = [[row[index] if index < len(row) else "" for index in used] for row in table]
    plain = [" ".join(filter(None, row)) for row in table]
    body = table[: _start_of_totals(table)]
    if not any(_shifts(row) for row in body):
        return plain
    barred = [re.sub(" +", " ", " | ".join(row)).strip() if any(row) else "" for row in body]
    return barred + plain[len(body) :]


def lines(block: list[Row]) -> list[str]:
    """One line for each row of a page, in which the tables have first to be found."""
    result = [rows.line(row) for row in block]
    cells = [_cells(row) for row in block]
    taken: set[int] = set()
    # A table's fullest row shows where its columns are.
    for index in sorted(range(len(cells)), key=lambda index: -len(cells[index])):
        if len(cells[index]) >= 3 and index not in taken:
            table = _table_around(index, cells, taken)
            taken.update(table)
            order = sorted(table)
            for number, line in zip(order, written([table[n] for n in order]), strict=True):
                result[number] = line
    return result


def _shifts(row: list[str]) -> bool:
    filled = [index for index, cell in enumerate(row) if cell]
    return len(filled) > 1 and filled[-1] >= len(filled)


def _start_of_totals(table: list[list[str]]) -> int:
    """The lines under a bill's items are labels with amounts, not rows that have lost cells."""
    start = len(table)
    while start and _is_label_and_amount(table[start - 1]):
        start -= 1
    if any(row[0] and not row[-1] and any(row[1:]) for row in table[:start]):
        return len(table)  # As with debits and credits: the column says what an amount means.
    totals = (index for index in range(start, len(table)) if TOTAL.search(" ".join(table[index])))
    return next(totals, len(table))


def _is_label_and_amount(row: list[str]) -> bool:
    return sum(map(bool, row[:-1])) <= 1 and (not any(row) or bool(row[-1]))


def _cells(row: Row) -> Row:
    cells = row[:1]
    for piece in row[1:]:
        last = cells[-1]
        is_currency = len(last.text) == 1 and unicodedata.category(last.text) == "Sc"
        if is_currency or piece.left - last.right < CELL_GAP * min(piece.height, last.height):
            length = piece.right - last.left
            cells[-1] = replace(last, text=f"{last.text} {piece.text}", length=length)
        else:
            cells.append(piece)
    return cells


def _table_around(fullest: int, cells: list[Row], taken: set[int]) -> dict[int, list[str]]:
    spans = [(cell.left, cell.right) for cell in cells[fullest]]
    table = {fullest: [cell.text for cell in cells[fullest]]}
    for step in (1, -1):
        index = fullest + step
        while 0 <= index < len(cells) and index not in taken:
            row, upper = cells[index], min(index, index - step)
            places = _places(row, spans)
            if not places or rows.far_apart(cells[upper], cells[upper + 1]):
                break
            if step < 0 and len(row) < len(spans) - 1:  # What stands above the heading.
                break
            if len(row) > 1:  # A lone cell is a title, or a description's second line.
                texts = {place: cell.text for place, cell in zip(places, row, strict=True)}
                table[index] = [texts.get(place, "") for place in range(len(spans))]
            elif step < 0:
                break
            if len(row) == len(spans):
                spans = [
                    (min(left, cell.left), max(right, cell.right))
                    for (left, right), cell in zip(spans, row, strict=True)
                ]
            index += step
    return table


def _places(row: Row, spans: list[tuple[float, float]]) -> list[int]:
    """Each cell's column; nothing if the row does not fit the table."""
    places: list[int] = []
    for cell in row:
        gaps = [max(left - cell.right, cell.left - right) for left, right in spans]
        place = gaps.index(min(gaps))
        if sum(gap < 0 for gap in gaps) > 1 or places and place <= places[-1]:
            return []
        places.append(place)
    return places
