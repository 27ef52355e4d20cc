import shutil
import subprocess

import pytest

from course_tools import copies
from helpers import CourseError
from helpers.config import files

LESSON = "notebooks/01_first_graph.ipynb"


def test_init_and_restore_lose_nothing(tmp_path, monkeypatch):
    original = (files.original_folder() / LESSON).read_bytes()
    copies.init(tmp_path)
    monkeypatch.chdir(tmp_path)
    for attempt in ("first", "second"):
        (tmp_path / LESSON).write_text(attempt)
        copies.init(tmp_path)
        assert (tmp_path / LESSON).read_text() == attempt
        copies.restore("1")
    (tmp_path / LESSON).unlink()
    copies.restore("1")
    assert (tmp_path / LESSON).read_bytes() == original
    assert [path.read_text() for path in sorted(tmp_path.rglob("*-old*"))] == ["first", "second"]
    assert files.course_folder() == tmp_path and len(files.lessons()) == len(
        files.lessons(files.original_folder())
    )


def test_in_a_clone_the_original_comes_from_git(folder, monkeypatch):
    monkeypatch.setattr(files, "original_folder", lambda: folder)
    original = (folder / LESSON).read_bytes()
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Test"]):
        subprocess.run([*git, *arguments], check=True, capture_output=True)
    (folder / LESSON).write_text("mine")
    subprocess.run([*git, "commit", "--no-gpg-sign", "-am", "Mine"], check=True)
    shutil.rmtree(folder / "data/corpus")
    copies.restore("01")
    assert (folder / LESSON).read_bytes() == original and any((folder / "data/corpus").iterdir())
    assert (folder / "notebooks/01_first_graph-old1.ipynb").read_text() == "mine"
    with pytest.raises(CourseError, match="no lesson ''"):
        copies.restore("")
    with pytest.raises(CourseError, match="outside"):
        copies.init(folder / "notebooks/copy")
