"""The chat page, in a real browser, on the scripted model."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from service.tests.small_agent import bookings

BROWSER = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
pytestmark = pytest.mark.skipif(not BROWSER, reason="neither Chromium nor Chrome is on the PATH")
expect.set_options(timeout=30_000)


def test_an_action_is_shown_survives_a_reload_and_is_edited(user):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=BROWSER).new_page()
        page.goto(f"{user.service.url}/#key={user.token}")

        def send(text):
            page.fill("#message", text)
            page.click("#send")

        send("book 2")
        expect(page.locator(".call")).to_contain_text("book")
        expect(page.get_by_label("seats")).to_have_value("2")
        page.reload()
        page.get_by_label("seats").fill("lots")
        page.get_by_role("button", name="Approve").click()
        expect(page.get_by_role("alert")).to_contain_text("seats")
        page.get_by_label("seats").fill("3")
        page.get_by_role("button", name="Approve").dblclick()
        expect(page.locator(".tool")).to_contain_text("Booked 3")
        assert bookings(user) == [3] and user.token not in page.url

        send("book 7")
        expect(page.get_by_label("seats")).to_have_value("7")
        expect(page.locator("#send")).to_be_enabled()
        page.get_by_role("button", name="Reject").click()
        expect(page.locator(".tool").last).to_contain_text("rejected")

        send("**bold** <img src=x onerror=alert(1)> ![a](/b)")
        expect(page.locator(".ai strong")).to_have_text("bold")
        assert page.locator("img").count() == 0 and bookings(user) == [3]

        send("wait")
        expect(page.locator(".ai").last).to_have_text("I heard: ")
        page.click("#stop")
        expect(page.get_by_role("button", name="Continue")).to_be_visible()
