"""The Korean edition on the site, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from helpers.config.files import LESSONS

pytestmark = pytest.mark.slow

KOREAN = re.compile("[가-힣]")


def follow(link):
    """As a reader who knows no English would."""
    expect(link).to_contain_text(KOREAN)
    link.click()
    expect(link.page.locator("html")).to_have_attribute("lang", "ko")


def test_a_reader_goes_from_the_korean_readme_to_an_exercise_in_lesson_03(page, site, course):
    page.goto(f"{site}README.ko.html")
    follow(page.locator(f"article a[href$='{LESSONS[3]}.html']").first)
    expect(page.locator("article h1")).to_contain_text(re.compile("03 · [가-힣]"))
    follow(page.locator(".md-sidebar--secondary").get_by_role("link", name="연습 문제"))
    expect(page.locator("h2:target")).to_have_id("연습-문제")

    task = page.locator("h2:target + p")
    expect(task).to_be_in_viewport()
    expect(task).to_contain_text(KOREAN)
    cell = page.locator("h2:target ~ .highlight").first
    expect(cell).to_contain_text('helpers.check("03.scale"')
    solution = page.locator("h2:target ~ details").first
    expect(solution.locator("pre")).to_be_hidden()
    follow(solution.locator("summary"))
    expect(solution.locator("pre")).to_contain_text("def scale")

    expect(page.locator(".get-the-course")).to_contain_text("make lab EDITION=ko")
    with page.expect_download() as started:
        follow(page.locator(".md-button[download]"))
    notebook = course / f"notebooks/ko/{LESSONS[3]}.ipynb"
    assert started.value.path().read_bytes() == notebook.read_bytes()


@pytest.mark.parametrize(
    ("english", "korean"),
    [
        ("index.html", "README.ko.html"),
        (f"notebooks/{LESSONS[3]}.html", f"notebooks/ko/{LESSONS[3]}.html"),
    ],
)
def test_the_switch_leads_to_the_same_page_and_back(phone, site, english, korean):
    phone.goto(site + english)
    follow(phone.locator("header").get_by_role("link", name="한국어"))
    expect(phone).to_have_url(site + korean)
    phone.locator("header").get_by_role("link", name="English").click()
    expect(phone).to_have_url(site + english)
    expect(phone.locator("html")).to_have_attribute("lang", "en")


def test_the_switch_on_a_page_with_no_translation_leads_to_the_korean_readme(page, site):
    page.goto(f"{site}notebooks/{LESSONS[14]}.html")
    follow(page.locator("header").get_by_role("link", name="한국어"))
    expect(page).to_have_url(f"{site}README.ko.html")
    follow(page.get_by_role("link", name="00강 읽기"))
    expect(page).to_have_url(f"{site}notebooks/ko/{LESSONS[0]}.html")


def test_the_korean_menu_is_korean_and_lesson_13_leads_on_to_the_english_14(page, site):
    page.goto(f"{site}notebooks/ko/{LESSONS[13]}.html")
    lessons = page.locator(".md-nav--primary a.md-nav__link:not([href^='#'])").all_text_contents()
    assert len(lessons) > 14 and all(map(KOREAN.search, lessons))
    page.locator(".md-footer__link--next").click()
    expect(page).to_have_url(f"{site}notebooks/{LESSONS[14]}.html")
    expect(page.locator(".md-nav--primary")).not_to_contain_text(KOREAN)
