"""A learner's own copy of the course: `course init` and `course restore`."""

import shutil
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path

from course_tools import originals
from helpers.config import files
from helpers.config.errors import CourseError

PARTS = ["notebooks", "exercises", "data", "apps", "docs", "README.md", "LICENSE"]
PARTS += [".env.example", ".gitignore"]  # The second keeps .env, and so the keys, out of git.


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
    # By name, since the notebook may have been deleted.
    known = [
        each for each in files.LESSONS if name.strip() and name.strip().zfill(2) in (each, each[:2])
    ]
    lesson = known[0] if known else files.find_lesson(name, original).stem
    parts = [f"notebooks/{lesson}.ipynb", f"data/recordings/{lesson}.json"]
    exercises = f"exercises/lesson_{lesson[:2]}"
    if folder == original:
        commit = originals.commit_of(folder / parts[0])
        if not commit:
            raise CourseError(f"git has no original of {lesson} here. Clone the course again.")
        parts += originals.names_in(folder, commit, exercises)
        data, read = (
            originals.names_in(folder, commit, "data", "apps"),
            partial(originals.read, folder, commit),
        )
    else:
        parts += _files_of(original, exercises)
        data, read = (
            [*_files_of(original, "data"), *_files_of(original, "apps")],
            partial(_read, original),
        )
    # A newer lesson may use a document or an app that an older copy lacks.
    for part in [*parts, *(name for name in data if not (folder / name).exists())]:
        _put_back(folder, part, read(part))
    print(f"{lesson} is as new. If it is open, choose File → Reload Notebook from Disk.")


def _copy_missing(original: Path, folder: Path, names: list[str]) -> list[str]:
    missing = [name for name in names if not (folder / name).exists()]
    for name in missing:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(original / name, folder / name)
    return missing


def _read(folder: Path, part: str) -> bytes:
    return (folder / part).read_bytes()


def _put_back(folder: Path, part: str, fresh: bytes) -> None:
    path = folder / part
    if path.exists() and path.read_bytes() != fresh:
        spares = (path.with_stem(f"{path.stem}-old{number}") for number in count(1))
        spare = path.rename(next(spare for spare in spares if not spare.exists()))
        print(f"Your {part} is now {spare.name}.")
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(fresh)


def _files_of(original: Path, part: str) -> Iterator[str]:
    if (original / part).is_file():
        yield part
    for path in sorted((original / part).rglob("*")):
        name = path.relative_to(original)
        litter = any(step.startswith((".", "__pycache__")) for step in name.parts)
        if path.is_file() and not litter and "-old" not in path.stem:
            yield name.as_posix()
