"""The notebooks as the course ships them, so that a learner's work in a clone fails no test."""

from pathlib import Path

import nbformat

from helpers.cli import originals
from helpers.cli.authors.recorder import METADATA
from helpers.config import files


def notebooks() -> list[Path]:
    return [*map(version_of, files.with_scratch())]


def version_of(notebook: Path) -> Path:
    """The file itself or, if a learner has worked in it, a copy of its committed version."""
    if originals.is_original(notebook):
        return notebook
    commit = originals.commit_of(notebook) or "HEAD"
    committed = originals.read(notebook.parent, commit, notebook.name)
    if not committed or committed == notebook.read_bytes() or not _is_worked(notebook, committed):
        return notebook
    copy = notebook.parent.parent / "runs/committed" / notebook.name
    copy.parent.mkdir(parents=True, exist_ok=True)
    files.write_atomically(copy, committed.decode())
    return copy


def _is_worked(notebook: Path, committed: bytes) -> bool:
    """An author's edit ends with `course record`, which removes what Jupyter adds on saving."""
    ours, theirs = nbformat.read(notebook, 4), nbformat.reads(committed.decode(), 4)
    answered = {cell.id for cell in theirs.cells if "helpers.check(" in cell.source}
    lesson, original = ([c for c in each.cells if c.id not in answered] for each in (ours, theirs))
    return ours.metadata != METADATA or lesson == original
