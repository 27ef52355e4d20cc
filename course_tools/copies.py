"""A learner's own copy of the course: `course init` and `course restore`."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from course_tools import originals
from helpers.config import files
from helpers.config.errors import CourseError

# .gitignore keeps .env, and so the keys, out of git.
OTHER_FILES = ["README.md", "CHANGELOG.md", "LICENSE", ".env.example", ".gitignore"]
OTHER_FILES += ["replay/README.md"]  # The docs and lesson 21 link to it.
OTHER_FILES += ["README.ko.md"]
APPS_OF_LESSON = {
    "09": ["alfred"],
    "12": ["studio"],
    "13": ["chef", "chat_page"],
    "16": ["archive", "reranker"],
    "18": ["pantry"],
    "20": ["errand"],
    "22": ["alfred"],
    "23": ["archive"],
    "25": ["archive"],
    "26": ["receiver"],
    "27": ["starter", "chat_page"],
    "29": ["archive"],
    "31": ["starter", "chat_page", "support", "receiver"],
}
IF_IT_IS_OPEN = """\
If it is open in Jupyter, that tab still holds your version, with any edits that you have not saved.
Keep those first, with File → Save Notebook As… and a new name. Then close the tab without saving,
open the lesson again, and restart its kernel."""


def init(folder: Path) -> None:
    """Lay out the course as it was published, but only the files that are not there yet."""
    original, folder = files.original_folder(), folder.expanduser().resolve()
    if any(folder.is_relative_to(original / part) for part in originals.FOLDERS):
        raise CourseError("Choose a folder outside the course's own.")
    contents = originals.read()
    for path in [*(original / name for name in OTHER_FILES), *(original / "docs").glob("*.*")]:
        contents[path.relative_to(original).as_posix()] = path.read_bytes()
    missing = [name for name in contents if not (folder / name).exists()]
    for name in missing:
        _put_back(folder, name, contents[name])
    print(f"Copied {len(missing)} files to {folder}, and left the others alone.")
    print("Go to that folder and run `course lab`.")


def restore(wanted: str) -> None:
    """Bring back a lesson with all that belongs to it, or one file. Nothing is overwritten."""
    folder, contents = files.course_folder(), originals.read()
    if folder == files.PACKAGED:
        raise CourseError("Run this in the folder that `course init` made.")
    title, own = _find(wanted, list(contents))
    changed = originals.changed_in(folder)
    # Any other file that is missing comes back too, if lessons may need it and nothing is lost.
    missing = [name for name in changed if not (folder / name).exists()]
    needed = [name for name in missing if not name.startswith("notebooks/")]
    restored = [name for name in changed if name in own or name in needed]
    for name in restored:
        _put_back(folder, name, contents[name])
    print(f"{title} is as new.")
    if any(name.endswith(".ipynb") for name in own):
        print(IF_IT_IS_OPEN)
    for name in changed:
        if name not in restored and _is_shared(name):
            print(f"Several lessons may use your changed {name}: `course restore {name}`.")


def _find(wanted: str, names: list[str]) -> tuple[str, list[str]]:
    """Return the name of the lesson or file that is meant, and the paths that belong to it."""
    stem = Path(wanted.strip()).name.lower().removesuffix(".ipynb")
    for lesson in files.LESSONS:
        number = lesson[:2]
        if stem and stem.zfill(2) in (lesson, number):
            starts = [*_notebooks(lesson, wanted, names), f"{files.RECORDINGS}/{lesson}"]
            starts.append(f"exercises/lesson_{number}/")
            starts += [f"apps/{app}/" for app in APPS_OF_LESSON.get(number, [])]
            starts += [name for name in names if Path(name).parent == Path("exercises")]
            return lesson, [name for name in names if name.startswith(tuple(starts))]
    for name in (Path(wanted).as_posix(), f"notebooks/{stem}.ipynb"):
        if name in names:
            return name, [name]
    raise CourseError(
        f"There is no lesson {wanted!r}. Give a number such as 04, or a file's path in the course."
    )


def _notebooks(lesson: str, wanted: str, names: list[str]) -> list[str]:
    """The lesson in every edition, or only in the folder that is named, as in ko/04."""
    folder = Path(wanted.strip()).parent.name
    own = [name for name in names if name.startswith("notebooks/") and Path(name).stem == lesson]
    if found := [name for name in own if folder in ("", Path(name).parent.name)]:
        return found
    raise CourseError(f"There is no lesson {wanted!r}. The course has {' and '.join(own)}.")


def _is_shared(name: str) -> bool:
    return not name.startswith(("notebooks/", files.RECORDINGS, "exercises/", "apps/"))


def _put_back(folder: Path, name: str, content: bytes) -> None:
    path = folder / name
    if path.exists():
        spare = path.rename(next(each for each in _spare_names(path) if not each.exists()))
        print(f"Your {name} is now {spare.name}.")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def _spare_names(path: Path) -> Iterator[Path]:
    """A notebook keeps its ending, to be opened. Others lose it, so that no lesson loads them."""
    for number in count(1):
        if path.suffix == ".ipynb":
            yield path.with_stem(f"{path.stem}-old{number}")
        else:
            yield path.with_name(f"{path.name}-old{number}")
