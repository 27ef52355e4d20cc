"""A lesson's server ends with the lesson, even if a cell fails first."""

import subprocess
import sys

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from processes import has_ended

from course_tools.authors.recorder import METADATA
from helpers import CourseError
from helpers.servers import Server, kill_family

pytestmark = pytest.mark.slow

APP = """import os, sys, http.server as http
open("pid", "w").write(str(os.getpid()))
http.HTTPServer(("127.0.0.1", int(sys.argv[-1])), http.SimpleHTTPRequestHandler).serve_forever()
"""
PARENT = """import subprocess, sys
sleep = [sys.executable, "-c", "import time; time.sleep(120)"]
first, second = subprocess.Popen(sleep), subprocess.Popen(sleep)
print(first.pid, second.pid, flush=True)
input()
first.kill()
print(first.wait(), flush=True)
second.wait()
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
    assert has_ended(int((tmp_path / "pid").read_text()))


def test_a_worker_that_ends_after_it_was_listed_does_not_save_the_others(monkeypatch):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([sys.executable, "-c", PARENT], **pipes) as parent:
        workers = [psutil.Process(int(pid)) for pid in parent.stdout.readline().split()]
        parent.stdin.write(b"\n")
        assert parent.stdout.readline() and not workers[0].is_running()
        monkeypatch.setattr(psutil.Process, "children", lambda *_, **__: workers)
        kill_family(parent)
        parent.communicate(timeout=30)  # A worker that lived on would hold the pipe open.
    assert parent.returncode != 0
    kill_family(parent)  # A cell that stops a server may be run twice.


def test_a_server_that_cannot_start_shows_its_log(tmp_path):
    with pytest.raises(CourseError, match="No module named nothing"):
        Server("nothing", cwd=tmp_path, ready="/")
