"""A workbook reads as Excel shows it."""

import datetime

import openpyxl
import pytest
from openpyxl.comments import Comment
from openpyxl.styles import Font

from helpers.documents import UNREAD, DocumentError, read_document


@pytest.fixture
def book():
    return openpyxl.Workbook()


def read(book, tmp_path):
    book.save(tmp_path / "a.bin")
    return read_document(tmp_path / "a.bin")


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (0.075, "0.0%", "7.5%"),
        (-1234.565, '#,##0.00 "kg";[Red](#,##0.00)', "-1234.57 kg"),
        (12, "[$€-407]#,##0.00", "€12.00"),
        (12, '_("$"* #,##0.00_)', "$12.00"),
        (2134, "00000", "02134"),
        (1500, "0.00E+00", "1500"),
        (datetime.datetime(2026, 3, 4), "d/m/yy", "2026-03-04"),
        (True, "General", "TRUE"),
    ],
)
def test_a_value_has_its_formats_units(book, tmp_path, value, number_format, shown):
    book.active["A1"].value, book.active["A1"].number_format = value, number_format
    assert read(book, tmp_path)[0].text == f"Sheet: Sheet\n{shown}"


def test_each_sheet_is_a_page_whose_rows_keep_their_columns(book, tmp_path):
    for row in (["Item", "Out", "In"], ["Rent", 940], [], ["Wages", None, 787]):
        book.active.append(row)
    book.active["B2"].font = Font(strike=True)
    book.active["C4"].comment = Comment("Late", "Ann")
    book.create_sheet("Far")["XFD1048576"] = "Corner"
    first, second = read(book, tmp_path)
    assert first.text.splitlines()[1:] == [
        "Item | Out | In",
        "Rent | [struck out: 940] |",
        "Wages | | 787 [comment: Late]",
    ]
    assert second.text == "Sheet: Far\nCorner" and not first.problem


def test_what_is_left_out_is_marked(book, tmp_path):
    for row in (["Total", "=1+1"], ["Salary", 900]):
        book.active.append(row)
    book.active.row_dimensions[2].hidden = True
    book.create_sheet("Private").sheet_state = "hidden"
    (page,) = read(book, tmp_path)
    assert page.text == f"Sheet: Sheet\nTotal | {UNREAD}"
    assert "no saved value" in page.problem and "hidden" in page.problem


def test_a_workbook_that_was_cut_short_is_refused(book, tmp_path):
    book.save(path := tmp_path / "a.xlsx")
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(DocumentError, match="Excel file is damaged"):
        read_document(path)
