"""The finished clerk, from a folder to a sheet, on a stand-in model."""

import datetime
import json
import os
import re
import shutil
import stat
import zipfile
from pathlib import Path

import openpyxl
import pytest
from bill_runs import GOOD, INVOICE, VALUES, Scripted, rows
from bill_texts import RIGHT
from reportlab.pdfgen.canvas import Canvas

import helpers
from apps.alfred.bills import accounts, checks, electronic
from data.paperwork.held_out.electronic import as_xml
from data.paperwork.held_out.generate import as_mail, with_xml
from helpers import CourseError
from helpers.config.settings import CHOICE_CHANGED

pytestmark = pytest.mark.slow


@pytest.fixture
def bills(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bills").mkdir()
    return Path("bills")


@pytest.fixture
def run(folder, server):
    os.environ.update(COURSE_PROVIDER="compatible", COURSE_BASE_URL=server.url, COURSE_MODEL="m")
    message = {"role": "assistant", "content": json.dumps(GOOD.reading)}
    server.raw = json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]})
    Path("bills").mkdir()
    Path("bills/good.txt").write_text(GOOD.pages[0])
    model = helpers.setup("22").chat_model(max_retries=0)
    return lambda output="accounts.csv", folder="bills", **more: accounts.make_accounts(
        model, folder, output, **more
    )


def pdf_of(text, author=""):
    canvas = Canvas("unused.pdf")
    canvas.setAuthor(author)
    for number, line in enumerate(text.splitlines()):
        canvas.drawString(50, 800 - 20 * number, line)
    return canvas.getpdfdata()


def with_doubted_amounts_aside(rows):
    for row in (row for row in rows.values() if row["doubts"]):
        for amount in ("net", "tax", "total"):
            row |= {amount: "", f"doubted {amount}": row[amount]}
    return rows


def only_entry(model):
    (entry,) = accounts.make_accounts(model, "bills", "accounts.csv").values()
    return entry


def test_every_file_gets_a_safe_row_and_no_bill_is_paid_for_twice(run, server):
    for clutter in (".DS_Store", "Thumbs.db", "old.xlsx"):
        Path("bills", clutter).write_text("Not a bill.")
    Path("bills/torn.pdf").touch()
    Path("bills/gone.pdf").symlink_to("nowhere")
    shutil.copy("bills/good.txt", "bills/=1+1 영수증.txt")
    shutil.copy("data/documents/cellar_book.pdf", "bills")
    for _ in range(2):
        run()
    good, long, gone, copy, table, torn = rows().values()
    assert (good["file"], good["total"], good["doubts"]) == ("'=1+1 영수증.txt", "600.00", "")
    assert "too long" in long["doubts"] and "does not exist" in gone["doubts"]
    assert "a copy of" in copy["doubts"] and copy["total"] == "" and "empty" in torn["doubts"]
    assert "spreadsheet" in table["doubts"]
    assert len(server.calls) == 1 and not [*Path().glob("*-old*")]


def test_a_workbook_is_real_and_holds_no_formula(run):
    Path("bills/good.txt").rename("bills/=1+1\x07.txt")
    run("accounts.xlsx")
    run("accounts.xlsx")
    file, _, date, _, _, total, *_ = openpyxl.load_workbook("accounts.xlsx").active[2]
    assert (file.value, file.data_type, total.value) == ("=1+1\ufffd.txt", "s", 600)
    assert date.value == datetime.datetime(2025, 1, 14)


def test_no_file_of_the_users_is_lost(run, server):
    Path("mine.csv").write_text("month,rent\n")
    with pytest.raises(CourseError, match="not a sheet that Alfred wrote"):
        run("mine.csv")
    assert Path("mine.csv").read_text() == "month,rent\n" and server.calls == []
    run()
    with open("accounts.csv", "a") as file:
        file.write("My note\n")
    run()
    assert "My note" in Path("accounts-old1.csv").read_text("utf-8")


