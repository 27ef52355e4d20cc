"""Lesson 22 on a folder of the reader's own, through papermill."""

import csv
import shutil

import nbformat
import papermill

# Runs in the lesson's kernel, after its last cell.
AFTERWARDS = """
import pytest

def doubts_on(text, net, tax, total):
    values = dict(supplier="Finch", date="2025-01-02", net=net, tax=tax, total=total)
    return check({"values": values, "pages": [f"Finch\\n2 January 2025\\n{text}"]})["doubts"]

sums = "Net 1,000.00\\nVAT 200.00\\nTotal "
assert doubts_on(sums + "£1,200.00", "1000.00", "200.00", "1200.00") == []
assert doubts_on(sums + "£1,200.00", "200.00", "1000.00", "1200.00")
assert doubts_on("Balance due 0.00", "0.00", "0.00", "0.00")
for refund in ["-1,200.00", "-£1,200.00", "−1,200.00", "(1,200.00)", "1,200.00-", "1,200.00 CR"]:
    assert doubts_on(sums + refund, "1000.00", "200.00", "1200.00"), refund

sent_to_model.clear()
good = my_drawer / "2024/plants.pdf"
for slip in [{"totl": "1.00"}, {"total": "ten"}]:
    with pytest.raises(ValidationError):
        correct(good, my_ledger, **slip)
assert len(correct(good, my_ledger, total="54.35")) == 2
assert correct(good, my_ledger, total="45.35") == []
good.rename(my_drawer / "=1+1 영수증.PDF")
typed = dict(supplier="@Finch", date="2025-01-02", net="-5", tax="-1", total="-6")
assert correct(my_drawer / "torn.pdf", my_ledger, **typed)
write_csv(process(my_drawer, my_ledger), sheet)
assert sent_to_model == []
"""


def test_every_bill_gets_a_safe_row_and_corrections_last(folder):
    bills = folder / "my bills"
    (bills / "2024").mkdir(parents=True)
    for clutter in (".DS_Store", "2024/Thumbs.db", "desktop.ini", "accounts.csv"):
        (bills / clutter).write_text("Not a bill.")
    (bills / "torn.pdf").touch()
    (bills / "gone.pdf").symlink_to("nowhere")
    for name in ("2024/plants.pdf", "plants (1).pdf"):
        shutil.copy(folder / "data/paperwork/practice/002_bill.pdf", bills / name)
    shutil.copy(folder / "data/documents/cellar_book.pdf", bills)
    lesson = nbformat.read(folder / "notebooks/22_capstone.ipynb", as_version=4)
    # nbval runs the slow cells that score the held-out bills.
    lesson.cells = [c for c in lesson.cells if "held-out" not in c.metadata.get("tags", [])]
    lesson.cells.append(nbformat.v4.new_code_cell(AFTERWARDS))
    nbformat.write(lesson, folder / "lesson.ipynb")

    parameters = {"folder": "my bills", "output": "my bills/accounts.csv"}
    papermill.execute_notebook("lesson.ipynb", "out.ipynb", parameters, progress_bar=False)

    with open(bills / "accounts.csv", newline="", encoding="utf-8-sig") as file:
        good, long, gone, copy, typed = csv.DictReader(file)
    assert (good["file"], good["reviewed"]) == ("'=1+1 영수증.PDF", "yes")
    assert (good["total"], good["total from"]) == ("45.35", "page 1: Balance due 45.35")
    assert "bytes" in long["doubts"] and "does not exist" in gone["doubts"]
    assert "a copy of" in copy["doubts"] and copy["total"] == ""
    assert (typed["supplier"], typed["total"], typed["reviewed"]) == ("'@Finch", "-6.00", "yes")
