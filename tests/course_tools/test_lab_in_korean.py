"""A reader's way from `course lab --edition ko` to a solved exercise, in a real browser."""

import os
import shutil
import socket
import subprocess
import sys

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from helpers import exercises
from helpers.config import files
from helpers.servers import kill_family

ROOT = files.course_folder()
COURSE = [sys.executable, "-m", "course_tools"]
BROWSER = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not BROWSER, reason="neither Chromium nor Chrome is on the PATH"),
]


@pytest.fixture
def address(folder):
    shutil.copytree(ROOT / "notebooks/ko", folder / "notebooks/ko")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = ["--edition=ko", f"--port={port}", "--no-browser", "--IdentityProvider.token=ours"]
    lab = subprocess.Popen([*COURSE, "lab", *options], env={**os.environ, "HOME": str(folder)})
    try:
        transport = httpx.HTTPTransport(retries=8)  # Until it listens.
        with httpx.Client(transport=transport, trust_env=False, timeout=60) as client:
            client.get(f"http://127.0.0.1:{port}/api")
        yield f"http://127.0.0.1:{port}/?token=ours"
    finally:
        kill_family(lab)


@pytest.fixture
def page(address):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=BROWSER)
        # JupyterLab draws only the cells that are in view, so the window holds a whole lesson.
        page = browser.new_page(viewport={"width": 1100, "height": 16_000})
        page.set_default_timeout(90_000)
        page.goto(address)
        yield page
        browser.close()


def test_a_reader_follows_the_links_to_lesson_03_and_solves_an_exercise(page):
    page.get_by_text("An update of the course waits").wait_for()  # This copy lacks its apps.
    notebook = page.locator(".jp-NotebookPanel:visible")
    for number in ("01", "02", "03"):
        notebook.get_by_role("link", name=f"{number} · ").last.click()
        notebook.get_by_role("heading", name=f"{number} · ").wait_for()
    notebook.get_by_role("heading", name="연습 문제").wait_for()

    cell = notebook.locator(".jp-CodeCell", has_text='check("03.scale"')
    answer = exercises.read_solution("03.scale")[1]
    cell.get_by_role("textbox").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(f'{answer}\nhelpers.check("03.scale", scale)')
    page.get_by_text("Python 3 (ipykernel) | Idle").wait_for()
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.get_by_text("Run All Cells", exact=True).click()
    expect(cell.locator(".jp-OutputArea")).to_contain_text("passed", timeout=90_000)

    with page.expect_response(
        lambda response: response.request.method == "PUT" and "/contents/" in response.url
    ):
        page.keyboard.press("ControlOrMeta+s")
    said = subprocess.run([*COURSE, "progress"], capture_output=True, text=True).stdout
    assert "You have solved 1 of" in said and "in notebooks/ko/03_tool_binding.ipynb" in said
