"""A reader's work in the browser: it is checked, kept, counted, downloaded and started afresh."""

import json
import shutil
import subprocess
import sys
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from helpers import exercises
from website.browser import driver

pytestmark = pytest.mark.slow

LESSON = "notebooks/00_setup.ipynb"
RIGHT = exercises.read_solution("00.briefing")[1]
WRONG = "def briefing(guest, question): return []"


def open_lesson(page, site):
    page.goto(f"{site}run/notebooks/index.html?path={LESSON}")
    driver.wait_for_python(page)


def exercise_in(page):
    return page.locator(".jp-CodeCell", has_text='helpers.check("00.briefing"')


def go_to_the_exercise(page):
    place = next(
        number
        for number, cell in enumerate(driver.notebook_in(page).cells)
        if cell.metadata.get("course") == {"answer": "00.briefing"}
    )
    page.evaluate("place => jupyterapp.shell.currentWidget.content.scrollToItem(place)", place)


def answer(page, code):
    go_to_the_exercise(page)
    exercise_in(page).locator(".cm-content").click()
    page.keyboard.press("Control+A")
    page.keyboard.insert_text(f'{code}\n\nimport helpers\nhelpers.check("00.briefing", briefing)')
    page.keyboard.press("Control+Enter")


def wait_until_saved(page):
    page.wait_for_function(f"!{driver.MODEL}.dirty")


def download(page):
    with page.expect_download() as started:
        page.get_by_role("button", name="Download my work").click()
    page.get_by_role("button", name="Close").click()
    return started.value.path()


def test_an_answer_is_checked_kept_counted_and_started_afresh(page, site, course, tmp_path):
    open_lesson(page, site)
    answer(page, WRONG)
    expect(exercise_in(page)).to_contain_text("not yet.")
    answer(page, RIGHT)
    expect(exercise_in(page)).to_contain_text("passed.")
    wait_until_saved(page)

    open_lesson(page, site)
    go_to_the_exercise(page)
    expect(exercise_in(page)).to_contain_text("passed.")
    page.get_by_role("button", name="My progress").click()
    expect(page.get_by_role("row", name="00 ·")).to_contain_text("1 / 3")
    expect(page.get_by_role("row", name="01 ·")).to_contain_text("0 / 3")
    page.get_by_role("button", name="Close").click()

    for folder in ("notebooks", "exercises", "data/recordings"):
        shutil.copytree(course / folder, tmp_path / folder)
    with ZipFile(download(page)) as work:
        assert work.namelist() == [LESSON]
        work.extractall(tmp_path)
    command = [sys.executable, "-m", "course_tools", "progress"]
    assert "You have solved 1 of" in subprocess.check_output(command, cwd=tmp_path, text=True)

    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Start afresh").click()
    page.wait_for_function(f"!{driver.MODEL}.toString().includes('passed.')")
    wait_until_saved(page)
    with ZipFile(download(page)) as work:
        assert work.namelist() == ["notebooks/00_setup-old1.ipynb"]
        assert b"passed." in work.read(work.namelist()[0])


def test_an_answer_and_a_cell_of_one_s_own_survive_a_new_release(page, site, built):
    open_lesson(page, site)
    answer(page, RIGHT)
    expect(exercise_in(page)).to_contain_text("passed.")
    page.keyboard.press("b")
    page.keyboard.press("Enter")
    page.keyboard.insert_text("my_own = 1")
    wait_until_saved(page)

    notebook = json.loads((built / "run/files" / LESSON).read_bytes())
    lessons = json.loads((built / "run/lessons.json").read_bytes())
    notebook["metadata"]["course"]["release"] = lessons["lessons"][LESSON]["release"] = "next"
    notebook["cells"][0]["source"] = "# A new title"
    for cell in notebook["cells"]:
        cell["id"] += "-new"
    page.route(f"**/run/files/{LESSON}*", lambda route: route.fulfill(json=notebook))
    page.route("**/run/lessons.json", lambda route: route.fulfill(json=lessons))

    open_lesson(page, site)
    assert any(RIGHT in cell.source for cell in driver.notebook_in(page).cells)
    page.get_by_role("button", name="This lesson has changed").click()
    expect(page.get_by_role("button", name="This lesson has changed")).to_have_count(0)
    open_lesson(page, site)
    expect(page.get_by_role("button", name="This lesson has changed")).to_have_count(0)
    sources = [cell.source for cell in driver.notebook_in(page).cells]
    assert sources[0] == "# A new title" and len(sources) == len(notebook["cells"]) + 1
    assert RIGHT in sources[sources.index("my_own = 1") - 1]


def test_what_a_browser_cannot_do_is_explained_with_no_traceback(page, site):
    open_lesson(page, site)
    driver.run(page, 'import helpers, httpx, subprocess, threading; helpers.setup("00_setup")')
    for code in [
        "subprocess.run(['ls'])",
        "threading.Thread(target=print).start()",
        "input()",
        "!ls",
        "%pip install numpy",
        "helpers.choose_provider('openai')",
        f"httpx.get('{site}')",
    ]:
        shown = driver.run(page, code)
        assert "`make lab`" in shown and "Traceback" not in shown, (code, shown)


@pytest.mark.parametrize(
    ("link", "address"),
    [
        ("glossary", "docs/glossary.html"),
        ("get the course", "index.html"),
        ("01 · A first graph", "run/notebooks/index.html?path=notebooks/01_first_graph.ipynb"),
    ],
)
def test_a_link_in_a_notebook_leads_to_its_page(page, site, link, address):
    page.goto(f"{site}run/notebooks/index.html?path={LESSON}")
    driver.wait_for_python(page)
    if link.startswith("01"):
        go_to_the_exercise(page)
    with page.expect_popup() as opened:
        page.locator(".jp-RenderedMarkdown a", has_text=link).first.click()
    expect(opened.value).to_have_url(site + address)


def test_a_lesson_with_no_button_says_why(page, site):
    page.goto(f"{site}notebooks/22_capstone.html")
    expect(page.locator(".get-the-course")).to_contain_text("This lesson needs OCR")
    expect(page.get_by_role("link", name="Run in your browser")).to_have_count(0)