def test_a_refusal_is_one_bills_doubt_and_an_outage_leaves_the_sheet_whole(
    run, server, monkeypatch
):
    run()
    Path("bills/new.txt").write_text(GOOD.pages[0].replace("Invoice 31", "Invoice 32"))
    server.status = 400
    run()
    assert "400" in rows()["new.txt"]["doubts"] and rows()["good.txt"]["doubts"] == ""
    before, server.status = Path("accounts.csv").read_bytes(), 503
    with pytest.raises(CourseError, match="The model failed"):
        run()
    server.status = 200
    with monkeypatch.context() as patch, pytest.raises(OSError):
        patch.setattr(os, "fsync", lambda _: os.close(-1))
        run()
    assert Path("accounts.csv").read_bytes() == before
    assert run()["new.txt"]["doubts"] == []


@pytest.mark.parametrize("code", ["settings_changed", None])
def test_changed_settings_stop_the_run_and_are_no_bills_doubt(bills, code):
    class Stale(Scripted):
        def invoke(self, messages):
            error = RuntimeError("Refused." if code else CHOICE_CHANGED)
            error.code, error.status_code = code, 400
            raise error

    (bills / "a.txt").write_text(GOOD.pages[0])
    with pytest.raises(CourseError, match=re.escape(CHOICE_CHANGED)):
        only_entry(Stale())
    assert not Path("accounts.csv").exists()
    assert only_entry(Scripted(GOOD.reading))["doubts"] == []


def test_a_person_corrects_and_clears_and_that_lasts(run, monkeypatch, capsys):
    Path("bills/good.txt").write_text(GOOD.pages[0].replace("£600", "£660"))
    typed = iter(
        ["totl=1", "total=ten", "total = 600", "date=2025-01-14", "tax=100", "net=500", "ok"]
    )
    monkeypatch.setattr("builtins.input", lambda prompt: next(typed))
    run(review=True)
    run()
    row = rows()["good.txt"]
    assert (row["total"], row["doubts"], row["reviewed"]) == ("600.00", "", "yes")
    assert "not on the bill" in row["cleared"] and "Not saved until" in capsys.readouterr().out


def test_the_model_is_told_what_failed_and_asked_for_that_again(bills):
    (bills / "a.txt").write_text(GOOD.pages[0])
    model = Scripted(GOOD.reading | {"date": "13 Feb 2025"}, {"date": "14 Jan 2025"})
    entry = only_entry(model)
    assert (entry["values"], entry["doubts"]) == (VALUES, [])
    assert model.forms[0]["total"]["enum"] == ["500.00", "100.00", "600.00", "200.00", "400.00"]
    assert list(model.forms[1]) == ["date"] and "Due 13 Feb 2025" in model.last_messages[1]


@pytest.mark.parametrize("chosen", ["600.00 = 500.00 + tax 100.00", "none"])
def test_asked_again_for_amounts_the_model_picks_a_whole_sum_or_declines(bills, chosen):
    (bills / "a.txt").write_text(GOOD.pages[0])
    model = Scripted(GOOD.reading | {"total": "400.00"}, {"sum": chosen})
    entry = only_entry(model)
    assert chosen in model.forms[1]["sum"]["enum"] and len(model.forms[1]["sum"]["enum"]) == 2
    assert (entry["values"] == VALUES) == (entry["doubts"] == []) == (chosen != "none")


def test_what_fails_twice_is_a_doubt_and_is_not_paid_for_again(bills):
    (bills / "a.txt").write_text(GOOD.pages[0])
    wrong = GOOD.reading | {"supplier": "Wayne Manor"}
    for model in (Scripted(wrong, wrong), Scripted()):
        assert "is the customer" in only_entry(model)["doubts"][0]


def test_struck_out_prices_and_raised_cents_are_read_as_a_person_would(bills):
    lines = ["Pan Shop Inc.", "Date: May 2, 2025", "Total $12<sup>99</sup> <del>$19.00</del>"]
    (bills / "a.html").write_text("".join(f"<p>{line}</p>" for line in lines))
    read = {"supplier": "Pan Shop Inc.", "date": "May 2, 2025", "taxes": [], "total": "12.99"}
    model = Scripted(GOOD.reading | read)
    entry = only_entry(model)
    assert (entry["values"]["total"], entry["values"]["currency"]) == ("12.99", "USD")
    assert (entry["doubts"], model.forms[0]["total"]["enum"]) == ([], ["12.99"])


