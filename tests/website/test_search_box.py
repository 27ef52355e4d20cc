"""The site's search in a real browser, in English and in Korean."""

import re
import tomllib
from pathlib import Path

import pytest
from playwright.sync_api import expect

from helpers.config.files import LESSONS

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def english(visitor, site):
    with visitor(search=True) as page:
        page.goto(f"{site}docs/which-lesson.html")
        yield page


@pytest.fixture(scope="module")
def korean(visitor, site):
    with visitor(search=True) as page:
        page.goto(f"{site}README.ko.html")
        yield page


def search(page, query):
    """The pages of the first three results."""
    box, status = page.locator(".md-search__input"), page.locator(".md-search-result__meta")
    box.focus()
    for text, wanted in [("", "Type to start|입력하세요"), (query, "matching document|일치하는")]:
        box.fill(text)
        box.press("End")  # The theme reads the box when a key comes up.
        expect(status).to_contain_text(re.compile(wanted))
    links = page.locator(".md-search-result__item > a:first-child")
    return links.evaluate_all("links => links.slice(0, 3).map(a => a.origin + a.pathname)")


def test_every_row_of_which_lesson_finds_its_lessons_in_the_first_three(english):
    rows = english.locator("article tbody tr").evaluate_all(
        """rows => rows.map(row => [
            row.cells[0].textContent,
            [...row.lastElementChild.querySelectorAll("a")].map(a => a.origin + a.pathname),
        ])"""
    )
    assert len(rows) > len(LESSONS)
    found = {query: search(english, query) for query, _ in rows}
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
        ("APITimeoutError", 20),
    ],
)
def test_a_pasted_error_half_a_word_or_a_typo_finds_its_lesson(english, site, query, lesson):
    assert f"{site}notebooks/{LESSONS[lesson]}.html" in search(english, query)


@pytest.mark.parametrize(
    ("query", "lesson"), [("RateLimitError", 20), ("REST API", 13), ("observability", 26)]
)
def test_the_usual_name_of_a_subject_finds_its_lesson_first(english, site, query, lesson):
    assert search(english, query)[0] == f"{site}notebooks/{LESSONS[lesson]}.html"


def test_a_preview_is_short_and_shows_the_word_that_was_found(english):
    search(english, "checkpointer")
    previews = english.locator(".md-search-result__article").evaluate_all(
        """hits => hits.map(hit => ({
            text: [...hit.childNodes].filter(part => !/^(H\\d|DIV|P)$/.test(part.nodeName))
                .map(part => part.textContent).join(""),
            marked: Boolean(hit.querySelector("mark")),
            isSection: Boolean(hit.querySelector("h2")),
        }))"""
    )
    assert 100 < max(len(preview["text"]) for preview in previews) < 200
    assert {preview["marked"] for preview in previews if preview["isSection"]} == {True}


def test_a_row_in_the_results_opens_the_section_that_answers_it_on_a_phone(visitor, site):
    with visitor(search=True, viewport={"width": 375, "height": 700}) as phone:
        phone.goto(site)
        phone.click(".md-header__button[for=__search]")
        search(phone, "RateLimitError")
        phone.locator(".md-search-result__link", has_text="RateLimitError").first.click()
        expect(phone.locator("article.md-content__inner h1")).to_contain_text("20 ·")
        expect(phone.locator("h2:target")).to_contain_text("errors to retry")
        expect(phone.locator("h2:target")).to_be_in_viewport()


@pytest.mark.parametrize(
    ("word", "forms", "lesson"),
    [
        ("리듀서", ["리듀서가", "리듀서를", "리듀서란", "리듀서에서는"], 1),
        ("스트리밍", ["스트리밍은", "스트리밍으로", "스트리밍하려면"], 2),
        ("도구", ["도구는", "도구들의", "도구입니다"], 3),
        ("ToolNode", ["ToolNode는", "ToolNode에서"], 4),
        ("대화 기록", ["대화 기록을", "대화기록"], 8),
        ("키", ["키를", "키가"], 0),
    ],
)
def test_a_korean_word_finds_the_same_with_any_particle(korean, site, word, forms, lesson):
    found = search(korean, word)
    assert f"{site}notebooks/ko/{LESSONS[lesson]}.html" in found
    assert {form: search(korean, form) for form in forms} == dict.fromkeys(forms, found)


def test_a_noun_that_ends_like_a_particle_is_kept_whole_and_found_with_particles(korean):
    search(korean, "결과")
    marked = set(korean.locator(".md-search-result mark").all_text_contents())
    assert "결과를" in marked and all(word.startswith("결과") for word in marked)


def test_a_lesson_is_listed_once_in_the_reader_s_language(english, korean, site):
    assert search(english, "ToolNode")[0] == f"{site}notebooks/{LESSONS[4]}.html"
    expect(english.locator(".md-search-result a[href*='/ko/']")).to_have_count(0)
    assert search(korean, "ToolNode")[0] == f"{site}notebooks/ko/{LESSONS[4]}.html"
    expect(korean.locator(f".md-search-result a[href*='notebooks/{LESSONS[4]}']")).to_have_count(0)


def test_the_other_language_is_found_when_only_it_has_the_answer(english, korean, site):
    assert search(korean, "observability")[0] == f"{site}notebooks/{LESSONS[26]}.html"
    assert f"{site}notebooks/ko/{LESSONS[1]}.html" in search(english, "리듀서를")


@pytest.mark.parametrize(
    ("query", "lessons"),
    [
        ("how do I make my chatbot remember previous messages", [1, 8]),
        ("chat history", [8]),
        ("hallucination", [6, 16]),
        ("jailbreak", [17]),
        ("reduce cost", [8]),
        ("persist state", [8]),
        ("add a system prompt", [0]),
        ("메모리를", [1, 8]),
    ],
)
def test_a_beginner_s_first_question_finds_its_lesson(english, query, lessons):
    assert lessons_found(english, query) & {*lessons}


def test_forty_five_of_fifty_questions_written_without_the_index_find_their_lesson(english):
    asked = tomllib.loads(Path(__file__).with_name("held_out.toml").read_text(encoding="utf-8"))
    missed = [
        query for query, right in asked.items() if not lessons_found(english, query) & {*right}
    ]
    assert len(asked) == 50 and len(missed) <= 5, missed


def lessons_found(page, query):
    return {int(n) for address in search(page, query) for n in re.findall(r"/(\d\d)_", address)}
