"""Lesson 22 on a folder of the reader's own, and the clerk's schema under each hosted provider."""

import csv
import json
import shutil
from pathlib import Path

import nbformat
import papermill
import pytest

import helpers
from apps.alfred.bills.accounts import make_accounts

pytestmark = pytest.mark.slow

BILL = "din_letter_1.pdf"


@pytest.fixture
def truth(folder):
    """The true values of the one bill in "my bills"."""
    (folder / "my bills").mkdir()
    shutil.copy(folder / "data/paperwork/held_out/bills" / BILL, folder / "my bills/a.pdf")
    return json.loads((folder / "data/paperwork/held_out/truth.json").read_bytes())[BILL]


@pytest.mark.parametrize("provider", ["openai", "anthropic", "gemini"])
def test_a_hosted_provider_takes_the_schema(go_live, truth, provider):
    go_live(provider)
    model = helpers.setup("22").chat_model(temperature=0)
    entry = make_accounts(model, "my bills", "accounts.csv")["a.pdf"]
    assert (entry["values"]["total"], entry["doubts"]) == (truth["total"], [])


def test_the_readers_folder_comes_first_and_is_all_that_a_live_model_is_asked(
    go_live, folder, truth
):
    server = go_live("openai")
    (folder / "apps").symlink_to(Path(__file__).parents[2] / "apps")
    lesson = nbformat.read(folder / "notebooks/22_capstone.ipynb", as_version=4)
    # nbval runs the slow cells that score the held-out bills.
    lesson.cells = [c for c in lesson.cells if "held-out" not in c.metadata.get("tags", [])]
    nbformat.write(lesson, folder / "lesson.ipynb")

    parameters = {"folder": "my bills", "output": "my bills/accounts.csv"}
    papermill.execute_notebook("lesson.ipynb", "out.ipynb", parameters, progress_bar=False)

    with open(folder / "my bills/accounts.csv", newline="", encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert (row["file"], row["total"], len(server.bodies)) == ("a.pdf", truth["total"], 1)
