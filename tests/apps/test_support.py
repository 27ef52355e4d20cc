"""The support agent, laid over a new project as its README says."""

import shutil
import subprocess
import sys

import pytest

from course_tools import starter
from helpers.config import files

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    starter.new(folder := tmp_path_factory.mktemp("support"))
    support = files.original_folder() / "apps/support"
    for shops in ("agent/documents", "tests/tapes"):
        shutil.rmtree(folder / shops)
    (folder / "tests/test_shop.py").unlink()
    for part in ("agent", "tests"):
        shutil.copytree(support / part, folder / part, dirs_exist_ok=True)
    shutil.copy(support / "helpdesk.py", folder)
    return folder


@pytest.mark.parametrize("command", ["ruff check", "mypy", "pytest -q tests"])
def test_the_projects_checks_pass_with_no_model_and_no_help_desk(project, command):
    done = subprocess.run(
        [sys.executable, "-m", *command.split()], cwd=project, capture_output=True
    )
    assert done.returncode == 0, (done.stdout + done.stderr).decode()
