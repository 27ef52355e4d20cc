"""A learner's own copy of the course: `course init` and `course restore`."""

import shutil
import subprocess
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from helpers.config import files
from helpers.config.errors import CourseError

PARTS = ["notebooks", "exercises", "data", "apps", "docs", "README.md", "LICENSE", ".env.example"]


def init(folder: Path) -> None:
    """Copy the files that are not there yet."""
    original, folder = files.original_folder(), folder.expanduser().resolve()
    if any(folder.is_relative_to(original / part) for part in PARTS):
        raise CourseError("Choose a folder outside the course's own.")
    names = [name for part in PARTS for name in _files_of(original, part)]
    missing = _copy_missing(original, folder, names)
    print(f"Copied {len(missing)} files to {folder}, and left {len(names) - len(missing)} alone.")
    print("Go to that folder and run `course lab`.")


def restore(name: str) -> None:
    """Bring back a lesson with its recording and its checks, which must all be of one version."""
    folder, original = files.course_folder(), files.original_folder()
    if folder == files.PACKAGED:
        raise CourseError("Run this in the folder that `course init` made.")
    lesson = files.find_lesson(name, original).stem
    parts = [f"notebooks/{lesson}.ipynb", f"data/recordings/{lesson}.json"]
    parts += _files_of(original, f"exercises/lesson_{lesson[:2]}")
    for part in parts:
        path = folder / part
        fresh = _committed(folder, part) if folder == original else (original / part).read_bytes()
        if path.exists() and path.read_bytes() != fresh:
            spares = (path.with_stem(f"{path.stem}-old{number}") for number in count(1))
            spare = path.rename(next(spare for spare in spares if not spare.exists()))
            print(f"Your {part} is now {spare.name}.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(fresh)
    if folder != original:  # A newer lesson may read a document that an older copy lacks.
        _copy_missing(original, folder, [*_files_of(original, "data")])
    print(f"{lesson} is as new. If it is open, choose File → Reload Notebook from Disk.")


def _copy_missing(original: Path, folder: Path, names: list[str]) -> list[str]:
    missing = [name for name in names if not (folder / name).exists()]
    for name in missing:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(original / name, folder / name)
    return missing


def _committed(clone: Path, part: str) -> bytes:
    shown = subprocess.run(["git", "show", f"HEAD:./{part}"], cwd=clone, capture_output=True)
    if shown.returncode:
        raise CourseError(f"git has no {part} here, so there is no original to go back to.")
    return shown.stdout


def _files_of(original: Path, part: str) -> Iterator[str]:
    if (original / part).is_file():
        yield part
    for path in sorted((original / part).rglob("*")):
        name = path.relative_to(original)
        litter = any(step.startswith((".", "__pycache__")) for step in name.parts)
        if path.is_file() and not litter and "-old" not in path.stem:
            yield name.as_posix()
