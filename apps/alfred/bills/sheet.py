"""The spreadsheet, as CSV or as an Excel workbook. It is replaced whole, or not at all."""

import csv
import datetime
import io
import re
import zipfile
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import Any

import openpyxl

from helpers import CourseError

from ..files import fingerprint, rewrite, write_beside
from .checks import AMOUNTS, FIELDS
from .clerk import Entry

FIRST = ["supplier", "date", *AMOUNTS]
# Later columns come last, so that a program that counts the earlier ones still finds them.
COLUMNS = ["file", *FIRST, "doubts", "reviewed", *(f"{field} from" for field in FIRST)]
COLUMNS += ["currency", "currency from", "cleared", "path"]
DOUBTED = {amount: f"doubted {amount}" for amount in AMOUNTS}
COLUMNS += DOUBTED.values()
MONEY = {*DOUBTED, *DOUBTED.values()}
MOST_TITLE_ROWS = 30


def is_ours(path: Path) -> bool:
    return files_listed(path) is not None


def require_ours(path: Path) -> None:
    """A sheet that we once wrote is ours however it was edited: `write` keeps a copy."""
    if path.exists() and not (_digest_file(path).exists() or is_ours(path)):
        raise CourseError(f"{path} is not a sheet that Alfred wrote. Choose another output.")


def files_listed(path: Path) -> list[str] | None:
    """The `file` column, wherever a person has moved it, or None if our headings are not there."""
    for rows in _tables_in(path):
        for place, row in enumerate(rows[:MOST_TITLE_ROWS]):
            if {"file", "doubts"} <= set(row) and len(set(row) & set(COLUMNS)) >= 8:
                cells = (each[row.index("file") :] for each in rows[place + 1 :])
                return [str(each[0]).lstrip("'") for each in cells if each and each[0]]
    return None


def write(entries: dict[str, Entry], path: Path, keep_old: bool = False) -> None:
    require_ours(path)
    rows = [_row(name, entry) for name, entry in entries.items()]
    content = _workbook(rows) if path.suffix.lower() == ".xlsx" else _csv(rows)
    ours = _digest_file(path).read_text() if _digest_file(path).exists() else ""
    if path.exists() and (keep_old or fingerprint(path) != ours):  # Somebody may have typed in it.
        spare = write_beside(path, "old", path.read_bytes())
        print(f"{path.name} may hold something that the new sheet lacks: see {spare.name}.")
    rewrite(path, content)
    rewrite(_digest_file(path), fingerprint(path))


def _digest_file(path: Path) -> Path:
    return path.with_name(f".{path.name}.sha256")


def _row(name: str, entry: Entry) -> dict[str, str]:
    row = {"file": name, "reviewed": "yes" if entry.get("reviewed") else ""}
    row["path"] = entry["file"]
    row |= {"doubts": " ".join(entry["doubts"]), "cleared": " ".join(entry.get("cleared", []))}
    for field in FIELDS:
        row[field] = entry.get("values", {}).get(field, "")
        row[f"{field} from"] = entry.get("quotes", {}).get(field, "")
    for amount, aside in DOUBTED.items():  # So that a plain sum leaves a doubted row out.
        row[amount], row[aside] = ("", row[amount]) if entry["doubts"] else (row[amount], "")
    # Neither format can hold these, which a file's name or a PDF may.
    unfit = r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]"
    return {column: re.sub(unfit, "\ufffd", row[column]) for column in COLUMNS}


def _csv(rows: list[dict[str, str]]) -> bytes:
    def defuse(text: str) -> str:
        return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text

    writer = csv.writer(text := io.StringIO(), quoting=csv.QUOTE_ALL)
    writer.writerow(COLUMNS)
    writer.writerows([v if c in MONEY else defuse(v) for c, v in row.items()] for row in rows)
    return text.getvalue().encode("utf-8-sig")  # Excel needs the "-sig".


def _workbook(rows: list[dict[str, str]]) -> bytes:
    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    sheet.append(COLUMNS)
    sheet.freeze_panes = "B2"
    for number, row in enumerate(rows, start=2):
        for place, (column, text) in enumerate(row.items(), start=1):
            cell = sheet.cell(number, place)
            sheet.column_dimensions[cell.column_letter].width = 14 if column in MONEY else 24
            if text and column in MONEY:
                cell.value, cell.number_format = Decimal(text), "0.00"
            elif text and column == "date":
                cell.value = datetime.date.fromisoformat(text)
            elif text:
                cell.value = text
                cell.data_type = "s"  # Never a formula.
    book.save(file := io.BytesIO())
    return file.getvalue()


def _tables_in(path: Path) -> list[list[list[Any]]]:
    """Each tab of a workbook, or a text read with each separator that Excel may save.

    The kind is told by the contents, since an earlier release wrote CSV whatever the name was.
    """
    with suppress(OSError, ValueError, KeyError, csv.Error, zipfile.BadZipFile):
        if zipfile.is_zipfile(path):
            book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), read_only=True)
            return [[list(row) for row in tab.values] for tab in book.worksheets]
        text = path.read_text(encoding="utf-8-sig", errors="replace")
        return [list(csv.reader(io.StringIO(text), delimiter=each)) for each in ",;\t"]
    return []
