"""`course new`: a project of the reader's own, from apps/starter and the replay."""

import shlex
import shutil
from pathlib import Path

from helpers.config import files
from helpers.config.errors import CourseError

LITTER = shutil.ignore_patterns(
    "__pycache__", ".*_cache", ".venv", ".env", ".langgraph_api", "data", "replay"
)


def new(folder: Path) -> None:
    source, target = files.original_folder() / "apps/starter", folder.expanduser().resolve()
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise CourseError(f"{target} is not an empty folder. Choose a new one.")
    if any(target.is_relative_to(part) for part in (source, files.PACKAGE)):
        raise CourseError("Choose a folder outside the course's own code.")
    for part, place in [(source, target), (files.PACKAGE / "replay", target / "replay")]:
        # Not their permissions, since an installed package may be read-only.
        for path in sorted(part.rglob("*")):
            name = path.relative_to(part)
            if path.is_file() and not LITTER(part, list(name.parts)):
                (place / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, place / name)
    print(f"Your project is ready. Its README begins with:\n  cd {shlex.quote(str(target))}")
    print("  make run\n  make test")
