"""The chef's page, in a real browser."""

import shutil

import pytest
from kitchen import Kitchen
from playwright.sync_api import expect, sync_playwright

BROWSER = (
    shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
)
expect.set_options(timeout=30_000)


@pytest.mark.skipif(not BROWSER, reason="neither Chromium nor Chrome is on the PATH")
def test_the_page_asks_for_the_key_streams_shows_markup_as_text_and_remembers(tmp_path):
    text = "<img src=x onerror=alert(1)> 김치 🥬"
    with (
        Kitchen(f"sqlite:///{tmp_path}/chats.db", CHEF_API_KEY="saffron") as chef,
        sync_playwright() as playwright,
    ):
        page = playwright.chromium.launch(executable_path=BROWSER).new_page()
        lines = page.locator("#chats p")

        def send(message):
            expect(page.locator("#send")).to_be_enabled()
            page.fill("#key", "saffron")
            page.fill("#message", message)
            page.click("#send")

        page.goto(chef.url)
        chef.model.may_finish.clear()
        send(text)
        expect(lines).to_have_text([text, "You said: "])
        chef.model.may_finish.set()
        expect(lines).to_have_text([text, f"You said: {text}"])
        assert page.locator("img").count() == 0
        expect(page.locator("#message")).to_have_value("")

        page.reload()
        chef.model.status = 429
        send("And then?")
        expect(page.get_by_role("alert")).to_have_text("The model is rate-limited.")
        expect(lines).to_have_text([text, f"You said: {text}"])
        expect(page.locator("#message")).to_have_value("And then?")
        page.click("#forget")
        expect(lines).to_have_count(0)
