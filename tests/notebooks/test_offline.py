"""With no network, the lessons pass, and nothing tries to reach another machine."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from course_tools import copies
from helpers.config import files
from helpers.config.network import NO_CALLS_HOME

CAN_ISOLATE = shutil.which("unshare") and not subprocess.call(["unshare", "-rn", "true"])
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not CAN_ISOLATE, reason="It needs Linux's network namespaces"),
]


@pytest.fixture
def run(tmp_path):
    import offline

    copies.init(tmp_path / "copy")
    (tmp_path / "home").mkdir()
    for name in [*NO_CALLS_HOME, "CI", "XDG_CACHE_HOME"]:  # Some libraries keep quiet in CI.
        os.environ.pop(name, None)
    os.environ["HOME"] = str(tmp_path / "home")

    def run(*arguments):
        command = [*offline.COMMAND, sys.executable, *arguments]
        return subprocess.run(command, cwd=tmp_path / "copy", capture_output=True, text=True)

    return run


def test_every_lesson_stays_on_this_machine(run):
    done = run("-m", "course_tools", "run")
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("passed") == len(files.LESSONS)


def test_reading_a_picture_calls_nobody_and_leaves_no_device_id(run):
    picture = next((files.course_folder() / "data/documents").glob("*.png"))
    read = f"from helpers.documents import read_document; read_document({str(picture)!r})"
    done = run("-c", f"{read}; import time; time.sleep(12)")  # Its uploader waits a while.
    assert done.returncode == 0, done.stderr
    assert list(Path.home().rglob("*")) == []


def test_a_packet_that_nobody_hears_is_noticed(run):
    send = "import socket; socket.socket(type=socket.SOCK_DGRAM).sendto(b'?', ('127.0.0.1', 53))"
    assert "1 attempts to leave" in run("-c", send).stderr


def test_a_connection_with_no_route_is_noticed():
    # Until loopback is started, a new namespace has no route even to itself.
    code = "import offline, socket; socket.socket().connect_ex(('127.0.0.1', 9))"
    command = ["unshare", "-rn", sys.executable, "-c", f"{code}; print(offline.attempts())"]
    assert int(subprocess.check_output(command, cwd=Path(__file__).parents[1])) > 0
