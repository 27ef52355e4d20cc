"""Where the course's files are, and how they are replaced."""

import os
import uuid
from pathlib import Path

from helpers.errors import CourseError

PACKAGE = Path(__file__).resolve().parent
PACKAGED = PACKAGE / "course_files"  # In a wheel, and not in a clone.


def course_folder() -> Path:
    """The course above the working directory, or else the one that came with this package."""
    here = Path.cwd()
    for folder in (here, *here.parents, PACKAGE.parent):
        if (folder / "notebooks").is_dir() and (folder / "data/recordings").is_dir():
            return folder
    return PACKAGED


def work_folder() -> Path:
    """Where the user's own .env and runs/ go, which is never inside an installed package."""
    return Path.cwd() if course_folder() == PACKAGED else course_folder()


def original_folder() -> Path:
    """The course that came with this package."""
    return PACKAGED if PACKAGED.is_dir() else PACKAGE.parent


def lessons(folder: Path | None = None) -> list[Path]:
    """Every lesson's notebook, in order. Jupyter's "Duplicate" makes no new lesson."""
    notebooks = ((folder or course_folder()) / "notebooks").glob("[0-9][0-9]_*.ipynb")
    return sorted(path for path in notebooks if path.stem[3:].isidentifier())


def find_lesson(name: str, folder: Path | None = None) -> Path:
    """The notebook that "03_tool_binding", its path, "03" or "3" stands for."""
    wanted = Path(str(name).strip()).name.lower().removesuffix(".ipynb").zfill(2)
    known = lessons(folder)
    for path in known:
        if wanted in (path.stem.lower(), path.stem[:2]):
            return path
    choices = ", ".join(path.stem for path in known)
    raise CourseError(f"There is no lesson {name!r}. Choose one of: {choices}.")


def recording_path(lesson: str) -> Path:
    return course_folder() / "data/recordings" / f"{lesson}.json"


def write_atomically(path: Path, text: str) -> None:
    """Replace a file so that an interruption leaves either the old text or the new."""
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}")
    try:
        with draft.open("w", encoding="utf-8", newline="\n") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
