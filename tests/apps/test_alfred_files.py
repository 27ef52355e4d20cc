"""The listing and the writing that `course alfred` and `course bills` share."""

import os
import stat
from pathlib import Path

import pytest

from apps.alfred.files import files_in, fingerprint, rewrite


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_files_of_any_kind_and_behind_links_are_listed_and_litter_is_not(tmp_path, capsys):
    make(tmp_path, "elsewhere/b.pdf", "mail/sums.xlsx", "mail/z/a.pdf")
    make(tmp_path / "mail", ".DS_Store", "Thumbs.db", "~$sums.xlsx", ".accounts.csv.sqlite-wal")
    (tmp_path / "mail/linked").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "mail/broken").symlink_to("nowhere")
    (tmp_path / "mail/itself").symlink_to("itself")
    names = [*files_in(tmp_path / "mail")]
    assert names == ["broken", "itself", "linked/b.pdf", "sums.xlsx", "z/a.pdf"]
    assert capsys.readouterr().out == ""


def test_whatever_is_left_out_is_named(tmp_path, capsys):
    mail = tmp_path / "mail"
    make(tmp_path, "private.txt", "mail/real/a.pdf", "mail/.old/b.pdf", "mail/.c.pdf")
    (mail / "alias").symlink_to("real")
    (mail / "real/loop").symlink_to("..")
    (mail / "up").symlink_to("..")
    assert [*files_in(mail)] == ["real/a.pdf"]
    said = capsys.readouterr().out
    for name in (".old", ".c.pdf", "alias", "real/loop", "up"):
        assert f"Left out {mail / name}:" in said


def test_a_folder_that_cannot_be_opened_is_listed_with_the_cause(tmp_path, monkeypatch, capsys):
    make(tmp_path, "a.pdf", "locked/b.pdf")
    iterdir = Path.iterdir

    def refusing(path):  # chmod would not stop root.
        if path.name == "locked":
            raise PermissionError(13, "Permission denied")
        return iterdir(path)

    monkeypatch.setattr(Path, "iterdir", refusing)
    assert [*files_in(tmp_path)] == ["a.pdf", "locked"]
    assert "locked: Permission denied" in capsys.readouterr().out


def test_a_named_pipe_is_not_opened(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert fingerprint(tmp_path / "pipe") == str(tmp_path / "pipe")


@pytest.mark.parametrize("before", [0o600, 0o640, 0o664])
def test_a_rewritten_file_keeps_its_mode_and_its_link_and_so_does_a_copy(tmp_path, before):
    make(tmp_path, "sheet.csv")
    sheet, link, copy = (tmp_path / name for name in ("sheet.csv", "link.csv", "copy.csv"))
    sheet.chmod(before)
    link.symlink_to(sheet)
    rewrite(link, "new")
    rewrite(copy, b"old", like=link)
    assert link.is_symlink() and sheet.read_text() == "new" and copy.read_text() == "old"
    assert mode(sheet) == mode(copy) == before
    assert len([*tmp_path.iterdir()]) == 3


def test_a_new_file_gets_the_usual_mode(tmp_path):
    make(tmp_path, "usual")
    rewrite(tmp_path / "new", "")
    assert mode(tmp_path / "new") == mode(tmp_path / "usual")
