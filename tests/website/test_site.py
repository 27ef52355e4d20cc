import json
import re
import subprocess
import sys
from urllib.parse import unquote, urlsplit
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_output

from course_tools import editions
from helpers import exercises
from helpers.config import files
from website import lessons

pytestmark = pytest.mark.slow

ROOT = files.course_folder()


@pytest.fixture(scope="module")
def pages(built):
    paths = {*built.rglob("*.html")} - {built / "404.html", *built.glob("run/**/*.html")}
    return {path: BeautifulSoup(path.read_bytes(), "html.parser") for path in paths}


def test_no_link_or_anchor_is_dead_and_nothing_is_loaded_from_another_host(pages):
    assert {page.html["lang"] for page in pages.values()} == {"en", *editions.languages()}
    anchors = {path: {tag["id"] for tag in page.select("[id]")} for path, page in pages.items()}
    for path, page in pages.items():
        for element in page.select("[href], [src]"):
            link = urlsplit(element.get("href") or element["src"])
            if link.netloc:
                assert element.name == "a", (path, link)
            elif not link.scheme:
                target = (path.parent / unquote(link.path or path.name)).resolve()
                assert target.exists(), (path, link)
                assert not link.fragment or unquote(link.fragment) in anchors[target], (path, link)


def test_every_section_in_the_search_index_exists(built, pages):
    for section in json.loads((built / "search/search_index.json").read_bytes())["docs"]:
        link = urlsplit(section.get("target", section["location"]))
        page = pages[built / link.path]
        assert not link.fragment or page.find(id=unquote(link.fragment)), link


def test_every_solution_is_folded_and_no_check_has_a_result(built, pages):
    english = [page for page in pages.values() if page.html["lang"] == "en"]
    folded = [fold for page in english for fold in page.select("details.success:not([open])")]
    assert len(folded) == len(exercises.names())
    assert "not attempted" not in pages[built / "notebooks/04_toolnode_routing.html"].get_text()


def test_every_picture_is_shown_and_described(pages):
    for path, page in pages.items():
        assert not re.search(r"<(IPython|Figure)", page.get_text()), f"{path} lost a picture"
    alts = [image["alt"] for page in pages.values() for image in page.select("article img")]
    assert len(alts) > 10
    assert [alt for alt in alts if len(alt.split()) < 5 or re.search("<|code above", alt)] == []


@pytest.mark.parametrize(
    ("metadata", "code", "alt"),
    [
        ({"alt": 'Two "eggs"'}, 'Image("a.png")', 'Two "eggs"'),
        ({}, 'Image(folder / "club_bill.png")', "A picture of the document “club bill”."),
        ({}, 'axes.set(ylabel="tokens")', "A chart. Its y axis shows: tokens."),
    ],
)
def test_alt_text_comes_from_the_output_or_else_from_the_code(metadata, code, alt):
    data = {"image/png": "AAAA", "text/plain": "<Figure>"}
    output = new_output("display_data", data, metadata={"image/png": metadata})
    assert BeautifulSoup(lessons._output(output, code), "html.parser").img["alt"] == alt


def test_every_lesson_is_in_the_menu_and_offers_its_notebook(course, built, pages):
    menu = {link["href"] for link in pages[built / "index.html"].select(".md-nav--primary a")}
    for lesson in files.lessons():
        assert f"notebooks/{lesson.stem}.html" in menu
        button = pages[built / f"notebooks/{lesson.stem}.html"].select_one(".md-button[download]")
        notebook = course / "notebooks" / lesson.name
        assert (built / "notebooks" / button["href"]).read_bytes() == notebook.read_bytes()


def test_with_no_address_to_clone_the_site_offers_what_git_tracks(tmp_path):
    few_pages = 'exclude_docs: "*.md\\n!/README.md\\n!which-lesson.md\\n!/notebooks/00_*"'
    config = (ROOT / "mkdocs.yml").read_text(encoding="utf-8") + few_pages
    command = [sys.executable, "-m", "mkdocs", "build", "-q", "-f", "-", "--site-dir", tmp_path]
    subprocess.run(command, input=config.encode(), cwd=ROOT, check=True)
    home = BeautifulSoup((tmp_path / "index.html").read_bytes(), "html.parser")
    panel = home.select_one(".get-the-course")
    if "git clone" in panel.get_text() or not (ROOT / ".git").exists():
        pytest.skip("the course is stamped, or is not a clone")
    with ZipFile(tmp_path / panel.select_one("[download]")["href"]) as archive:
        names = {name.partition("/")[2] for name in archive.namelist()}
    assert {"Makefile", "notebooks/00_setup.ipynb", "data/recordings/00_setup.json"} <= names
    assert not {name.partition("/")[0] for name in names} & {".env", ".venv", ".git", "runs"}


def test_search_has_every_lesson_and_no_source_file(built):
    sections = json.loads((built / "search/search_index.json").read_bytes())["docs"]
    indexed = {urlsplit(section["location"]).path for section in sections}
    assert indexed >= {f"notebooks/{lesson.stem}.html" for lesson in files.lessons()}
    sources = [built / "LICENSE.html", *built.rglob("*.py.html")]
    assert len(sources) > 1 and not indexed & {p.relative_to(built).as_posix() for p in sources}


def test_which_lesson_has_a_row_for_every_lesson(built, pages):
    links = pages[built / "docs/which-lesson.html"].select("td:last-child a")
    linked = {urlsplit(link["href"]).path for link in links}
    assert linked >= {f"../notebooks/{lesson.stem}.html" for lesson in files.lessons()}
