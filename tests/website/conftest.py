"""One strict build of a stamped copy of the course, which all of the site's tests share."""

import os
import shutil
import subprocess
import sys
from contextlib import chdir

import pytest
from filelock import FileLock

from course_tools.authors import stamper
from helpers.config import files

REPOSITORY = "https://github.com/someone/course.git"
LEFT_OUT = shutil.ignore_patterns(
    ".git", ".env", ".venv", ".*_cache", "__pycache__", "runs", "site"
)


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    shared = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        shared = shared.parent
    copy = shared / "stamped"
    with FileLock(shared / "stamped.lock"):
        if not copy.exists():
            draft = tmp_path_factory.mktemp("draft")
            shutil.copytree(files.course_folder(), draft, ignore=LEFT_OUT, dirs_exist_ok=True)
            with chdir(draft):
                stamper.stamp(REPOSITORY)
            subprocess.run([sys.executable, "-m", "mkdocs", "build", "-s"], cwd=draft, check=True)
            draft.rename(copy)
    return copy


@pytest.fixture(scope="session")
def built(course):
    return course / "site"
