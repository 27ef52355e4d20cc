"""`course new`: a project of the reader's own, from the starter, the chat page and the replay."""

import os
import shlex
from pathlib import Path

import agent_replay
from course_tools import originals
from course_tools.updates import Update
from helpers.config import files
from helpers.config.errors import CourseError


def published() -> dict[str, bytes]:
    """Return the content of each file of a new project, by its path."""
    # An answered lesson that has since been rewritten builds on the starter that it knew.
    apps = Path(os.environ.get("COURSE_FOLDER") or files.original_folder(), "apps")
    places = {
        apps / "starter": "",
        apps / "chat_page": "service/static/",
        Path(agent_replay.__file__).parent: "agent_replay/",
    }
    return {
        place + name: (part / name).read_bytes()
        for part, place in places.items()
        for name in originals.names_under(part, ".")
        if not name.startswith("data/")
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
