"""Lesson 22 on a folder of the reader's own, through papermill."""

import csv
import json
import shutil
from pathlib import Path

import nbformat
import papermill
import pytest

pytestmark = pytest.mark.slow


def test_the_readers_folder_comes_first_and_is_all_that_a_live_model_is_asked(go_live, folder):
    server = go_live("openai")
    (folder / "apps").symlink_to(Path(__file__).parents[2] / "apps")
    (folder / "my bills").mkdir()
    shutil.copy(folder / "data/paperwork/abroad/bills/201.pdf", folder / "my bills/a.pdf")
    lesson = nbformat.read(folder / "notebooks/22_capstone.ipynb", as_version=4)
    # nbval runs the slow cells that score the held-out bills.
    lesson.cells = [c for c in lesson.cells if "held-out" not in c.metadata.get("tags", [])]
    nbformat.write(lesson, folder / "lesson.ipynb")

    parameters = {"folder": "my bills", "output": "my bills/accounts.csv"}
    papermill.execute_notebook("lesson.ipynb", "out.ipynb", parameters, progress_bar=False)

    with open(folder / "my bills/accounts.csv", newline="", encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    truth = json.loads((folder / "data/paperwork/abroad/truth.json").read_bytes())["201.pdf"]
    assert (row["file"], row["total"], len(server.bodies)) == ("a.pdf", truth["total"], 1)
