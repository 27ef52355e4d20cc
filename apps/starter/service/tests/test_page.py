"""The chat page, in a real browser, on scripted models."""

import shutil
from dataclasses import replace

import pytest
from fastapi import APIRouter
from fastapi.responses import HTMLResponse, PlainTextResponse
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain.messages import AIMessageChunk
from langchain.tools import tool
from langchain_core.outputs import ChatGenerationChunk
from langgraph.types import interrupt
from playwright.sync_api import expect, sync_playwright

from service.testing import User
from service.tests import scripted
from service.tests.small_agent import bookings, small_agent

BROWSER = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
pytestmark = pytest.mark.skipif(not BROWSER, reason="neither Chromium nor Chrome is on the PATH")
expect.set_options(timeout=30_000)


class Caller(scripted.Scripted):
    """Makes these calls, one in each reply, and then says that it is done."""

    calls: list[dict]

    async def _astream(self, messages, *arguments, **options):
        made = len([each for each in messages if each.type == "tool"])
        calls = [call | {"id": f"call-{made}"} for call in self.calls[made : made + 1]]
        ending = {"normalized_finish_reason": "stop"}
        reply = AIMessageChunk("" if calls else "Done.", tool_calls=calls, response_metadata=ending)
        yield ChatGenerationChunk(message=reply)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER)


@pytest.fixture
def tab_of(browser, start):  # It names `start` so that the tabs close before the service stops.
    """Opens a new tab of one browser, by a link that signs a user in."""
    errors = []
    with browser.new_context(viewport={"width": 375, "height": 700}) as context:
        context.on("weberror", lambda error: errors.append(error.error))

        def open_tab(user):
            page = context.new_page()
            page.goto(f"{user.service.url}/#key={user.token}")
            expect(page.locator("#send")).to_be_enabled()
            return page

        yield open_tab
    assert errors == []


def send(page, text):
    page.fill("#message", text)
    page.click("#send")


def button(page, name):
    return page.get_by_role("button", name=name)


def test_an_action_is_edited_or_rejected_and_replies_hold_no_html(tab_of, user):
    page = tab_of(user)
    send(page, "book 2")
    expect(page.locator(".call")).to_contain_text("book")
    expect(page.locator("#approval")).to_be_focused()
    page.get_by_label("seats").fill("lots")
    button(page, "Approve").click()
    expect(page.get_by_role("alert")).to_contain_text("seats")
    page.get_by_label("seats").fill("3")
    button(page, "Approve").dblclick()
    expect(page.locator(".tool")).to_contain_text("Booked 3")
    assert bookings(user) == [3] and user.token not in page.url

    send(page, "book 7")
    button(page, "Reject").click()
    expect(page.locator(".tool").last).to_contain_text("rejected")
    expect(page.locator("#message")).to_be_focused()

    send(page, "**bold** <img src=x onerror=alert(1)> ![a](/b)")
    expect(page.locator(".ai strong")).to_have_text("bold")
    assert page.locator("img").count() == 0 and bookings(user) == [3]


def test_edits_outlive_a_refusal_a_lost_connection_a_message_and_a_reload(tab_of, user):
    page = tab_of(user)
    send(page, "book 2 5")
    seats = page.get_by_label("seats").first
    page.get_by_role("checkbox").last.uncheck()
    seats.fill("0")
    button(page, "Approve").click()
    expect(page.get_by_role("alert")).to_contain_text("seats")
    expect(seats).to_have_value("0")
    seats.fill("12")
    page.route("**/approval", lambda route: route.abort(), times=1)
    button(page, "Approve").click()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    send(page, "One more thing")
    expect(page.get_by_role("alert")).to_contain_text("back in the box")
    page.reload()
    expect(seats).to_have_value("12")
    expect(page.get_by_text("Edited. It was: 2")).to_be_visible()
    button(page, "Approve").click()
    expect(page.locator(".ai")).to_be_visible()
    assert bookings(user) == [12]


def test_a_slow_second_click_does_not_approve_the_next_action(tab_of, start):
    calls = [{"name": "book", "args": {"room": "hall", "seats": seats}} for seats in (2, 9)]
    user = User(start(Caller(calls=calls)))
    page = tab_of(user)
    page.clock.install()
    send(page, "Book twice")
    expect(button(page, "Approve")).to_be_enabled()
    page.clock.pause_at(page.evaluate("Date.now() / 1000") + 60)
    button(page, "Approve").click()
    expect(page.get_by_label("seats")).to_have_value("9")
    page.clock.run_for(1200)
    button(page, "Approve").click(force=True)
    expect(page.get_by_role("status")).to_have_text("Please decide.")
    assert bookings(user) == [2]
    page.clock.run_for(400)  # A click that was ignored does not begin the wait again.
    button(page, "Approve").click(force=True)
    page.clock.resume()
    expect(page.locator(".ai")).to_have_text("Done.")
    assert bookings(user) == [2, 9]


