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

import openpyxl  # type: ignore[import-untyped]

from helpers import CourseError
from helpers.config.files import write_atomically

from ..files import fingerprint
from .clerk import Entry
from .evidence import AMOUNTS, FIELDS

FIRST = ["supplier", "date", *AMOUNTS]
# Later columns come last, so that a program that counts the earlier ones still finds them.
COLUMNS = ["file", *FIRST, "doubts", "reviewed", *(f"{field} from" for field in FIRST)]
COLUMNS += ["currency", "currency from", "cleared"]


def require_ours(path: Path) -> None:
    if path.exists() and _heading(path)[:8] != COLUMNS[:8]:
        raise CourseError(f"{path} is not a sheet that Alfred wrote. Choose another output.")


def write(entries: dict[str, Entry], path: Path) -> None:
    require_ours(path)
    rows = [_row(name, entry) for name, entry in entries.items()]
    content = _workbook(rows) if path.suffix.lower() == ".xlsx" else _csv(rows)
    last_written = path.with_name(f".{path.name}.sha256")
    ours = last_written.read_text() if last_written.exists() else ""
    if path.exists() and fingerprint(path) != ours:  # Somebody may have typed in it.
        spares = (path.with_stem(f"{path.stem}-old{number}") for number in count(1))
        spare = next(spare for spare in spares if not spare.exists())
        write_atomically(spare, path.read_bytes())
        print(f"{path.name} may hold changes of yours, so it is kept as {spare.name}.")
    write_atomically(path, content)
    write_atomically(last_written, fingerprint(path))


def _row(name: str, entry: Entry) -> dict[str, str]:
    row = {"file": name, "reviewed": "yes" * entry.get("reviewed", False)}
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


def _heading(path: Path) -> list[object]:
    """By the contents, since lesson 22 used to write CSV whatever the name was."""
    with suppress(OSError, ValueError, KeyError, StopIteration, csv.Error, zipfile.BadZipFile):
        if zipfile.is_zipfile(path):
            book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), read_only=True)
            return [*next(book.worksheets[0].values)]
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            return [*re.findall(r"[\w ]+", file.readline(500))]
    return []
