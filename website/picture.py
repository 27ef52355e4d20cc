"""`python -m website.picture` makes the README's picture from the cells of lesson 04."""

import io
import json
import shutil

import nbformat
from nbconvert import HTMLExporter
from nbformat import NotebookNode
from PIL import Image
from PIL.PngImagePlugin import PngInfo
from playwright.sync_api import sync_playwright

from helpers.config import files

PATH = files.course_folder() / "docs/agent.png"
LESSON, HEADING = "04", "## A task that needs two rounds"
BROWSER = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)


def cells() -> list[NotebookNode]:
    """The cell with the heading, and the code cell under it."""
    lesson = nbformat.read(files.find_lesson(LESSON), as_version=4).cells
    for index, cell in enumerate(lesson):
        if cell.source.startswith(HEADING):
            return lesson[index : index + 2]
    raise LookupError(f"Lesson {LESSON} no longer has {HEADING!r}: change HEADING in {__file__}.")


def content() -> str:
    """What the picture shows. It is kept in the file, so that a test can tell a stale picture."""
    prose, code = cells()
    return json.dumps([prose.source, code.source, code.outputs], sort_keys=True)


def main() -> None:
    exporter = HTMLExporter(exclude_input_prompt=True, exclude_output_prompt=True)
    html, _ = exporter.from_notebook_node(nbformat.v4.new_notebook(cells=cells()))
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=BROWSER).new_page(
            viewport={"width": 880, "height": 600},
            device_scale_factor=1.5,
            java_script_enabled=False,
        )
        page.route("**", lambda route: route.abort())  # The template names scripts on other hosts.
        page.set_content(html)
        screenshot = page.locator("main").screenshot()
    notes = PngInfo()
    notes.add_text("Cells", content(), zip=True)
    Image.open(io.BytesIO(screenshot)).save(PATH, pnginfo=notes, optimize=True)


if __name__ == "__main__":
    main()