def test_each_value_is_shown_whole_and_an_edit_changes_no_other(tab_of, start):
    sent = []

    @tool
    def pay(account: int, letter: str, file: str, amount: float) -> str:
        """Pay, and send a letter."""
        sent.append({"account": account, "letter": letter, "file": file, "amount": amount})
        return "Paid."

    letter = "Dear Sir,\n\n" + "감사합니다. " * 40
    args = {"account": 2**53 + 1, "letter": letter, "file": "a\u202etxt.exe\r\n", "amount": 1.5}
    model = Caller(calls=[{"name": "pay", "args": args}])
    page = tab_of(User(start(model, small_agent(acting=[pay]))))
    send(page, "Pay")
    expect(page.get_by_label("account")).to_have_value("9007199254740993")
    expect(page.get_by_label("file")).to_have_value(r'"a\u202etxt.exe\r\n"')
    expect(page.get_by_label("letter")).to_have_value(letter)
    assert page.get_by_label("letter").evaluate("box => box.scrollHeight <= box.clientHeight")
    page.get_by_label("amount").fill("2.50")
    button(page, "Approve").click()
    expect(page.locator(".ai")).to_have_text("Done.")
    assert sent == [args | {"amount": 2.5}]


def test_a_tools_own_questions_are_asked_in_turn_and_cannot_be_edited(tab_of, start):
    @tool
    def ask() -> str:
        """Ask twice."""
        return f"{interrupt('Tea?')} and {interrupt('Milk?')}"

    page = tab_of(User(start(agent=small_agent(reading=[ask]))))
    send(page, "call ask")
    for question, answer in {"Tea?": "Approve", "Milk?": "Reject"}.items():
        expect(page.get_by_label("question")).to_have_value(question)
        expect(page.get_by_label("question")).not_to_be_editable()
        button(page, answer).click()
    expect(page.locator(".tool")).to_have_text("True and False")


def test_another_users_key_or_signing_out_empties_every_tab(tab_of, user):
    first = tab_of(user)
    send(first, "remember my secret")
    expect(first.locator("#memories")).to_be_visible()
    first.fill("#message", "a secret draft")
    same = tab_of(user)
    expect(first.locator("#message")).to_have_value("a secret draft")

    other = User(user.service)
    second = tab_of(other)
    expect(second.locator("#user")).to_have_text(other.name)
    for page in (first, same):
        expect(page.get_by_role("alert")).to_contain_text("Another tab")
        expect(page.locator("#message")).to_be_hidden()
        assert "secret" not in page.content() + page.evaluate("JSON.stringify(sessionStorage)")

    send(second, "another secret")
    expect(second.locator(".ai")).to_be_visible()
    third = tab_of(other)
    second.click("#sign-out")
    for page in (second, third):
        expect(page.locator("#key")).to_be_focused()
        assert "secret" not in page.content()
    assert other.token not in second.evaluate("JSON.stringify([localStorage, sessionStorage])")

    second.fill("#key", user.token)
    second.press("#key", "Enter")
    second.click("#earlier summary")
    expect(second.locator("#earlier a")).to_have_text(["remember my secret", "Untitled"])


def test_an_interrupted_run_says_what_happened_and_what_to_do(tab_of, start):
    page = tab_of(User(start(model="chosen")))
    expect(page.locator("#offers button, #notice:visible")).to_have_count(0)
    send(page, "wait")
    expect(page.locator(".ai")).to_have_text("I heard: ")
    page.click("#stop")
    expect(page.get_by_role("alert")).to_have_text("Stopped.")
    page.reload()
    expect(page.locator("#advice")).to_contain_text("Press Continue, or send another message")
    scripted.may_finish.set()
    button(page, "Continue").click()
    expect(page.locator(".ai")).to_have_text("I heard: wait")

    send(page, "ramble")
    expect(button(page, "Continue")).to_be_visible()
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("cut off")


def test_with_no_model_a_question_that_fails_leads_back_to_the_suggested_ones(tab_of, user):
    page = tab_of(user)
    expect(page.locator("#notice")).to_contain_text("AGENT_MODEL")
    send(page, "fail")
    button(page, "Start again").click()
    button(page, "book 2").click()
    expect(page.locator(".human")).to_have_text(["book 2"])
    expect(page.get_by_label("seats")).to_have_value("2")


def test_every_conversation_can_be_reached_and_a_second_click_forgets_nothing(tab_of, user):
    user.say("remember one")
    user.say("remember two")
    for _ in range(100):
        user.new_conversation()
    page = tab_of(user)
    page.click("#earlier summary")
    expect(page.locator("#earlier a")).to_have_count(100)
    user.new_conversation()
    button(page, "Show more").click()
    expect(page.locator("#earlier a")).to_have_count(101)
    expect(page.locator("#earlier a").last).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".human")).to_have_text(["remember one", "remember two"])

    page.click("#memories summary")
    page.clock.install()
    expect(button(page, "Forget").first).to_be_enabled()
    page.clock.pause_at(page.evaluate("Date.now() / 1000") + 60)
    button(page, "Forget").first.click()
    expect(page.locator("#memories li")).to_have_count(1)
    expect(page.locator("#memories summary")).to_be_focused()
    button(page, "Forget").click(force=True)
    page.reload()
    expect(page.locator("#memories li")).to_have_count(1)


