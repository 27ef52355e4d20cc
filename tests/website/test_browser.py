"""A stamped site in a real browser, served under a sub-path as GitHub Pages would serve it."""

import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from course_tools.authors import stamper
from helpers.config import files

REPOSITORY = "https://github.com/someone/course.git"
SUB_PATH = "teaching/course"
LESSONS = [lesson.stem for lesson in files.lessons()]
PHONE = {"width": 375, "height": 700}
BROWSER = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not BROWSER, reason="neither Chromium nor Chrome is on the PATH"),
]


class Host(SimpleHTTPRequestHandler):
    def send_error(self, code, *details):
        self.send_response(code)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(Path(self.directory, SUB_PATH, "404.html").read_bytes())

    def log_message(self, *details):
        pass


@pytest.fixture(scope="module")
def site(built, tmp_path_factory):
    """The address of the site's top folder."""
    served = tmp_path_factory.mktemp("served")
    shutil.copytree(built, served / SUB_PATH)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=served)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{SUB_PATH}/"
        server.shutdown()


@pytest.fixture(scope="module")
def visitor(site):
    """Opens a page, and fails if it asks for anything on another host. No such request is sent."""
    expect.set_options(timeout=30_000)

    @contextmanager
    def visit(**options):
        outside = []

        def refuse(route):
            outside.append(route.request.url)
            route.abort()

        with browser.new_context(**options) as context:
            context.route(lambda url: urlsplit(url).netloc != urlsplit(site).netloc, refuse)
            yield context.new_page()
        assert not outside

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=BROWSER)
        yield visit


@pytest.fixture
def page(visitor):
    with visitor() as page:
        yield page


@pytest.fixture
def phone(visitor):
    with visitor(viewport=PHONE) as page:
        yield page


def search(page, query):
    """The pages of the first three results."""
    box, status = (
        page.get_by_role("textbox", name="Search"),
        page.locator(".md-search-result__meta"),
    )
    box.click()
    for text, wanted in [("", "Type to start searching"), (query, "matching document")]:
        box.fill(text)
        box.press("End")  # The theme reads the box when a key comes up.
        expect(status).to_contain_text(wanted)
    links = page.locator(".md-search-result__item > a:first-child")
    return links.evaluate_all("links => links.slice(0, 3).map(a => a.origin + a.pathname)")


def test_every_row_of_which_lesson_finds_its_lessons_in_the_first_three(page, site):
    page.goto(f"{site}docs/which-lesson.html")
    rows = page.locator("article tbody tr").evaluate_all(
        """rows => rows.map(row => [
            row.cells[0].textContent,
            [...row.lastElementChild.querySelectorAll("a")].map(a => a.origin + a.pathname),
        ])"""
    )
    assert len(rows) > len(LESSONS)
    found = {query: search(page, query) for query, _ in rows}
    assert {query: found[query] for query, links in rows if {*links} - {*found[query]}} == {}


@pytest.mark.parametrize(
    ("query", "lesson"),
    [
        ("langgraph.errors.GraphRecursionError: Recursion limit of 25 reached without hitting", 4),
        ("RuntimeError: asyncio.run() cannot be called from a running event loop", 2),
        ("ModuleNotFoundError: No module named 'helpers'", 0),
        ("how to stream", 2),
        ("kill -9", 20),
        ("supers", 14),
        ("idempotancy key", 20),
    ],
)
def test_a_pasted_error_half_a_word_or_a_typo_finds_its_lesson(page, site, query, lesson):
    page.goto(site)
    assert f"{site}notebooks/{LESSONS[lesson]}.html" in search(page, query)


def test_a_row_in_the_results_opens_its_lesson_on_a_phone(phone, site):
    phone.goto(site)
    phone.click(".md-header__button[for=__search]")
    search(phone, "something happened twice")
    phone.locator(".md-search-result__link[href*='11_human'][href*='#row-']").first.click()
    expect(phone.locator("article.md-content__inner h1")).to_contain_text("11 ·")


def test_a_lesson_can_be_downloaded_and_says_how_to_get_the_course(page, site, course):
    name = f"{LESSONS[4]}.ipynb"
    page.goto(f"{site}notebooks/{LESSONS[4]}.html")
    with page.expect_download() as started:
        page.get_by_role("link", name="Download this notebook").click()
    assert started.value.suggested_filename == name
    assert started.value.path().read_bytes() == (course / "notebooks" / name).read_bytes()
    expect(page.locator(".get-the-course")).to_contain_text(f"git clone {REPOSITORY}")
    colab = f"{stamper.COLAB}/github/someone/course/blob/main/notebooks/{name}"
    expect(page.get_by_role("link", name="Open in Colab")).to_have_attribute("href", colab)


# Text that is wrapped into a narrow column, or that runs out of its box.
SQUEEZED = """outputs => outputs.filter(text => {
    const width = text.clientWidth;
    const lines = text.clientHeight / parseFloat(getComputedStyle(text).lineHeight);
    return (lines > 1.5 && width < 220) || text.scrollWidth > width + 1;
}).map(text => text.textContent)"""


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson_fits_a_phone_and_asks_nothing_of_another_host(phone, site, lesson):
    phone.goto(f"{site}notebooks/{lesson}.html")
    assert phone.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    texts = phone.locator(".output [style*='pre-wrap'], .output pre.lines")
    assert texts.count() and texts.evaluate_all(SQUEEZED) == []


@pytest.mark.parametrize("missing", ["gone.html", "notebooks/no/such/folder/"])
def test_the_404_page_leads_back_to_the_site(phone, site, missing):
    assert phone.goto(site + missing).status == 404
    expect(phone.get_by_role("heading")).to_have_text("Page not found")
    link = phone.get_by_role("link", name="Which lesson?")
    expect(link).to_have_js_property("href", urljoin(site, "docs/which-lesson.html"))
    link.click()
    expect(phone.locator("h1")).to_contain_text("Which lesson?")


def test_these_tests_would_notice_a_request_to_another_host(visitor, site, closed_host):
    with pytest.raises(AssertionError, match=closed_host), visitor() as page:
        page.goto(site)
        page.evaluate("url => fetch(url).catch(() => null)", f"http://{closed_host}/badge.svg")
