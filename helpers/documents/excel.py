"""An .xlsx file: a page for each sheet, and a line for each row, as it is shown."""

import datetime
import io
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from helpers.documents import word
from helpers.documents.limits import DocumentError
from helpers.documents.page import UNREAD, File, Reading, lost, struck_out

DIGITS = re.compile(r"[#0?][#0?,]*(?:\.([#0?]+))?")
NOT_SHOWN = re.compile(r"\[(?!\$)[^]]*]|[_*].")  # Colours, conditions and padding.
LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^]-]*)[^]]*]')
NO_VALUE = f"a formula has no saved value, and is marked {UNREAD}: save the file from Excel"
HIDDEN = "its hidden sheets, rows or columns are left out"


def is_excel(file: File) -> bool:
    return file.data.startswith(b"PK") and b"xl/workbook.xml" in file.data


def read(file: File) -> Iterator[Reading]:
    import openpyxl

    try:
        parts = word.unpacked(file.data)
        with warnings.catch_warnings(action="ignore"):  # They are about saving it again.
            values, formulas = (
                openpyxl.load_workbook(io.BytesIO(file.data), data_only=only, rich_text=only)
                for only in (True, False)
            )
    except word.DAMAGE as error:
        raise DocumentError(f"the Excel file is damaged ({error})") from None
    shown = [sheet for sheet in values.worksheets if sheet.sheet_state == "visible"]
    notes = [Reading("", HIDDEN)] if len(shown) < len(values.worksheets) else []
    if any(re.match(r"xl/(drawings/drawing|embeddings/)", name) for name in parts):
        notes.append(lost("a chart, a picture or a text box", "export it as PDF to read it"))
    for sheet in shown:
        yield Reading.joined([_sheet(sheet, formulas[sheet.title]), *notes * (sheet is shown[-1])])


def _sheet(sheet: Any, formulas: Any) -> Reading:
    hidden_rows = {number for number, row in sheet.row_dimensions.items() if row.hidden}
    hidden = [range(c.min, c.max + 1) for c in sheet.column_dimensions.values() if c.hidden]
    rows: dict[int, dict[int, str]] = defaultdict(dict)
    problems = []
    # `iter_rows` would make up every empty cell, and one far corner can mean billions.
    for (row, column), cell in sorted(sheet._cells.items()):
        text = _cell(cell)
        if cell.value is None and cell.data_type == "n" and formulas.cell(row, column).value:
            text = UNREAD
            problems.append(Reading("", NO_VALUE))
        if text and (row in hidden_rows or any(column in each for each in hidden)):
            problems.append(Reading("", HIDDEN))
        elif text:
            rows[row][column] = text
    used = sorted({column for row in rows.values() for column in row})
    lines = [" | ".join(row.get(column, "") for column in used) for row in rows.values()]
    text = "\n".join([f"Sheet: {sheet.title}", *(" ".join(line.split()) for line in lines)])
    return Reading.joined([Reading(text), *problems])


def _cell(cell: Any) -> str:
    match cell.value:
        case None:
            text = ""
        case bool(value):
            text = str(value).upper()
        case int(value) | float(value):
            text = _number(Decimal(f"{value:.15g}"), cell.number_format)
        case datetime.datetime() as moment:
            text = str(moment).removesuffix(" 00:00:00")
        case list(runs):
            is_struck = [getattr(run, "font", None) and run.font.strike for run in runs]
            pairs = zip(map(str, runs), is_struck, strict=True)
            text = "".join(struck_out(run) + " " if struck else run for run, struck in pairs)
        case other:
            text = str(other)
    text = struck_out(text) if text and cell.font.strike else text
    return f"{text} [comment: {cell.comment.text}]" if cell.comment else text


def _number(value: Decimal, number_format: str) -> str:
    """With the decimals, leading zeros and units of its format. Any other format gives it whole."""
    pattern = NOT_SHOWN.sub("", number_format.split(";")[0])
    bare = LITERAL.sub(lambda literal: "\0" * len(literal[0]), pattern)
    digits = list(DIGITS.finditer(bare))
    if len(digits) != 1 or digits[0][0].endswith(","):
        return f"{value:f}"
    start, end = digits[0].span()
    before, after = (LITERAL.sub(r"\1\2\3", part) for part in (pattern[:start], pattern[end:]))
    places, zeros = len(digits[0][1] or ""), digits[0][0].partition(".")[0].count("0")
    value = (value * 100 if "%" in bare else value).scaleb(places)
    shown = abs(value.to_integral_value(ROUND_HALF_UP)).scaleb(-places)
    number = f"{shown:0{zeros + places + bool(places)}.{places}f}"
    return f"{'-' * (value < 0)}{before}{number}{after}".strip()
