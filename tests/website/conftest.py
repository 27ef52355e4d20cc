"""One strict build of a stamped copy of the course, which all of the site's tests share."""

import json
import os
import shutil
import subprocess
import sys
import threading
from contextlib import chdir, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright

from course_tools.authors import stamper
from helpers.config import files
from website.picture import BROWSER

REPOSITORY = "https://github.com/someone/course.git"
SUB_PATH = "teaching/course"
PHONE = {"width": 375, "height": 700}
LEFT_OUT = shutil.ignore_patterns(
    ".git", ".env", ".venv", ".*_cache", "__pycache__", "runs", "site"
)


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    shared = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        shared = shared.parent
    copy = shared / "stamped"
    with FileLock(shared / "stamped.lock"):
        if not copy.exists():
            draft = tmp_path_factory.mktemp("draft")
            shutil.copytree(files.course_folder(), draft, ignore=LEFT_OUT, dirs_exist_ok=True)
            with chdir(draft):
                stamper.stamp(REPOSITORY)
            subprocess.run([sys.executable, "-m", "mkdocs", "build", "-s"], cwd=draft, check=True)
            draft.rename(copy)
    return copy


@pytest.fixture(scope="session")
def built(course):
    return course / "site"


class Host(SimpleHTTPRequestHandler):
    def send_error(self, code, *details):
        self.send_response(code)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(Path(self.directory, SUB_PATH, "404.html").read_bytes())

    def log_message(self, *details):
        pass


@pytest.fixture(scope="session")
def site(built, tmp_path_factory):
    """The site's address, under a sub-path as GitHub Pages would serve it."""
    served = tmp_path_factory.mktemp("served")
    shutil.copytree(built, served / SUB_PATH)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=served)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{SUB_PATH}/"
        server.shutdown()


@pytest.fixture(scope="module")
def visitor(site, built):
    """Opens a page, and fails if it asks for anything on another host. No such request is sent."""
    if not BROWSER:
        pytest.skip("neither Chromium nor Chrome is on the PATH")
    expect.set_options(timeout=30_000)
    no_index = json.loads((built / "search/search_index.json").read_bytes()) | {"docs": []}

    @contextmanager
    def visit(search=False, **options):
        outside = []

        def refuse(route):
            outside.append(route.request.url)
            route.abort()

        with browser.new_context(**options) as context:
            context.route(lambda url: urlsplit(url).netloc != urlsplit(site).netloc, refuse)
            if not search:  # Every page would spend a second or two on building the index.
                context.route("**/search_index.json", lambda route: route.fulfill(json=no_index))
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
