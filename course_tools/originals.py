"""The lessons' files as they were published, kept in one archive for `course restore`.

A downloaded zip has no git history, and an editable install has no second copy of the files.
"""

import io
import subprocess
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from helpers.config import files
from helpers.config.errors import CourseError

ARCHIVE = Path(__file__).with_name("originals.zip")
FOLDERS = ("notebooks", "exercises", "data", "apps")


def read() -> dict[str, bytes]:
    """Return each original's content, by its path in the course."""
    with ZipFile(ARCHIVE) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def changed_in(folder: Path) -> list[str]:
    """Return the paths of the files that are missing, or differ from their originals."""
    return [
        name
        for name, content in read().items()
        if not (folder / name).is_file() or (folder / name).read_bytes() != content
    ]


def require_unchanged(folder: Path) -> None:
    if changed := changed_in(folder):
        commands = "".join(f"\n  course restore {name}" for name in changed)
        raise CourseError(
            "The tests are of the course as it was published, and these files have changed. "
            f"To bring one back, and keep yours beside it:{commands}\n"
            "If you are changing the course itself, run `course seal` to make them the originals."
        )


def seal(clone: Path) -> None:
    """Make the files that git tracks the originals. Equal files give an equal archive."""
    listing = subprocess.run(["git", "ls-files", "-z", *FOLDERS], cwd=clone, capture_output=True)
    names = [name for name in listing.stdout.decode().split("\0") if (clone / name).is_file()]
    if not names:
        raise CourseError("Only a git clone of the course can be sealed.")
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for name in names:
            archive.writestr(ZipInfo(name), (clone / name).read_bytes(), ZIP_DEFLATED)
    files.write_atomically(clone / "course_tools" / ARCHIVE.name, packed.getvalue())
    print(f"Sealed {len(names)} files. Commit course_tools/{ARCHIVE.name} with them.")
