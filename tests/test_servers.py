"""A lesson's server ends with the lesson, even if a cell fails first."""

import subprocess
import sys

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from helpers import CourseError
from helpers.cli.authors.recorder import METADATA
from helpers.servers import Server

pytestmark = pytest.mark.slow

APP = """import os, sys, http.server as http
open("pid", "w").write(str(os.getpid()))
http.HTTPServer(("127.0.0.1", int(sys.argv[-1])), http.SimpleHTTPRequestHandler).serve_forever()
"""


@pytest.mark.parametrize(
    "command", [["papermill", "trial.ipynb", "out.ipynb"], ["pytest", "--nbval", "trial.ipynb"]]
)
def test_no_server_outlives_a_failed_notebook(tmp_path, command):
    (tmp_path / "app.py").write_text(APP)
    start = "from helpers.servers import Server\nserver = Server('app', cwd='.', ready='/')"
    cells = [new_code_cell(start), new_code_cell("1 / 0")]
    nbformat.write(new_notebook(cells=cells, metadata=METADATA), tmp_path / "trial.ipynb")
    run = subprocess.run([sys.executable, "-m", *command], cwd=tmp_path, capture_output=True)
    assert run.returncode == 1
    pid = int((tmp_path / "pid").read_text())
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


def test_a_server_that_cannot_start_shows_its_log(tmp_path):
    with pytest.raises(CourseError, match="No module named nothing"):
        Server("nothing", cwd=tmp_path, ready="/")
