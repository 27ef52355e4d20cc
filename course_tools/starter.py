"""`course new`: a project of the reader's own, from the starter, the chat page and the replay."""

import shlex
import shutil
from pathlib import Path

import agent_replay
from helpers.config import files
from helpers.config.errors import CourseError

LITTER = shutil.ignore_patterns(
    "__pycache__", ".*_cache", ".venv", ".env", ".langgraph_api", "data"
)


def new(folder: Path) -> None:
    apps, target = files.original_folder() / "apps", folder.expanduser().resolve()
    places = {
        apps / "starter": target,
        apps / "chat_page": target / "service/static",
        Path(agent_replay.__file__).parent: target / "agent_replay",
    }
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise CourseError(f"{target} is not an empty folder. Choose a new one.")
    if any(target.is_relative_to(part) for part in (*places, files.PACKAGE)):
        raise CourseError("Choose a folder outside the course's own code.")
    for part, place in places.items():
        # Not their permissions, since an installed package may be read-only.
        for path in sorted(part.rglob("*")):
            name = path.relative_to(part)
            if path.is_file() and not LITTER(part, list(name.parts)):
                (place / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, place / name)
    print(f"Your project is ready. Its README begins with:\n  cd {shlex.quote(str(target))}")
    print("  make run\n  make test")
