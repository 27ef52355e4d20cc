"""Gives theme/main.html what a reader can take away: each notebook, and the whole course."""

import io
import json
import re
import subprocess
from zipfile import ZIP_DEFLATED, ZipFile

import nbformat
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

from course_tools.authors.stamper import BADGE
from helpers.config import files
from website.translations import notebooks

ROOT = files.course_folder()
NAME = "langgraph-course"
COLAB_BADGE = re.compile(rf"{re.escape(BADGE)}\((.*)\)")


def on_files(site: Files, config: MkDocsConfig) -> None:
    for path in notebooks():
        name = path.relative_to(ROOT).as_posix()
        site.append(File.generated(config, name, abs_src_path=str(path)))
    config.extra["repository"] = _stamped_address()
    if not config.extra["repository"] and (tracked := _tracked_files()):
        config.extra["archive"] = f"{NAME}.zip"
        site.append(File.generated(config, f"{NAME}.zip", content=_zipped(tracked)))


def on_page_markdown(markdown: str, page: Page, config: MkDocsConfig, files: Files) -> str:
    if notebook := files.get_file_from_path(page.file.src_uri.removesuffix(".md") + ".ipynb"):
        page.meta["notebook"] = notebook.url
    if badge := COLAB_BADGE.search(markdown):  # Its picture is on Google's server.
        page.meta["colab"] = badge[1]
    return COLAB_BADGE.sub("", markdown)


def _stamped_address() -> str:
    code = "\n".join(cell.source for cell in nbformat.read(files.lessons()[0], 4).cells)
    address = re.search(r'^REPOSITORY = (".*")$', code, re.MULTILINE)
    return json.loads(address[1]) if address else ""


def _tracked_files() -> list[str]:
    """Only what git tracks, so that a .env is never published. Outside a clone, nothing."""
    listing = subprocess.run(["git", "ls-files", "-z"], cwd=ROOT, capture_output=True).stdout
    return [name for name in listing.decode().split("\0") if (ROOT / name).is_file()]


def _zipped(names: list[str]) -> bytes:
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name in names:
            archive.write(ROOT / name, f"{NAME}/{name}")
    return content.getvalue()