def test_an_answers_sources_are_listed_and_open_with_the_key(tab_of, start):
    routes = APIRouter()
    routes.add_api_route("/documents/규칙 1.md", lambda: PlainTextResponse("# 개는 안 됩니다"))
    routes.add_api_route("/documents/page.html", lambda: HTMLResponse("<h1>Markup</h1>"))
    rules = {"title": "규칙 1.md", "url": "documents/%EA%B7%9C%EC%B9%99%201.md"}
    sources = [
        rules | {"text": "No <b>dogs</b>."},
        rules | {"text": "No cats."},
        {"title": "page.html", "url": "documents/page.html"},
        {"title": "Elsewhere", "url": "https://example.com/a"},
        {"title": "<i>Script</i>", "url": "javascript:alert(1)"},
    ]

    @tool(response_format="content_and_artifact")
    def search() -> tuple[str, dict]:
        """Search the documents."""
        return "Found.", {"sources": sources, "unreadable": ["scan.pdf: it has no text"]}

    page = tab_of(User(start(agent=replace(small_agent(reading=[search]), routes=routes))))
    send(page, "call search")
    send(page, "Thanks")
    expect(page.locator(".ai").last).to_have_text("I heard: Thanks")
    page.reload()
    expect(page.locator(".ai .sources a")).to_have_text(["규칙 1.md", "page.html", "Elsewhere"])
    expect(page.locator(".sources blockquote")).to_have_text(["No <b>dogs</b>.", "No cats."])
    expect(page.locator(".sources li").last).to_have_text("<i>Script</i>")
    expect(page.locator(".unreadable li")).to_have_text(["scan.pdf: it has no text"])
    expect(page.get_by_text("Elsewhere")).to_have_attribute("href", "https://example.com/a")
    for name, text in {"page.html": "<h1>Markup</h1>", "규칙 1.md": "# 개는 안 됩니다"}.items():
        with page.context.expect_page() as opened:
            page.get_by_role("link", name=name).click()
        expect(opened.value.frame_locator("iframe").locator("body")).to_have_text(text)
    page.click("#sign-out")
    expect(opened.value.get_by_role("alert")).to_contain_text("Sign in")


def test_the_keyboard_scrolls_and_arithmetic_keeps_its_asterisks(tab_of, user):
    page = tab_of(user)
    send(page, "line\n" * 60 + "2*3 and 4*5, 2**8 and 3**2, `a*b`, *very* **much**")
    expect(page.locator(".ai")).to_contain_text("2*3 and 4*5, 2**8 and 3**2, a*b, very much")
    page.focus("#earlier summary")
    page.keyboard.press("Tab")
    expect(page.locator("main")).to_be_focused()
    page.keyboard.press("Home")
    expect(page.locator("main")).to_have_js_property("scrollTop", 0)


def test_a_new_link_for_the_same_user_keeps_their_draft_and_their_edit(tab_of, user):
    page = tab_of(user)
    send(page, "book 2")
    page.get_by_label("seats").fill("3")
    page.fill("#message", "Half a thought")
    conversation, again = page.url, User(user.service, user.name)
    page.goto(f"{user.service.url}/#key={again.token}")
    expect(page.locator(".human")).to_have_count(0)
    expect(page.locator("#message")).to_have_value("Half a thought")
    expect(page.locator("#send")).to_be_enabled()
    page.goto(conversation)
    expect(page.get_by_label("seats")).to_have_value("3")


def test_a_failure_is_shown_although_another_conversation_was_picked(tab_of, start):
    user = User(start(timeout_seconds=5))
    user.say("Hello")
    page = tab_of(user)
    send(page, "wait")
    expect(page.locator(".ai")).to_be_visible()
    page.goto(f"{user.service.url}/#c={user.path.rpartition('/')[2]}")
    expect(page.locator(".human")).to_have_text("Hello")
    expect(page.get_by_role("alert")).to_contain_text("that you left: The run took too long.")


def test_the_user_answers_for_a_tool_and_gives_the_reply_a_thumb(tab_of, start):
    review = HumanInTheLoopMiddleware({"look_up": {"allowed_decisions": ["respond"]}})
    page = tab_of(User(start(agent=small_agent(middleware=[review]))))
    send(page, "rules")
    page.get_by_label("Your answer").fill("Dogs are welcome.")
    expect(button(page, "Reject")).to_have_count(0)
    button(page, "Answer").click()
    expect(page.locator(".ai")).to_have_text("I heard: Dogs are welcome.")
    button(page, "Bad answer").click()
    expect(button(page, "Bad answer")).to_have_attribute("aria-pressed", "true")
    page.reload()
    expect(button(page, "Bad answer")).to_have_attribute("aria-pressed", "true")
