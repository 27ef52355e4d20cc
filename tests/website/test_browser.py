"""The site in a real browser: on a phone, by keyboard, and at a wrong address."""

from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from course_tools.authors import stamper
from helpers.config import files

REPOSITORY = "https://github.com/someone/course.git"
LESSONS = [lesson.stem for lesson in files.lessons()]

pytestmark = pytest.mark.slow


def test_a_phone_shows_the_way_to_lesson_00_with_no_scrolling(phone, site):
    phone.goto(site)
    link = phone.get_by_role("link", name="Read lesson 00")
    expect(link).to_be_in_viewport(ratio=1)
    link.click()
    expect(phone).to_have_url(f"{site}notebooks/{LESSONS[0]}.html")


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


WRONGLY_HINTED = """outputs => outputs.filter(output => {
    const hinted = getComputedStyle(output, "::before").content !== "none";
    return hinted !== output.scrollWidth > output.clientWidth + 1;
}).length"""
TWO_FRAMES = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


@pytest.mark.parametrize("lesson", [*LESSONS, f"ko/{LESSONS[3]}"])
def test_a_lesson_fits_a_phone_and_asks_nothing_of_another_host(phone, site, lesson):
    phone.goto(f"{site}notebooks/{lesson}.html")
    phone.evaluate(TWO_FRAMES)
    assert phone.locator(".output").evaluate_all(WRONGLY_HINTED) == 0
    assert phone.evaluate("document.documentElement.scrollWidth") <= phone.viewport_size["width"]
    texts = phone.locator(".output [style*='pre-wrap'], .output pre.lines")
    assert texts.count() and texts.evaluate_all(SQUEEZED) == []


def test_a_wide_output_says_that_it_scrolls_for_as_long_as_it_does(phone, site):
    phone.goto(f"{site}notebooks/{LESSONS[4]}.html")
    output = phone.locator(".output.has-more").first.element_handle()
    hint = "box => getComputedStyle(box, '::before').content"
    assert "Scroll sideways" in output.evaluate(hint)
    assert "gradient" in output.evaluate("box => getComputedStyle(box).maskImage")
    output.evaluate("box => box.scrollLeft = box.scrollWidth")
    phone.wait_for_function("box => getComputedStyle(box).maskImage === 'none'", arg=output)
    phone.set_viewport_size({"width": 1400, "height": 800})
    phone.wait_for_function(f"box => ({hint})(box) === 'none'", arg=output)


# Whether what has the focus is on the screen, and has a thick line around it.
FOCUS_SHOWS = """() => {
    let focused = document.activeElement;
    if (focused.matches(".md-option")) focused = focused.nextElementSibling;
    const style = getComputedStyle(focused), box = focused.getBoundingClientRect();
    return style.outlineStyle === "solid" && parseFloat(style.outlineWidth) >= 3
        && focused.checkVisibility({ opacityProperty: true, visibilityProperty: true })
        && box.height > 0 && box.right > 0 && box.left < innerWidth
        && box.bottom > 0 && box.top < innerHeight;
}"""


@pytest.mark.parametrize("width", [375, 1000, 1400])
def test_the_focus_can_be_seen_at_every_stop_from_the_top_to_the_first_code(page, site, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(f"{site}notebooks/{LESSONS[4]}.html")
    for _ in range(150):
        page.keyboard.press("Tab")
        page.wait_for_function(FOCUS_SHOWS, timeout=10_000)
        if page.locator(".highlight :focus").count():
            return
    pytest.fail("The focus never reached the lesson's code.")


def test_the_keyboard_opens_the_menu_of_a_narrow_window(phone, site):
    phone.goto(site)
    link = phone.locator(f".md-nav--primary a[href$='{LESSONS[3]}.html']")
    expect(link).to_be_hidden()
    phone.locator(".md-header [for=__drawer]").press("Enter")
    phone.locator("label.md-nav__link", has_text="First agents").press("Enter")
    expect(link).to_be_visible()
    link.press("Enter")
    expect(phone.locator("h1")).to_contain_text("03 ·")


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


def test_no_code_overflows_on_a_laptop(page, site):
    page.set_viewport_size({"width": 1280 - 15, "height": 800})  # Less a scroll bar.
    page.goto(f"{site}notebooks/{LESSONS[27]}.html")
    hidden = "boxes => boxes.map(box => box.scrollWidth - box.clientWidth)"
    assert set(page.locator("article pre > code").evaluate_all(hidden)) == {0}
