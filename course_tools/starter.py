"""A project of the reader's own: `course new`, and `course update` inside it."""

import json
import os
import re
import shlex
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

import agent_replay
from course_tools import originals
from course_tools.updates import Update
from helpers.config import files
from helpers.config.errors import CourseError

OURS = ("service/", "agent_replay/")  # These only work as a whole, so an update replaces them.
THEIRS = ("agent/", "tests/tapes/", "tests/test_shop.py")  # An update never touches these.
BORROWED = ("documents", "clients/rules.py", "clients/thinking.py")  # From helpers.
HEADER = b"# mypy: ignore-errors\n# ruff: noqa\n# The course checks this file, and updates it.\n"


def published() -> dict[str, bytes]:
    """Return the content of each file of a new project, by its path."""
    # An answered lesson that has since been rewritten builds on the starter that it knew.
    apps = Path(os.environ.get("COURSE_FOLDER") or files.original_folder(), "apps")
    places = {
        apps / "starter": "",
        apps / "chat_page": "service/static/",
        Path(agent_replay.__file__).parent: "agent_replay/",
    }
    found = {
        place + name: (part / name).read_bytes()
        for part, place in places.items()
        for name in originals.names_under(part, ".")
        if not name.startswith(("data/", "conftest.py"))
    }
    for name in originals.names_under(files.PACKAGE, *BORROWED):
        found[f"service/course/{name}"] = HEADER + (files.PACKAGE / name).read_bytes()
    for package in ("course", "course/clients"):
        found[f"service/{package}/__init__.py"] = b'"""Code that is shared with the course."""\n'
    moved = re.compile(rb"\bhelpers\.(?=documents|clients)")
    return {
        name: moved.sub(b"service.course.", content) if name.endswith(".py") else content
        for name, content in found.items()
    }


def new(folder: Path) -> None:
    target = folder.expanduser().resolve()
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise CourseError(f"{target} is not an empty folder. Choose a new one.")
    ours = (files.original_folder() / "apps", Path(agent_replay.__file__).parent, files.PACKAGE)
    if any(target.is_relative_to(part) for part in ours):
        raise CourseError("Choose a folder outside the course's own code.")
    Update(target, published(), "project").apply()
    print(f"Your project is ready. Its README begins with:\n  cd {shlex.quote(str(target))}")
    print("  make run\n  make test")


def enclosing_project(start: Path) -> Path | None:
    for folder in (start, *start.parents):
        if (folder / "service/seam.py").is_file() and (folder / "agent_replay").is_dir():
            return folder
    return None


def update(folder: Path) -> None:
    if Path(agent_replay.__file__).is_relative_to(folder):  # As under `python -m`, in the project.
        raise CourseError("Use the command `course update`, or `python -P -m course_tools update`.")
    plan = Update(folder, published(), "project", untouched=THEIRS)
    plan.added = [name for name in plan.added if name.startswith(OURS)]  # Others were unwanted.
    plan.yours, plan.mended = plan.yours + plan.mended, []  # A shorter file may be an edit too.
    for name in [name for name in plan.yours if name.startswith(OURS)]:
        plan.set_aside(name)
        plan.yours.remove(name)
        if name in plan.published:
            plan.write(name)
    for name in plan.yours:
        if name == "pyproject.toml":
            _add_libraries(folder / name, plan.published[name].decode())
        elif name == "requirements.txt":
            _move_pins(folder / name, plan.published[name].decode())
        elif plan.has_newer(name) and name in plan.published:
            files.write_atomically(folder / f"{name}.new", plan.published[name])
            print(f"Compare your {name} with the course's, which is now {name}.new.")
    plan.apply()
    plan.report()
    print("Run `make test` now. The course's CHANGELOG.md says what else an upgrade may need.")


def _add_libraries(path: Path, ours: str) -> None:
    """The service's new ones go at the top of the reader's list, and nothing else changes."""

    def libraries(text: str) -> dict[tuple[str, ...], str]:
        listed = tomllib.loads(text)["project"]["dependencies"]
        return {(Requirement(n).name.lower(), *sorted(Requirement(n).extras)): n for n in listed}

    try:
        theirs = path.read_text("utf-8-sig")
        have = libraries(theirs)
        missing = [line for name, line in libraries(ours).items() if name not in have]
        lines = "".join(f"\n    {json.dumps(line)}," for line in missing)
        above = r"(?ms)^\[project\].*?^dependencies\s*=\s*\["
        merged = re.sub(above, lambda found: found[0] + lines, theirs, count=1)
        if libraries(ours).keys() - libraries(merged).keys():
            raise ValueError("its dependencies are not a list under [project]")
    except (ValueError, KeyError) as error:
        raise CourseError(f"Mend {path}, and run `course update` again: {error}") from None
    if missing:
        files.write_atomically(path, merged)
        print(f"Added to your {path.name}: {', '.join(missing)}.")


def _move_pins(path: Path, ours: str) -> None:
    """The service gets the versions that it was tested on, and the reader's others stay."""

    def name_in(line: str) -> str:
        return re.split(r"[=<>~\[; ]", line)[0].lower()

    theirs, pinned = path.read_text("utf-8-sig"), set(map(name_in, ours.splitlines()))
    own = [line for line in theirs.splitlines() if name_in(line) not in pinned]
    if (merged := "\n".join([*ours.splitlines(), *own, ""])) != theirs:
        files.write_atomically(path, merged)
        print(f"Your {path.name} has the service's new versions, and your own libraries as before.")
