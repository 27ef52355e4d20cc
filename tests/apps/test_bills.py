"""The finished clerk: its rules on bills as text, and its ledger and sheet on a stand-in model."""

import csv
import datetime
import json
import os
import re
import shutil
import sqlite3
from pathlib import Path

import openpyxl
import pytest
from bill_texts import DOUBTED, ENTERED, REFUNDS
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, StateGraph
from langgraph.types import interrupt
from typing_extensions import TypedDict

import helpers
from apps.alfred.bills import accounts, evidence, sheet
from apps.alfred.files import fingerprint
from helpers import CourseError
from helpers.documents import UNREAD

GOOD = ENTERED["a swapped date is not proved by the due date"][0]


def pages_of(text):
    text = re.sub(r"[][]", "", text).replace("<unread>", UNREAD)
    return [page.replace(" | ", "\n") for page in text.split(" || ")]


def read(text):
    return evidence.read(pages_of(text), re.search(r"\[(.*)\]", text)[1], "", "", "")


@pytest.mark.parametrize("name", ENTERED)
def test_a_bill_is_read_from_its_own_labels_and_sums(name):
    values, _, doubts = read(ENTERED[name][0])
    found = " ".join(values[field] for field in ("date", "tax", "total", "currency"))
    assert (found, doubts) == (ENTERED[name][1], [])


@pytest.mark.parametrize("doubt", DOUBTED)
def test_what_the_bill_does_not_settle_is_doubted(doubt):
    assert doubt in " ".join(read(DOUBTED[doubt]).doubts)


@pytest.mark.parametrize("text", REFUNDS)
def test_a_credit_note_is_negative_and_doubted(text):
    values, _, doubts = read(f"[Kiosk] | 13/04/2025 | {text}")
    assert values["total"] == "-11.90" and "credit note" in doubts[0]


@pytest.mark.parametrize(
    ("head", "suggested", "printed"),
    [
        ("청구서 푸른상사", "청구서 푸른상사", "푸른상사"),
        ("有限会社あおば", "あおば", "有限会社あおば"),
        ("Birch Tools, Inc. INVOICE", "Birch Tools", "Birch Tools, Inc."),
        ("Müller Feinkost", "Müler Feinkost", "Müller Feinkost"),
    ],
)
def test_the_supplier_is_named_as_it_is_printed(head, suggested, printed):
    text = f"{head}\n서울 중앙로 88 작성일자 2025년 8월 12일\nTotal 12.00"
    values, _, doubts = evidence.read([text], suggested, "", "", "")
    assert (values["supplier"], values["date"], doubts) == (printed, "2025-08-12", [])


def test_a_value_on_the_wrong_line_proves_nothing():
    values, quotes, _ = read(GOOD)
    assert quotes["total"] == "page 1: Total $2,574.00" and "Invoice date" in quotes["date"]
    for slip in [{"date": "2025-06-02"}, {"total": "2400.00", "tax": "0.00"}, {"currency": "EUR"}]:
        _, quotes, doubts = evidence.check(pages_of(GOOD), values | slip)
        assert len(doubts) == len(slip) and not any(quotes[field] for field in slip)


def test_in_an_unknown_language_the_models_values_count_if_the_sums_agree():
    text = "Kedai Bunga\n14.02.2025\n28.02.2025\nHarga 100,00\nCukai 6% 6,00\nJumlah 106,00"
    values, _, doubts = evidence.read([text], "Kedai Bunga", "14.02.2025", "6,00", "106,00")
    assert (values["date"], values["net"], doubts) == ("2025-02-14", "100.00", [])
    for date, total in [("28.02.2025", "106,00"), ("14.02.2025", "100,00")]:
        assert evidence.read([text], "Kedai Bunga", date, "6,00", total).doubts


@pytest.fixture
def run(folder, server):
    os.environ.update(COURSE_PROVIDER="compatible", COURSE_BASE_URL=server.url, COURSE_MODEL="m")
    copied = json.dumps({"supplier": "Birch Tools Inc.", "date": "", "tax": "", "total": ""})
    choice = {"message": {"role": "assistant", "content": copied}, "finish_reason": "stop"}
    server.raw = json.dumps({"choices": [choice]})
    Path("bills").mkdir()
    Path("bills/good.txt").write_text(pages_of(GOOD)[0])
    model = helpers.setup("22").chat_model(max_retries=0)
    return lambda output="accounts.csv", **more: accounts.make_accounts(
        model, "bills", output, **more
    )


