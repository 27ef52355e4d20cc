"""The spreadsheet, as CSV or as an Excel workbook. It is replaced whole, or not at all."""

import csv
import datetime
import io
import re
import zipfile
from contextlib import suppress
from decimal import Decimal
from itertools import count
from pathlib import Path
from typing import Any

import openpyxl  # type: ignore[import-untyped]

from helpers import CourseError

from ..files import fingerprint, rewrite
from .checks import AMOUNTS, FIELDS
from .clerk import Entry

FIRST = ["supplier", "date", *AMOUNTS]
# Later columns come last, so that a program that counts the earlier ones still finds them.
COLUMNS = ["file", *FIRST, "doubts", "reviewed", *(f"{field} from" for field in FIRST)]
COLUMNS += ["currency", "currency from", "cleared", "path"]


def is_ours(path: Path) -> bool:
    return next(iter(rows_of(path)), [])[:8] == COLUMNS[:8]


def require_ours(path: Path) -> None:
    if path.exists() and not is_ours(path):
        raise CourseError(f"{path} is not a sheet that Alfred wrote. Choose another output.")


def write(entries: dict[str, Entry], path: Path, keep_old: bool = False) -> None:
    require_ours(path)
    rows = [_row(name, entry) for name, entry in entries.items()]
    content = _workbook(rows) if path.suffix.lower() == ".xlsx" else _csv(rows)
    last_written = path.with_name(f".{path.name}.sha256")
    ours = last_written.read_text() if last_written.exists() else ""
    if path.exists() and (keep_old or fingerprint(path) != ours):  # Somebody may have typed in it.
        spares = (path.with_stem(f"{path.stem}-old{number}") for number in count(1))
        spare = next(spare for spare in spares if not spare.exists())
        rewrite(spare, path.read_bytes(), like=path)
        print(f"{path.name} may hold something that the new sheet lacks: see {spare.name}.")
    rewrite(path, content)
    rewrite(last_written, fingerprint(path))


def _row(name: str, entry: Entry) -> dict[str, str]:
    row = {"file": name, "reviewed": "yes" if entry.get("reviewed") else ""}
    row["path"] = entry["file"]
    row |= {"doubts": " ".join(entry["doubts"]), "cleared": " ".join(entry.get("cleared", []))}
    for field in FIELDS:
        row[field] = entry.get("values", {}).get(field, "")
        row[f"{field} from"] = entry.get("quotes", {}).get(field, "")
    # Neither format can hold these, which a file's name or a PDF may.
    unfit = r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]"
    return {column: re.sub(unfit, "\ufffd", row[column]) for column in COLUMNS}


def _csv(rows: list[dict[str, str]]) -> bytes:
    def defuse(text: str) -> str:
        return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text

    writer = csv.writer(text := io.StringIO(), quoting=csv.QUOTE_ALL)
    writer.writerow(COLUMNS)
    writer.writerows([v if c in AMOUNTS else defuse(v) for c, v in row.items()] for row in rows)
    return text.getvalue().encode("utf-8-sig")  # Excel needs the "-sig".


def _workbook(rows: list[dict[str, str]]) -> bytes:
    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    sheet.append(COLUMNS)
    sheet.freeze_panes = "B2"
    for number, row in enumerate(rows, start=2):
        for place, (column, text) in enumerate(row.items(), start=1):
            cell = sheet.cell(number, place)
            sheet.column_dimensions[cell.column_letter].width = 14 if column in AMOUNTS else 24
            if text and column in AMOUNTS:
                cell.value, cell.number_format = Decimal(text), "0.00"
            elif text and column == "date":
                cell.value = datetime.date.fromisoformat(text)
            elif text:
                cell.value = text
                cell.data_type = "s"  # Never a formula.
    book.save(file := io.BytesIO())
    return file.getvalue()


def rows_of(path: Path) -> list[list[Any]]:
    """Told by the contents, since an earlier release wrote CSV whatever the name was."""
    with suppress(OSError, ValueError, KeyError, csv.Error, zipfile.BadZipFile):
        if zipfile.is_zipfile(path):
            book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), read_only=True)
            return [list(row) for row in book.worksheets[0].values]
        text = path.read_text(encoding="utf-8-sig", errors="replace")
        delimiter = ";" if ";" in text[:8] else ","  # As Excel saves it in much of Europe.
        return list(csv.reader(io.StringIO(text), delimiter=delimiter))
    return []
