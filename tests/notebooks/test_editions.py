"""An edition differs from the English only in prose, so nbval's one run proves both."""

import shutil
import subprocess
import sys

import nbformat
import pytest
from markdown_it import MarkdownIt

from course_tools import editions
from course_tools.authors import translator
from helpers.config import files

ROOT = files.course_folder()
PYTEST = [sys.executable, "-m", "pytest", "-q", "--color=no", "-p", "no:cacheprovider"]
each_notebook = pytest.mark.parametrize(
    ("language", "name"),
    [(each, f"{lesson}.ipynb") for each in editions.languages() for lesson in editions.CORE],
)


def both(language, name):
    return ROOT / "notebooks" / name, editions.folder(language) / name


def without_prose(path):
    notebook = nbformat.read(path, as_version=4)
    notebook.metadata.pop("edition", None)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            del cell["source"]
    return notebook


def inline_tokens(path):
    cells = nbformat.read(path, as_version=4).cells
    prose = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return [token for block in MarkdownIt().parse(prose) for token in block.children or []]


def linked_files(path):
    targets = [token.attrs.get("href") or token.attrs.get("src") for token in inline_tokens(path)]
    names = [target.partition("#")[0] for target in targets if target and ":" not in target]
    return {(path.parent / (name or path.name)).resolve() for name in names}


@each_notebook
def test_it_is_what_the_english_and_the_catalogue_give(language, name):
    english, own = both(language, name)
    expected = translator.translated(english, language, translator.read(language))
    is_current = own.read_text(encoding="utf-8") == expected  # Too long for pytest to compare.
    assert is_current, "run `course translate`"


@each_notebook
def test_it_differs_from_the_english_only_in_prose(language, name):
    english, own = both(language, name)
    assert without_prose(own) == without_prose(english)


@each_notebook
def test_its_links_lead_where_the_english_ones_do(language, name):
    english, own = map(linked_files, both(language, name))
    assert [path for path in own if not path.exists()] == []
    names = {path.name.replace(f".{language}.md", ".md") for path in own}
    assert names == {path.name for path in english}


@each_notebook
def test_its_bold_text_is_closed(language, name):
    """Markdown leaves `**` as it is between punctuation and a letter, such as a Korean particle."""
    tokens = inline_tokens(editions.folder(language) / name)
    assert [each.content for each in tokens if each.type == "text" and "**" in each.content] == []


def test_the_korean_lessons_lead_to_each_other_and_then_to_the_english():
    lessons = [*editions.lessons("ko"), files.find_lesson("14")]
    assert len(lessons) == 15 and ROOT / "README.ko.md" in linked_files(lessons[0])
    for lesson, following in zip(lessons, lessons[1:], strict=False):
        assert following in linked_files(lesson)


@pytest.mark.slow
def test_a_korean_lesson_gives_its_stored_outputs_from_its_own_folder(folder):
    # The copy has no conftest.py, which would leave the notebook out.
    shutil.copytree(ROOT / "notebooks/ko", folder / "notebooks/ko")
    command = [*PYTEST, "--nbval", "03_tool_binding.ipynb"]
    done = subprocess.run(command, cwd=folder / "notebooks/ko", capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.slow
def test_nbval_runs_no_lesson_twice():
    command = [*PYTEST, "--collect-only", "notebooks"]
    listed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert "notebooks/03_tool_binding.ipynb" in listed and "notebooks/ko" not in listed
