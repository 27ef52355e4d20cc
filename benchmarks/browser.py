"""From the click to a lesson's first answer, in Chromium with an empty cache. Needs `make site`."""

import gzip
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import sync_playwright

from helpers.config import files
from website.browser import driver
from website.picture import BROWSER

from . import install

FIRST_ANSWER = f"""() => [...{driver.MODEL}.cells].some(
    cell => cell.executionCount && /invoke|stream/.test(cell.sharedModel.source)
        && cell.outputs.length)"""
SENT: list[Path] = []


class Host(SimpleHTTPRequestHandler):
    def copyfile(self, source: Any, target: Any) -> None:
        SENT.append(Path(source.name))
        super().copyfile(source, target)

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "max-age=600")  # As GitHub Pages does.
        super().end_headers()

    def log_message(self, *details: Any) -> None:
        pass


def measure() -> None:
    if not (site := files.course_folder() / "site").is_dir():
        return print("Run `make site` first.")
    host = ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=str(site)))
    threading.Thread(target=host.serve_forever, daemon=True).start()
    # A private window's cache is too small for these files, so the browser gets a profile.
    with sync_playwright() as playwright, TemporaryDirectory() as profile:
        browser = playwright.chromium.launch_persistent_context(profile, executable_path=BROWSER)
        page = browser.new_page()
        for lesson in files.LESSONS[:2]:
            page.goto(f"http://127.0.0.1:{host.server_port}/notebooks/{lesson}.html")
            SENT.clear()
            start = time.perf_counter()
            page.get_by_role("link", name="Run in your browser").click()
            page.get_by_role("button", name="Run all", exact=True).click()
            page.wait_for_function("window.jupyterapp?.shell.currentWidget?.model")
            page.wait_for_function(FIRST_ANSWER, timeout=driver.PATIENCE)
            seconds, sent = time.perf_counter() - start, [path.read_bytes() for path in [*SENT]]
            plain = sum(map(len, sent)) / 1e6
            packed = sum(len(gzip.compress(content, 6)) for content in sent) / 1e6
            print(f"{lesson}: {seconds:.1f} s; {plain:.1f} MB, or {packed:.1f} MB with gzip")
        browser.close()
    host.shutdown()
    install.measure(["run LESSON=00"])