def rows(path="accounts.csv"):
    with open(path, newline="", encoding="utf-8-sig") as file:
        return {row["file"]: row for row in csv.DictReader(file)}


def test_every_file_gets_a_safe_row_and_no_bill_is_paid_for_twice(run, server):
    for clutter in (".DS_Store", "Thumbs.db", "old.xlsx"):
        Path("bills", clutter).write_text("Not a bill.")
    Path("bills/torn.pdf").touch()
    Path("bills/gone.pdf").symlink_to("nowhere")
    shutil.copy("bills/good.txt", "bills/=1+1 영수증.txt")
    shutil.copy("data/documents/cellar_book.pdf", "bills")
    for _ in range(2):
        run()
    good, long, gone, copy, torn = rows().values()
    assert (good["file"], good["total"], good["doubts"]) == ("'=1+1 영수증.txt", "2574.00", "")
    assert "too long" in long["doubts"] and "does not exist" in gone["doubts"]
    assert "a copy of" in copy["doubts"] and copy["total"] == "" and "empty" in torn["doubts"]
    assert len(server.calls) == 1 and not [*Path().glob("*-old*")]


def test_a_workbook_is_real_and_holds_no_formula(run):
    Path("bills/good.txt").rename("bills/=1+1\x07.txt")
    run("accounts.xlsx")
    run("accounts.xlsx")
    file, _, date, _, _, total, *_ = openpyxl.load_workbook("accounts.xlsx").active[2]
    assert (file.value, file.data_type, total.value) == ("=1+1\ufffd.txt", "s", 2574)
    assert date.value == datetime.datetime(2025, 2, 6)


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
    Path("bills/new.txt").write_text(pages_of(GOOD)[0] + "\nThank you")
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


def test_a_person_corrects_and_clears_and_that_lasts(run, monkeypatch, capsys):
    Path("bills/good.txt").write_text(pages_of(GOOD)[0].replace("2,574", "2,547"))
    typed = iter(["totl=1", "total=ten", "total = 2574", "net=2400", "ok"])
    monkeypatch.setattr("builtins.input", lambda prompt: next(typed))
    run(review=True)
    run()
    row = rows()["good.txt"]
    assert (row["total"], row["doubts"], row["reviewed"]) == ("2574.00", "", "yes")
    assert "2547.00" in row["cleared"] and "Not saved until" in capsys.readouterr().out


class OldEntry(TypedDict, total=False):
    file: str
    pages: list
    values: dict
    quotes: dict
    doubts: list
    reviewed: bool


def test_an_earlier_ledger_keeps_its_corrections_and_the_rest_is_checked_again(run, server):
    """The ledger comes from a graph with the first release's state and nodes."""
    old = StateGraph(OldEntry).add_node("check", lambda entry: {}).add_edge(START, "check")
    old.add_node("review", lambda entry: interrupt(entry["doubts"]))
    old.add_conditional_edges("check", lambda entry: "review" if entry["doubts"] else "__end__")
    wrong = {
        "supplier": "Birch Tools Inc.",
        "date": "2025-06-02",
        "net": "2400.00",
        "tax": "174.00",
    }
    wrong["total"] = "2574.00"
    entries = {"good": {}, "doubted": {"doubts": ["False."]}, "corrected": {"reviewed": True}}
    with sqlite3.connect(".accounts.csv.sqlite", check_same_thread=False) as connection:
        for name, more in entries.items():
            Path(f"bills/{name}.txt").write_text(name)
            entry = {"file": name, "pages": pages_of(GOOD), "values": wrong, "doubts": [], **more}
            thread = {"configurable": {"thread_id": fingerprint(Path(f"bills/{name}.txt"))}}
            old.compile(SqliteSaver(connection)).invoke(entry, thread)
    Path("accounts.csv").write_text(",".join(f'"{c}"' for c in sheet.COLUMNS[:13]), "utf-8-sig")
    run()
    assert [(row["date"], row["doubts"], row["currency"]) for row in rows().values()] == [
        ("2025-06-02", "", "USD"),
        *[("2025-02-06", "", "USD")] * 2,
    ]
    assert server.calls == []
