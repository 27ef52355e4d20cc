"""Tables as lines. Where a blank cell would shift the rest of its row, bars show the columns."""

import re
from dataclasses import replace

from helpers.documents import rows
from helpers.documents.page import CURRENCY
from helpers.documents.rows import Piece, Row

CELL_GAP, COLUMN_GAP = 0.9, 2.0  # As multiples of a line's height.
LABEL = re.compile(r".*[:：]|\W|\(?\w{1,4}[.)]")  # Or a bullet, or a clause's number.
TOTAL = re.compile(
    r"total|totaal|\bsum|\bdue\b|\bpay|\btax|\bvat\b|gesamt|betrag|montant|importe|razem|celkem"
    r"|shipping|delivery|postage|discount|\bnet|zwischensumme|versand|rabatt|remise|descuento"
    r"|imponi?ble|imponibile|toplam|итого|tổng|[合小][計计]|합계",
    re.IGNORECASE,
)
Columns = list[Piece]  # Each is as wide as a column, and has the text of one of its cells.


def written(table: list[list[str]], is_exact: bool = False) -> list[str]:
    """One line for each row of cells. It `is_exact` if the cells were not told by their look."""
    used = sorted({index for row in table for index, cell in enumerate(row) if cell})
    table = [[row[index] if index < len(row) else "" for index in used] for row in table]
    has_figures = any(rows.is_figure(cell) for row in table for cell in row)
    join = " ".join if has_figures and len(used) > 2 else _joined
    plain = [join([*filter(None, row)]) for row in table]
    body = table[: _start_of_totals(table)]
    if not any(_shifts(row) or (is_exact and any(row) and not row[0]) for row in body):
        return plain
    barred = [re.sub(" +", " ", " | ".join(row)).strip() if any(row) else "" for row in body]
    return barred + plain[len(body) :]


def lines(block: list[Row], carried: Columns, to_carry: Columns) -> list[str]:
    """One line for each row of a page, in which the tables have first to be found.

    A table with bars may go on over the page: `carried` has the columns of one on the page
    before, and `to_carry` is given those of one on this page.
    """
    cells = [_cells(row, CELL_GAP) for row in block]
    result = [_joined([cell.text for cell in _cells(row, COLUMN_GAP)]) for row in block]
    taken: set[int] = set()
    # A table's fullest row shows where its columns are.
    for index in sorted(range(len(cells)), key=lambda index: -len(cells[index])):
        goes_on = _continues(cells[index], carried)
        is_heading = len(cells[index]) == 2 and _heads_figures(cells[index], cells[index + 1 :][:3])
        if (goes_on or is_heading or len(cells[index]) >= 3) and index not in taken:
            columns = [*(carried if goes_on else cells[index])]
            numbers = _table_around(index, cells, taken, columns)
            table = [_spread(cells[number], columns) for number in numbers]
            heading = [["-"] * len(columns)] if goes_on else []  # It keeps the empty columns.
            texts = written(heading + table)[len(heading) :]
            taken.update(numbers)
            for number, line in zip(numbers, texts, strict=True):
                result[number] = line
            if any(map(_shifts, table)):
                to_carry[:] = columns
    return result


def _heads_figures(row: list[Piece], below: list[list[Piece]]) -> bool:
    """Are these the names of columns, such as Out and In, with a lone figure under one of them?"""
    lone = [each[0] for each in below if len(each) == 1 and _is_number(each[0].text)]
    return bool(lone) and not any(re.search(r"[\d:]", cell.text) for cell in row)


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(rf"[-−(]?(?:{CURRENCY})? ?\d[\d.,]*\)? ?(?:{CURRENCY})?", text))


def _joined(cells: list[str]) -> str:
    """A bar keeps apart texts that only stand side by side, such as two addresses."""
    has_value = any(rows.is_figure(cell) or cell in ("[x]", "[ ]") for cell in cells)
    is_clear = has_value or all(cell[-1].isdigit() for cell in cells)  # "Table 4 Guests: 6"
    is_pair = len(cells) == 2 and (is_clear or LABEL.fullmatch(cells[0]))
    return (" " if is_pair else " | ").join(cells)


def _shifts(row: list[str]) -> bool:
    filled = [index for index, cell in enumerate(row) if cell]
    # Words that stand alone are usually the rest of the cell above.
    is_row = len(filled) > 1 or any(map(_is_number, row))
    return is_row and filled[-1] >= len(filled)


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
    return len([*filter(None, row[:-1])]) <= 1 and (not any(row) or bool(row[-1]))


def _cells(row: Row, gap: float) -> Row:
    cells = row[:1]
    for piece in row[1:]:
        last = cells[-1]
        is_currency = len(last.text) == 1 and re.match(CURRENCY, last.text)
        if is_currency or piece.left - last.right < gap * min(piece.height, last.height):
            texts = [last.text, piece.text]
            if all(re.search(f"[{rows.RTL}]", text) for text in texts):
                texts.reverse()
            cells[-1] = replace(last, text=" ".join(texts), length=piece.right - last.left)
        else:
            cells.append(piece)
    return cells


def _table_around(first: int, cells: list[Row], taken: set[int], columns: Columns) -> list[int]:
    """The numbers of the rows that fit `columns`, which are widened and added to on the way."""
    numbers = [first]
    for step in (1, -1):
        index = first + step
        while 0 <= index < len(cells) and index not in taken:
            row, upper = cells[index], min(index, index - step)
            if not _places(row, columns) or rows.far_apart(cells[upper], cells[upper + 1]):
                break
            if step < 0 and len(row) < max(len(cells[first]) - 1, 2):  # It is above the heading.
                break
            # Lone words are a title, or a description's second line.
            if len(row) > 1 or _is_number(row[0].text):
                numbers.append(index)
            if len(row) >= len(cells[first]):
                _fit(row, columns)
            index += step
    return sorted(number for number in numbers if _places(cells[number], columns))


def _fit(row: Row, columns: Columns) -> None:
    """Amounts that are not under one another are in two columns, though no row fills both."""
    for place, cell in reversed([*zip(_places(row, columns), row, strict=True)]):
        old = columns[place]
        if _gap(cell, old) > cell.height and all(map(rows.is_figure, (cell.text, old.text))):
            columns.insert(place + 1 if cell.left > old.left else place, cell)
        else:
            left, right = min(old.left, cell.left), max(old.right, cell.right)
            columns[place] = replace(cell, start=complex(left), length=right - left, angle=0)


def _spread(row: Row, columns: Columns) -> list[str]:
    texts = {place: cell.text for place, cell in zip(_places(row, columns), row, strict=True)}
    return [texts.get(place, "") for place in range(len(columns))]


def _continues(row: Row, columns: Columns) -> bool:
    has_amount = any(rows.is_figure(cell.text) for cell in row[1:])
    places = _places(row, columns) if columns and has_amount else []
    return bool(places) and all(
        _gap(cell, columns[place]) < cell.height for place, cell in zip(places, row, strict=True)
    )


def _places(row: Row, columns: Columns) -> list[int]:
    """Each cell's column; nothing if the row does not fit the table."""
    places: list[int] = []
    for cell in row:
        gaps = [_gap(cell, column) for column in columns]
        place = gaps.index(min(gaps))
        if len([gap for gap in gaps if gap < 0]) > 1 or places and place <= places[-1]:
            return []
        places.append(place)
    return places


def _gap(one: Piece, other: Piece) -> float:
    return max(other.left - one.right, one.left - other.right)
