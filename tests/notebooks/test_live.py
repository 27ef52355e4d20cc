"""Whole lessons on other providers' clients, and behind a proxy."""

import os
import subprocess
import sys

import pytest

from course_tools import runner
from helpers.config import files

pytestmark = pytest.mark.slow

ROOT = files.course_folder()
# Between them: chains, streams, typed replies, edited calls, a server, and no embedding model.
USUAL = ["anthropic 06", "anthropic 11", "anthropic 12", "gemini 05", "gemini 10"]
USUAL += ["huggingface 03", "huggingface 16", "compatible 04"]
USUAL += ["anthropic 28", "gemini 29", "anthropic 30"]
EVERY = [f"{name} {lesson[:2]}" for name in ("anthropic", "gemini") for lesson in files.LESSONS]


@pytest.mark.parametrize("case", EVERY if os.environ.get("EVERY_LESSON") else USUAL)
def test_a_lesson_passes_on_a_providers_contract(go_live, folder, case):
    provider, lesson = case.split()
    (folder / "apps").symlink_to(ROOT / "apps")
    server = go_live(provider)
    runner.execute(files.find_lesson(lesson), {}, progress=False)
    assert server.bodies and server.refused == []


@pytest.mark.parametrize(
    ("variable", "lessons"), [("HTTPS_PROXY", "00_ or 06_ or 20_"), ("NO_PROXY", "00_")]
)
def test_the_outputs_are_the_same_behind_a_proxy(closed_host, variable, lessons):
    os.environ[variable] = f"http://{closed_host}"
    command = [sys.executable, "-m", "pytest", "-q", "notebooks", "-k", lessons]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
