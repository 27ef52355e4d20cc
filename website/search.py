"""Makes the search box lead to lessons: each row of "Which lesson?" is indexed under its lesson."""

import json
import posixpath
import re
import tomllib
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import urldefrag

from bs4 import BeautifulSoup
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files

from course_tools import editions
from helpers.config.files import LESSONS
from website.translations import ENGLISH, originals

WHICH_LESSON = "docs/which-lesson.html"
ROW_BOOST = 2.5
OPENING_BOOST = 0.5  # The theme more than doubles the score of a page's first section.
MANUAL_BOOST = 0.7  # A lesson comes before a manual that has the same words.


def on_files(site: Files, config: MkDocsConfig) -> None:
    """No setting of the theme changes a query or a result, so search.js goes in its worker."""
    (worker,) = (file for file in site.javascript_files() if "workers/search" in file.src_uri)
    ours = Path(__file__).with_name("search.js").read_text(encoding="utf-8")
    worker.content_string = ours + worker.content_string


def on_post_build(config: MkDocsConfig) -> None:
    site = Path(config.site_dir)
    path = site / "search/search_index.json"
    index = json.loads(path.read_bytes())
    for section in index["docs"]:
        page, anchor = urldefrag(section["location"])
        section["boost"] = 1 if anchor else OPENING_BOOST
        if not page.startswith("notebooks/"):
            section["boost"] *= MANUAL_BOOST
        if page == WHICH_LESSON:
            section["text"] = ""  # Or this page would compete with the lessons that it points to.
    index["docs"] += [*_rows(site / WHICH_LESSON), *_questions()]
    _label_languages(index["docs"])
    path.write_text(json.dumps(index, ensure_ascii=False), encoding="utf-8")


def _label_languages(sections: list[dict[str, Any]]) -> None:
    """So that search.js can list a lesson once, in the reader's language."""
    translated = {
        name: {"language": language, "original": original}
        for language in editions.languages()
        for name, original in originals(language).items()
    }
    for section in sections:
        name = urldefrag(section["location"]).url.replace("index.html", "README.html")
        name = name.removesuffix(".html") + ".md"
        section.update(translated.get(name, {"language": ENGLISH, "original": name}))


def _questions() -> Iterator[dict[str, Any]]:
    asked = tomllib.loads(Path(__file__).with_name("questions.toml").read_text(encoding="utf-8"))
    for lesson, questions in asked.items():
        for number, question in enumerate(questions):
            edition = "ko/" if re.search("[가-힣]", question) else ""
            page = f"notebooks/{edition}{LESSONS[int(lesson)]}.html"
            place = {"location": f"{page}#question-{number}", "target": f"{page}#"}
            yield place | {"title": escape(question), "text": "", "boost": ROW_BOOST}


def _rows(page: Path) -> Iterator[dict[str, Any]]:
    """A row's first cell is what a reader looks for, and its last has links to the answer."""
    rows = BeautifulSoup(page.read_bytes(), "html.parser").select("article tbody tr")
    for number, row in enumerate(rows):
        wanted, *causes, answer = row.select("td")
        for link in answer.select("a"):
            address = posixpath.join(posixpath.dirname(WHICH_LESSON), str(link["href"]))
            lesson, anchor = urldefrag(posixpath.normpath(address))
            yield {
                # Rows share anchors, but a location must be unique. search.js links to the target.
                "location": f"{lesson}#row-{number}",
                "target": f"{lesson}#{anchor}",
                "title": escape(wanted.get_text()),
                "text": "".join(f"<p>{escape(cause.get_text())}</p>" for cause in causes),
                "boost": ROW_BOOST,
            }
