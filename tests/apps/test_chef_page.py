"""The chef's page, in a real browser."""

import shutil

import pytest
from kitchen import Kitchen
from playwright.sync_api import expect, sync_playwright

BROWSER = (
    shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
)
expect.set_options(timeout=30_000)


pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not BROWSER, reason="neither Chromium nor Chrome is on the PATH"),
]


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    database = f"sqlite:///{tmp_path_factory.mktemp('chef')}/chats.db"
    with Kitchen(database, CHEF_API_KEY="saffron") as chef, sync_playwright() as playwright:
        chef.client.headers["Authorization"] = "Bearer saffron"
        yield chef, playwright.chromium.launch(executable_path=BROWSER)


@pytest.fixture
def chef(running):
    running[0].model.reset()
    return running[0]


@pytest.fixture
def page(running, chef):
    with running[1].new_context(viewport={"width": 375, "height": 600}) as context:
        page = context.new_page()
        page.goto(f"{chef.url}/#key=saffron")
        yield page


def send(page, message):
    expect(page.locator("#send")).to_be_enabled()
    page.fill("#message", message)
    page.press("#message", "Enter")


def lines(page):
    return page.locator("#chats > *")


def test_a_wrong_key_is_reported_and_a_right_one_is_remembered(page):
    expect(page.locator("#send")).to_be_enabled()
    page.evaluate("localStorage.clear()")
    page.reload()
    for key, problem in [("파슬리", "Enter your key."), ("saffron", "That key is wrong.")]:
        expect(page.get_by_role("alert")).to_contain_text(problem)
        page.fill("#key", key)
        page.press("#key", "Enter")
    expect(page.locator("#key")).to_be_hidden()
    page.reload()
    send(page, "Hello")
    expect(lines(page)).to_have_text(["Hello", "You said: Hello"])


def test_lines_are_kept_markdown_is_rendered_and_html_stays_text(page, chef):
    text = (
        "김치 🥬\n- 2\n- **eggs**\n\n<img src=x onerror=alert(1)> ![a](/b) [c](javascript:alert(1))"
    )
    send(page, text)
    expect(page.locator(".ai li strong")).to_have_text("eggs")
    expect(page.locator(".ai")).to_contain_text("<img src=x")
    assert page.locator("img, a[href^=javascript]").count() == 0
    assert chef.model.bodies[-1]["messages"][-1]["content"] == text


def test_a_reload_opens_at_the_end_and_an_error_is_on_the_screen(page, chef):
    send(page, "Long\n" * 60 + "\n# End")
    expect(page.locator(".ai h1")).to_be_visible()
    page.reload()
    expect(page.locator(".ai h1")).to_be_in_viewport()
    chef.model.status = 429
    send(page, "And then?")
    expect(page.get_by_role("alert")).to_have_text("The model is rate-limited.")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    expect(page.locator("#message")).to_have_value("And then?")
    expect(lines(page)).to_have_count(2)


@pytest.mark.parametrize(
    "interrupt", [lambda page: page.reload(), lambda page: page.click("#stop")]
)
def test_a_question_in_flight_survives_a_reload_and_stop(page, chef, interrupt):
    chef.model.may_finish.clear()
    send(page, "Slowly")
    expect(lines(page)).to_have_text(["Slowly", "You said: "])
    expect(page.get_by_role("status")).to_have_text("Working…")
    interrupt(page)
    expect(page.locator("#message")).to_have_value("Slowly")
    expect(lines(page)).to_have_count(0)


def test_tabs_are_apart_earlier_conversations_are_listed_and_deleting_asks(page, chef):
    chef.say("1-2-3", "From the earlier page")
    page.evaluate("localStorage.session = '1-2-3'")
    send(page, "First")
    expect(lines(page)).to_have_text(["First", "You said: First"])
    other = page.context.new_page()
    other.goto(chef.url)
    send(other, "Second")
    expect(lines(other)).to_have_text(["Second", "You said: Second"])
    other.click("#new")
    expect(lines(other)).to_have_count(0)
    other.click("summary >> visible=true")
    expect(other.locator("#earlier a")).to_have_text(["Second", "First", "Your first conversation"])
    other.get_by_text("Your first conversation").click()
    expect(lines(other).first).to_have_text("From the earlier page")

    other.click("#forget")  # With no listener, the question is answered with No.
    assert chef.history("1-2-3")
    other.on("dialog", lambda dialog: dialog.accept())
    other.click("#forget")
    expect(lines(other)).to_have_count(0)
    page.reload()
    expect(lines(page)).to_have_count(2)
    assert chef.history("1-2-3") == []
