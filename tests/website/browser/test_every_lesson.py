"""Every notebook that has the button, run in Chromium from the built site."""

import re

import nbformat
import pytest

from course_tools.authors.edits import edits_in
from helpers import exercises
from helpers.config import files
from website.browser import driver, notebooks

OFFERED = notebooks.offered()
SHORT_PATH = ["00", "01", "03", "04", "10", "11", "p1"]


def text_of(cell):
    texts = (
        output.get("text") or "\n".join(output.get("traceback") or [])
        if "data" not in output
        else output.data.get("text/plain", "") + "\n"
        for output in cell.outputs
    )
    return "".join(texts).rstrip()


def can_run(code):
    return not any(text in code for text in notebooks.LIMITS["cells"])


def test_twenty_lessons_have_the_button_and_the_short_path_in_both_languages():
    assert len({path.stem for path in OFFERED} & {*files.LESSONS}) >= 20
    having = {(path.name[:2], language) for path, language in OFFERED.items()}
    assert having >= {(number, language) for number in SHORT_PATH for language in ("en", "ko")}


def test_each_limit_names_a_cell_that_exists():
    assert {cell["text"] for cell in notebooks.cells_that_cannot_run()} == {
        *notebooks.LIMITS["cells"]
    }


@pytest.mark.slow
@pytest.mark.parametrize("path", OFFERED, ids=notebooks.name_of)
def test_it_gives_its_stored_outputs_and_its_edits_and_solutions_work(page, site, path):
    page.goto(f"{site}{notebooks.name_of(path).removesuffix('.ipynb')}.html")
    page.locator(".get-the-course .md-button--primary").click()
    driver.wait_for_python(page)
    before, after = driver.notebook_in(page), driver.run_all(page)
    stored = nbformat.read(path, as_version=4)

    for original, unrun, cell in zip(stored.cells, before.cells, after.cells, strict=True):
        if cell.cell_type != "code":
            continue
        if not can_run(cell.source):
            assert "does not run in a browser" in text_of(unrun) == text_of(cell)
        elif cell.source == "helpers.choose_provider()":
            assert "For a live model, get the course" in text_of(cell)
        else:
            assert not unrun.outputs and text_of(cell) == text_of(original), cell.source
            if any("drawing" in output.get("metadata", {}) for output in original.outputs):
                assert any("image/svg" in str(output.get("data")) for output in cell.outputs)
    if OFFERED[path] != "en":
        return

    for edit in edits_in(stored) if path.stem in files.LESSONS else []:
        if all(map(can_run, edit.originals)):
            shown = " ".join("".join(driver.run(page, code) for code in edit.edited).split())
            assert [words for words in edit.quoted if words not in shown] == [], shown
            for code in edit.originals:
                driver.run(page, code)
    for cell in stored.cells:
        if check := re.search(r'^helpers\.check\("(.+?)".*', cell.source, re.MULTILINE):
            solved = f"{exercises.read_solution(check[1])[1]}\n{check[0]}"
            assert re.search(rf"^{check[1]} +passed", shown := driver.run(page, solved), re.M), (
                shown
            )
