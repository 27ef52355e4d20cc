"""A plain sum of the sheet's `total` column is what was spent, whatever happens to the files."""

import csv
import shutil
import zipfile
from decimal import Decimal
from pathlib import Path

import openpyxl
import pytest
from bill_runs import GOOD, INVOICE, Scripted, rows

from apps.alfred.bills.accounts import make_accounts
from data.paperwork.held_out.electronic import as_xml

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def bills(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bills").mkdir()


def bill(name, number, total, month=1, paid=0, code=380, syntax="ubl", supplier="Fern Ltd"):
    amounts = {"net": total - 10, "tax": 10, "total": total, "paid": paid, "payable": total - paid}
    invoice = INVOICE | {key: f"{value:.2f}" for key, value in amounts.items()}
    invoice |= {"number": str(number), "date": f"2025-0{month}-14", "supplier": supplier}
    xml = as_xml(syntax, invoice).replace(b">380<", b">%d<" % code)
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(xml)


def spent(folder="bills", model=None):
    make_accounts(model, folder, "accounts.csv")
    return sum(Decimal(row["total"] or 0) for row in rows().values())


@pytest.mark.parametrize("syntax", ["ubl", "factur-x", "zugferd-1"])
@pytest.mark.parametrize("code", [386, 380])
def test_deposits_are_counted_once_and_stay_in_sight(syntax, code):
    bill("bills/a.xml", 11, 600, code=code, syntax=syntax)
    bill("bills/b.xml", 12, 300, month=2, code=code, syntax=syntax)
    assert spent() == 900
    bill("later/c.xml", 13, 2400, month=4, paid=900, syntax=syntax)
    assert spent("later") == 2400
    assert (rows()["a.xml"]["doubted total"], rows()["a.xml"]["net"]) == ("600.00", "")
    assert "deposit that is also in the total of c.xml" in rows()["a.xml"]["doubts"]


def test_a_payment_that_is_no_earlier_bills_takes_nothing_off():
    bill("bills/a.xml", 11, 20, paid=20)
    bill("bills/b.xml", 12, 20, month=2, paid=20)
    bill("bills/c.xml", 13, 600, code=386, supplier="Oak Ltd")
    bill("bills/d.xml", 14, 2400, month=4, paid=600)
    assert spent() == 3040


def test_a_printed_final_bill_includes_its_deposit():
    bill("bills/a.xml", 11, 200, supplier=GOOD.supplier)
    Path("bills/b.txt").write_text(GOOD.pages[0])
    assert spent(model=Scripted(GOOD.reading)) == 600


@pytest.mark.parametrize("with_tax", ["119.98", "120.00"])
def test_rounding_is_in_the_total_once(with_tax):
    xml = as_xml("ubl", INVOICE | {"net": "99.98", "tax": "20.00", "total": with_tax})
    end = b"</cac:LegalMonetaryTotal>"
    rounding = b"<cbc:PayableRoundingAmount>0.02</cbc:PayableRoundingAmount>"
    Path("bills/a.xml").write_bytes(xml.replace(end, rounding + end))
    assert spent() == 120


@pytest.mark.parametrize(("code", "total"), [(b"381", -600), (b"261", 0), (b"380", 0)])
def test_a_credit_note_is_judged_by_its_own_type(code, total):
    xml = as_xml("ubl", INVOICE | {"total": "-600.00"})
    Path("bills/a.xml").write_bytes(xml.replace(b">381<", b">%b<" % code))
    assert spent() == total


@pytest.mark.parametrize("count", [1, 3])
def test_a_corrected_bill_in_a_renamed_folder_is_counted_once(count):
    for number in range(count):
        bill(f"bills/{number}.xml", 10 + number, 100, month=number + 1)
    spent()
    bill("bills/0.xml", 10, 250)
    Path("bills/2.xml").unlink(missing_ok=True)
    Path("bills").rename("2025")
    assert spent("2025") == (250 if count == 1 else 350)
    assert Path("accounts-old1.csv").exists()


def test_one_bill_that_moves_does_not_take_its_archived_folder_with_it():
    for number in range(6):
        bill(f"{'bills' if number < 3 else 'feb'}/{number}.xml", 10 + number, 100 + number)
    spent()
    Path("bills/0.xml").rename("feb/0.xml")
    Path("bills").rename("archive")
    assert spent("feb") == 615


def test_two_versions_of_a_bill_are_not_both_entered():
    bill("bills/a.xml", 10, 100)
    bill("bills/b.xml", 10, 250, month=2)
    assert spent() == 100 and "not the amounts, of a.xml" in rows()["b.xml"]["doubts"]


EDITS = {
    "a column": lambda table: [["paid", *row[:3], "", *row[3:]] for row in table],
    "a title": lambda table: [["Accounts, 2025"], [], *table],
    "fewer columns": lambda table: [row[:2] + row[4:] for row in table],
}


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_sheet_is_kept_and_is_not_taken_for_a_bill(edit, delimiter):
    bill("bills/a.xml", 10, 100)
    output = Path("bills/accounts.csv")
    make_accounts(None, "bills", output)
    table = list(csv.reader(output.read_text("utf-8-sig").splitlines()))
    with output.open("w", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(EDITS[edit](table))
    edited = output.read_bytes()
    for _ in range(2):
        assert list(make_accounts(None, "bills", output)) == ["a.xml"]
    assert Path("bills/accounts-old1.csv").read_bytes() == edited


def test_a_workbook_with_a_new_first_tab_is_still_ours():
    bill("bills/a.xml", 10, 100)
    make_accounts(None, "bills", "accounts.xlsx")
    book = openpyxl.load_workbook("accounts.xlsx")
    book.create_sheet("Summary", 0)
    book.save("accounts.xlsx")
    shutil.copy("accounts.xlsx", "bills/copy.xlsx")
    assert list(make_accounts(None, "bills", "accounts.xlsx")) == ["a.xml"]
    assert "Summary" in openpyxl.load_workbook("accounts-old1.xlsx")


def test_the_ledger_of_86fd389_is_checked_again_with_no_model():
    """The archive holds a deposit and its final invoice, which that release summed to 3,000."""
    zipfile.ZipFile(Path(__file__).with_name("bills_86fd389.zip")).extractall()
    assert sum(Decimal(row["total"]) for row in rows().values()) == 3000
    assert spent() == 2400 and len(rows()) == 2