@pytest.mark.parametrize("syntax", ["factur-x", "zugferd-1", "ubl"])
@pytest.mark.parametrize("ending", ["xml", "pdf", "eml", "pdf.eml"])
def test_an_electronic_invoice_needs_no_model(bills, syntax, ending):
    xml = as_xml(syntax, INVOICE)
    pdf = with_xml(pdf_of(GOOD.pages[0]), xml, "factur-x.xml")
    files = {"xml": xml, "pdf": pdf}
    files |= {"eml": as_mail({"a.xml": xml}), "pdf.eml": as_mail({"a.pdf": pdf})}
    (bills / f"a.{ending}").write_bytes(files[ending])
    entry = only_entry(Scripted())
    assert (entry["values"], entry["doubts"]) == (VALUES, [])


def test_an_invoice_is_taken_out_of_its_peppol_envelope(bills):
    invoice = re.sub(rb"<\?xml.*?\?>", b"", as_xml("ubl", INVOICE))
    tag = b"StandardBusinessDocument"
    (bills / "a.xml").write_bytes(b'<%b xmlns="urn:a"><Header/>%b</%b>' % (tag, invoice, tag))
    entry = only_entry(Scripted())
    assert (entry["values"], entry["doubts"]) == (VALUES, [])


@pytest.mark.parametrize("name", RIGHT)
def test_no_layout_is_taken_to_contradict_its_own_xml(name):
    bill = RIGHT[name]
    invoice = checks.check(bill.pages, bill.reading).values | {"number": "1", "type": "380"}
    assert electronic.check([invoice], bill.pages).doubts == []


@pytest.mark.parametrize("syntax", ["factur-x", "ubl"])
def test_an_electronic_credit_note_is_negative(bills, syntax):
    (bills / "a.xml").write_bytes(as_xml(syntax, INVOICE | {"total": "-600.00"}))
    entry = only_entry(Scripted())
    assert (entry["values"]["total"], entry["doubts"]) == ("-600.00", [])


@pytest.mark.parametrize(
    "change",
    [
        {"total": "500.00", "tax": "0.00"},
        {"tax": "90.00", "net": "510.00"},
        {"tax": "0.00", "net": "600.00"},
        {"date": "2025-01-15"},
        {"date": "2025-02-13"},
        {"currency": "EUR"},
        {"supplier": "Birch Tools Ltd"},
    ],
)
def test_xml_that_the_page_contradicts_is_doubted(bills, change):
    xml = as_xml("factur-x", INVOICE | change)
    (bills / "a.pdf").write_bytes(with_xml(pdf_of(GOOD.pages[0]), xml, "factur-x.xml"))
    assert f"gives the {next(iter(change))} as" in " ".join(only_entry(Scripted())["doubts"])


def test_the_xml_of_an_invoice_on_a_printed_credit_note_is_doubted(bills):
    pdf = pdf_of(GOOD.pages[0].replace("Invoice", "Credit note"))
    (bills / "a.pdf").write_bytes(with_xml(pdf, as_xml("factur-x", INVOICE), "factur-x.xml"))
    assert "credit note" in only_entry(Scripted())["doubts"][0]


FAULTY_XML = {
    "damaged": as_xml("ubl", INVOICE)[:-40],
    "lacks a date or an amount": as_xml("ubl", INVOICE | {"total": "NaN"}),
    "sums do not agree": as_xml("ubl", INVOICE | {"total": "601.00"}),
    "type, 325": as_xml("ubl", INVOICE).replace(b">380<", b">325<"),
    "more than one bill": as_mail(
        {f"{n}.xml": as_xml("ubl", INVOICE | {"number": n}) for n in ("1", "2")}
    ),
}


@pytest.mark.parametrize("doubt", FAULTY_XML)
def test_xml_that_is_no_single_sound_invoice_is_doubted(bills, doubt):
    (bills / "a").write_bytes(FAULTY_XML[doubt])
    assert doubt in " ".join(only_entry(Scripted())["doubts"])


