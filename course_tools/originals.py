"""Finding a lesson as it was shipped, in a clone whose owner may have committed their answers.

data/originals.json holds git's id for each notebook, as `course record` last left it.
"""

import hashlib
import json
import subprocess
from pathlib import Path

from helpers.config import files

LIST = "data/originals.json"


def note(notebook: Path) -> None:
    if notebook.stem in files.LESSONS:
        ids = _ids(notebook) | {notebook.stem: _git_id(notebook)}
        files.write_atomically(_list(notebook), json.dumps(ids, indent=1, sort_keys=True) + "\n")


def is_original(notebook: Path, version: Path | None = None) -> bool:
    return _ids(notebook).get(notebook.stem) == _git_id(version or notebook)


def commit_of(notebook: Path) -> str | None:
    """The newest commit that holds the notebook untouched."""
    commits = _git(notebook.parent, "rev-list", "HEAD").decode().split()
    asked = "".join(f"{commit}:./{notebook.name}\n" for commit in commits).encode()
    found = _git(notebook.parent, "cat-file", "--batch-check=%(objectname)", stdin=asked)
    versions = zip(commits, found.decode().splitlines(), strict=True)
    # The list as it was cloned, since the owner's own `course record` changes it too.
    cloned = _git(notebook.parent, "merge-base", "HEAD", "origin/HEAD").decode().strip()
    lists = (read(notebook.parent.parent, each, LIST) for each in (cloned or "HEAD", "HEAD"))
    wanted = json.loads(next(filter(None, lists), "{}")).get(notebook.stem)
    return next((commit for commit, version in versions if version == wanted), None)


def names_in(clone: Path, commit: str, *folders: str) -> list[str]:
    listing = _git(clone, "ls-tree", "-rz", "--name-only", commit, *folders)
    return listing.decode().split("\0")[:-1]


def read(folder: Path, commit: str, name: str) -> bytes:
    """Empty if that commit has no such file."""
    return _git(folder, "show", f"{commit}:./{name}")


def _list(notebook: Path) -> Path:
    return notebook.parent.parent / LIST


def _ids(notebook: Path) -> dict[str, str]:
    return json.loads(_list(notebook).read_bytes()) if _list(notebook).exists() else {}


def _git_id(path: Path) -> str:
    content = path.read_bytes()
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest()


def _git(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    return subprocess.run(["git", *arguments], cwd=folder, input=stdin, capture_output=True).stdout
