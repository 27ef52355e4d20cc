"""`course init` and `course restore`, in each kind of folder that a learner may have."""

import shutil

import pytest

from course_tools import copies, originals
from helpers import CourseError
from helpers.config import files

LESSON = "notebooks/12_langgraph_server.ipynb"
KOREAN = "notebooks/ko/12_langgraph_server.ipynb"
APP = "apps/studio/agent.py"


def changed_in(folder):
    return [
        name
        for name, content in originals.read().items()
        if not (folder / name).is_file() or (folder / name).read_bytes() != content
    ]


@pytest.fixture
def copy(tmp_path, monkeypatch):
    copies.init(tmp_path / "copy")
    monkeypatch.chdir(tmp_path / "copy")
    return tmp_path / "copy"


def test_init_and_restore_lose_nothing(copy):
    for attempt in ("first", "second"):
        (copy / LESSON).write_text(attempt)
        copies.init(copy)
        assert (copy / LESSON).read_text() == attempt
        copies.restore("12")
    (copy / LESSON).unlink()
    copies.restore(LESSON)
    assert changed_in(copy) == []
    assert [path.read_text() for path in sorted(copy.rglob("*-old*"))] == ["first", "second"]
    assert [lesson.stem for lesson in files.lessons()] == files.LESSONS


def test_a_lesson_comes_back_with_its_app_and_its_data_and_no_other_lesson(copy, capsys):
    theirs = [
        "apps/chef/app.py",
        "data/figures/replay_or_live.dot",
        "notebooks/13_chat_service.ipynb",
    ]
    for name in (APP, "exercises/lesson_12/checks.py", "exercises/scripted.py", *theirs):
        (copy / name).write_text("mine")
    shutil.rmtree(copy / "data/corpus")
    copies.restore("12")
    assert changed_in(copy) == theirs and (copy / f"{APP}-old1").read_text() == "mine"
    said = capsys.readouterr().out
    assert "`course restore data/figures/replay_or_live.dot`" in said
    assert said.index("Save Notebook As") < said.index("close the tab")
    for name in theirs:
        copies.restore(name)
    assert changed_in(copy) == []


@pytest.mark.parametrize(
    ("wanted", "kept"), [("12", []), ("ko/12", [LESSON]), (KOREAN, [LESSON]), (LESSON, [KOREAN])]
)
def test_a_lesson_comes_back_in_the_edition_that_is_named_or_else_in_all(copy, wanted, kept):
    for name in (LESSON, KOREAN):
        (copy / name).write_text("mine")
    copies.restore(wanted)
    assert changed_in(copy) == kept
    assert [path.read_text() for path in copy.rglob("*-old1.ipynb")] == ["mine"] * (2 - len(kept))


def test_a_copy_cannot_be_made_inside_the_course():
    with pytest.raises(CourseError, match="outside"):
        copies.init(files.original_folder() / "notebooks/copy")


@pytest.mark.parametrize("name", ["", "77", "../.env"])
def test_what_has_no_original_is_refused(copy, name):
    with pytest.raises(CourseError, match="There is no lesson"):
        copies.restore(name)


def test_every_app_belongs_to_a_lesson():
    apps = {name.split("/")[1] for name in originals.read() if name.startswith("apps/")}
    owned = {app for names in copies.APPS_OF_LESSON.values() for app in names}
    assert apps - {"__init__.py"} == owned
