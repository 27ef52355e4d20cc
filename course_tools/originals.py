"""The course as it was published: the files of a wheel, or those that git holds for a clone."""

import shutil
import subprocess
from pathlib import Path

from helpers.config import files
from helpers.config.errors import CourseError

FOLDERS = ("notebooks", "exercises", "data", "apps")
# .gitignore keeps .env, and so the keys, out of git. The docs and lesson 21 link to replay/.
PARTS = [*FOLDERS, "docs", "README.md", "README.ko.md", "replay/README.md", "CHANGELOG.md"]
PARTS += ["LICENSE", ".env.example", ".gitignore"]
LITTER = ("__pycache__", ".*_cache", ".venv", ".env", ".langgraph_api", ".ipynb_checkpoints")


def read() -> dict[str, bytes]:
    """Return each original's content, by its path in the course."""
    root = files.original_folder()
    if tracked := _git("ls-files", "-z", *PARTS):
        changed = changed_in_the_clone()
        return {
            name: _as_committed(name) if name in changed else (root / name).read_bytes()
            for name in _names(tracked)
        }
    return {name: (root / name).read_bytes() for name in names_under(root, *PARTS)}


def changed_in_the_clone() -> list[str]:
    """Return the paths of the originals that have been edited or deleted, as far as git knows."""
    return _names(_git("diff", "--name-only", "--relative", "-z", "--", *PARTS))


def names_under(root: Path, *parts: str) -> list[str]:
    """Return the path of each file in these parts of a folder, apart from caches and keys."""
    is_litter = shutil.ignore_patterns(*LITTER)
    found = [path for part in parts for path in (root / part, *(root / part).rglob("*"))]
    names = [path.relative_to(root) for path in sorted(found) if path.is_file()]
    return [name.as_posix() for name in names if not is_litter(root, list(name.parts))]


def _as_committed(name: str) -> bytes:
    content = _git("show", f":./{name}")
    if content is None:
        raise CourseError(f"{name} has a merge conflict. `git status` says how to settle it.")
    return content


def _names(listing: bytes | None) -> list[str]:
    return (listing or b"").decode().split("\0")[:-1]


def _git(*arguments: str) -> bytes | None:
    """What git prints, or None if it fails or the originals are not in a clone."""
    root = files.original_folder()
    if not ((root / ".git").exists() and shutil.which("git")):
        return None
    done = subprocess.run(["git", *arguments], cwd=root, capture_output=True)
    return None if done.returncode else done.stdout
