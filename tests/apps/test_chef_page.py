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
    page.click("#sign-out")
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


def test_bold_beside_korean_is_bold_and_code_is_left_as_written(page):
    send(page, '**김치(kimchi)**는 맛이**"최고"**고, *100%*예요. `a)**가` \\*별')
    expect(page.locator(".ai strong")).to_have_text(["김치(kimchi)", '"최고"'])
    assert page.locator(".ai").text_content().strip() == (
        'You said: 김치(kimchi)는 맛이"최고"고, 100%예요. a)**가 *별'
    )


def test_a_wide_table_scrolls_by_itself_and_breaks_no_word(page):
    row = "| 된장찌개 | Worcestershire " * 4 + "|\n"
    send(page, "\n\n" + row + "|--:" * 8 + "|\n" + row)
    expect(page.locator(".ai td").first).to_have_css("text-align", "right")
    assert page.locator(".ai tr").last.bounding_box()["height"] < 48  # Two lines.
    overflows = "element => element.scrollWidth > element.clientWidth"
    assert page.locator("table").evaluate(overflows)
    assert not any(page.locator(each).evaluate(overflows) for each in ("html", "main", ".ai"))


def test_the_enter_that_ends_a_composition_does_not_send(page):
    expect(page.locator("#send")).to_be_enabled()
    page.fill("#message", "김치")
    # Chrome's Enter comes before the composition ends, and Safari's comes after.
    page.locator("#message").evaluate("""box => {
        const enter = (more) => new KeyboardEvent("keydown", {key: "Enter", keyCode: 229, ...more});
        box.dispatchEvent(new CompositionEvent("compositionstart"));
        box.dispatchEvent(enter({isComposing: true}));
        box.dispatchEvent(new CompositionEvent("compositionend", {data: "치"}));
        box.dispatchEvent(enter({isComposing: false}));
    }""")
    page.keyboard.type("!")
    page.keyboard.press("Enter")
    expect(lines(page)).to_have_text(["김치!", "You said: 김치!"])


def test_a_second_click_on_send_does_not_stop_the_reply_and_the_focus_returns(page, chef):
    chef.model.may_finish.clear()
    expect(page.locator("#send")).to_be_enabled()
    page.fill("#message", "Hello")
    page.click("#send")
    expect(lines(page)).to_have_text(["Hello", "You said: "])
    page.mouse.down()
    page.mouse.up()
    chef.model.may_finish.set()
    expect(lines(page)).to_have_text(["Hello", "You said: Hello"])
    expect(page.locator("#message")).to_be_focused()
    expect(page.get_by_role("alert")).to_have_count(0)


def test_questions_are_suggested_only_while_no_model_is_chosen(page, tmp_path):
    expect(page.locator("#send")).to_be_enabled()
    expect(page.locator("#offers button, #notice:visible")).to_have_count(0)
    recorded = dict.fromkeys(["COURSE_PROVIDER", "COURSE_BASE_URL", "COURSE_MODEL"])
    with Kitchen(f"sqlite:///{tmp_path}/chats.db", **recorded) as chef:
        page.goto(chef.url)
        expect(page.locator("#notice")).to_contain_text("COURSE_PROVIDER")
        send(page, "What is umami?")
        expect(page.get_by_role("alert")).to_contain_text("The recordings have no answer")
        page.get_by_role("button", name="How long do I boil an egg?").click()
        page.get_by_role("button", name="And how do I peel it?").click()
        expect(lines(page)).to_have_count(4)
        expect(page.locator("#sign-out")).to_be_hidden()


def test_a_conversation_deleted_during_a_reply_stays_deleted(page, chef):
    send(page, "First")
    expect(page.locator("#forget")).to_be_enabled()
    session = page.url.partition("#c=")[2]
    other = page.context.new_page()
    other.goto(page.url)
    chef.model.may_finish.clear()
    send(page, "Second")
    expect(lines(page)).to_have_count(4)
    other.on("dialog", lambda dialog: dialog.accept())
    other.click("#forget")
    expect(lines(other)).to_have_count(0)
    chef.model.may_finish.set()
    expect(page.get_by_role("alert")).to_contain_text("The conversation was deleted")
    expect(page.locator("#message")).to_have_value("Second")
    expect(lines(page)).to_have_count(0)
    assert chef.history(session) == []
    send(page, "Third")
    expect(lines(page)).to_have_text(["Third", "You said: Third"])
    page.click("#earlier summary")
    expect(page.locator("#earlier a")).to_have_text(["Third"])


def test_a_reload_opens_at_the_end_and_an_error_is_on_the_screen(page, chef):
    send(page, "Long\n" * 60 + "\n# End")
    expect(page.locator(".ai h1")).to_be_visible()
    page.reload()
    expect(page.locator(".ai h1")).to_be_in_viewport()
    chef.model.status = 429
    send(page, "And then?")
    expect(page.get_by_role("alert")).to_have_text(
        "The model is rate-limited. Your question was not answered. It is back in the box."
    )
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
