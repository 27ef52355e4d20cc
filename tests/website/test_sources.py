"""What the site takes from the lessons, checked with no build, so that `make test` notices."""

import re

import nbformat
from markdown.extensions.toc import slugify_unicode
from PIL import Image

from helpers.config import files
from website import picture

ROOT = files.course_folder()


def test_the_readme_s_picture_shows_the_lesson_as_it_is():
    with Image.open(picture.PATH) as image:
        assert image.text["Cells"] == picture.content(), "Run `python -m website.picture`."


def anchors(lesson):
    cells = nbformat.read(files.find_lesson(lesson), as_version=4).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return {slugify_unicode(heading, "-") for heading in re.findall(r"^#+ (.*)", prose, re.M)}


def test_which_lesson_links_to_headings_that_the_lessons_have():
    text = (ROOT / "docs/which-lesson.md").read_text(encoding="utf-8")
    links = re.findall(r"(\w+)\.ipynb#([^)]+)\)", text)
    assert links
    assert [(lesson, anchor) for lesson, anchor in links if anchor not in anchors(lesson)] == []
