"""The tests are of the files as they are, and the originals are those same files."""

import shutil
import subprocess
import sys

import nbformat
import pytest

from course_tools import copies, originals
from helpers.config import files

ROOT = files.original_folder()
GIT = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]


def test_no_file_has_changed_since_it_was_sealed():
    originals.require_unchanged(ROOT)
    assert {f"notebooks/{lesson}.ipynb" for lesson in files.LESSONS} <= originals.read().keys()


@pytest.fixture
def clone(tmp_path, monkeypatch):
    copies.init(tmp_path)
    for name in ("conftest.py", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    for name in ("tests", "course_tools"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path)
    subprocess.run([*GIT, "init", "--quiet"], check=True)
    return tmp_path


def save_and_commit(lesson, notebook):
    notebook.metadata.language_info.version = "3.11.7"  # As JupyterLab adds on saving.
    nbformat.write(notebook, lesson)
    subprocess.run([*GIT, "add", "."], check=True)
    subprocess.run([*GIT, "commit", "--quiet", "--no-gpg-sign", "-m", "Edit"], check=True)


def run(*command):
    return subprocess.run([sys.executable, "-m", *command], capture_output=True, text=True)


@pytest.mark.slow
def test_a_broken_lesson_and_a_wrong_output_of_an_exercise_fail_once_committed(clone):
    lesson = clone / "notebooks/01_first_graph.ipynb"
    notebook = nbformat.read(lesson, as_version=4)
    *_, before_last, last = (cell for cell in notebook.cells if "helpers.check(" in cell.source)
    before_last.outputs[0].data["text/plain"] = "passed"
    last.source += "\nraise RuntimeError('planted')"
    save_and_commit(lesson, notebook)
    report = run("pytest", "-q", "--color=no", lesson).stdout
    assert "2 failed" in report and "planted" in report


def test_a_learner_is_told_which_file_to_restore_and_their_own_are_left_out(clone):
    lesson = clone / "notebooks/03_tool_binding.ipynb"
    notebook = nbformat.read(lesson, as_version=4)
    notebook.cells[-2].source = "import os"
    save_and_commit(lesson, notebook)
    (clone / "mine.py").write_text("import os")
    done = run("course_tools", "test")
    assert done.returncode == 1 and "mine.py" not in done.stdout
    assert "course restore notebooks/03_tool_binding.ipynb\n" in done.stderr


def test_sealing_keeps_what_git_tracks_and_gives_the_same_bytes_again(clone, monkeypatch):
    lesson = clone / "notebooks/03_tool_binding.ipynb"
    save_and_commit(lesson, nbformat.read(lesson, as_version=4))
    (clone / "data/private.txt").write_text("mine")
    monkeypatch.setattr(originals, "ARCHIVE", clone / "course_tools/originals.zip")
    originals.seal(clone)
    first = originals.ARCHIVE.read_bytes()
    lesson.touch()
    originals.seal(clone)
    assert originals.ARCHIVE.read_bytes() == first and originals.changed_in(clone) == []
    assert "data/private.txt" not in originals.read()