def test_one_invoice_in_four_files_is_counted_once(run, monkeypatch):
    Path("bills/saved.pdf").write_bytes(pdf_of(GOOD.pages[0], author="again"))
    Path("bills/mail.eml").write_bytes(as_mail({"a.pdf": pdf_of(GOOD.pages[0])}))
    Path("bills/sent.xml").write_bytes(as_xml("ubl", INVOICE))
    Path("bills/next.txt").write_text(GOOD.pages[0].replace("Invoice 31", "Invoice 32"))
    entries = run()
    assert [name for name in entries if not entries[name]["doubts"]] == ["good.txt", "next.txt"]
    assert "copy of good.txt" in entries["sent.xml"]["doubts"][0]
    typed = iter(["ok", "quit"])
    monkeypatch.setattr("builtins.input", lambda prompt: next(typed))
    run(review=True)
    assert rows()["mail.eml"]["doubts"] == "" and "copy" in rows()["saved.pdf"]["doubts"]


def test_a_second_folder_adds_to_the_sheet(run):
    run()
    Path("feb").mkdir()
    Path("elsewhere").mkdir()
    Path("feb/link").symlink_to("../elsewhere")
    for number, name in enumerate(["feb/good.txt", "elsewhere/b.txt"]):
        Path(name).write_text(GOOD.pages[0].replace("Invoice 31", f"Invoice 4{number}"))
    Path("bills").rename("archived")
    for _ in range(2):
        run(folder="feb")
    assert list(rows()) == ["good.txt", str(Path("feb/good.txt").resolve()), "link/b.txt"]
    run(folder="archived")
    assert [row["doubts"] for row in rows().values()] == ["", "", ""]
    assert not [*Path().glob("*-old*")]


def test_a_row_goes_only_with_a_word_and_a_copy_and_all_stays_private(run, capsys):
    run("bills/accounts.csv")
    Path("bills/accounts.csv").chmod(0o600)
    Path("bills/good.txt").write_text(GOOD.pages[0].replace("Invoice 31", "Invoice 32"))
    for _ in range(2):
        assert list(run("bills/accounts.csv")) == ["good.txt"]
    assert capsys.readouterr().out.count("removed or replaced") == 1
    for name in ("accounts.csv", "accounts-old1.csv", ".accounts.csv.sqlite"):
        assert stat.S_IMODE(Path("bills", name).stat().st_mode) == 0o600


@pytest.mark.parametrize("release", ["137256d", "fec42f5"])
def test_an_earlier_ledger_keeps_its_corrections_and_the_rest_is_checked_again(bills, release):
    """Each archive holds three bills, and the ledger and sheet that the release wrote for them."""
    zipfile.ZipFile(Path(__file__).with_name(f"bills_{release}.zip")).extractall()
    before = with_doubted_amounts_aside(rows())
    as_printed = {"date": "14 May 2025", "net": "100.00", "tax_rate": "20", "taxes": ["20.00"]}
    model = Scripted(*[as_printed | {"total": "140.00", "sum": "none"}] * 3)
    for _ in range(2):
        accounts.make_accounts(model, "bills", "accounts.csv")
    assert before["corrected.txt"].items() <= rows()["corrected.txt"].items()
    assert rows()["corrected.txt"]["currency"] == "GBP"
    assert (rows()["entered.txt"]["date"], rows()["entered.txt"]["doubts"]) == ("2025-05-14", "")
    assert "sums do not agree" in rows()["waiting.txt"]["doubts"]
    # The first release entered the due date, and only that bill and the doubted one are sent.
    assert len(model.forms) == {"137256d": 3, "fec42f5": 2}[release]


@pytest.mark.parametrize("release", ["137256d", "fec42f5"])
def test_an_earlier_sheet_keeps_its_rows_when_another_folder_is_added(bills, release, monkeypatch):
    zipfile.ZipFile(Path(__file__).with_name(f"bills_{release}.zip")).extractall()
    before = with_doubted_amounts_aside(rows())
    Path("feb").mkdir()
    Path("feb/a.xml").write_bytes(as_xml("ubl", INVOICE))
    accounts.make_accounts(Scripted(), "feb", "accounts.csv")
    assert len(rows()) == 4 and all(row.items() <= rows()[n].items() for n, row in before.items())
    monkeypatch.setattr("builtins.input", lambda prompt: "ok")
    accounts.make_accounts(Scripted(), "feb", "accounts.csv", review=True)
    assert (rows()["waiting.txt"]["total"], rows()["waiting.txt"]["doubts"]) == ("140.00", "")
