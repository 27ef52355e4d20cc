"""Whatever .env or the shell says, a test run replays, traces nothing and can spend nothing."""

import os
import tempfile
from pathlib import Path

import pytest

from helpers.config import files
from helpers.gateway import usage
from helpers.gateway.answers import open_recording

FAMILIES = (
    "COURSE_",
    "AGENT_",
    "CHEF_",
    "OPENAI_",
    "ANTHROPIC_",
    "COMPATIBLE_",
    "GEMINI_",
    "GOOGLE_API_KEY",
    "OLLAMA_",
    "TAVILY_",
    "LANGSMITH_",
    "LANGCHAIN_",
    "HF_TOKEN",
)


def pytest_configure(config):
    for name in [name for name in os.environ if name.startswith(FAMILIES)]:
        del os.environ[name]
    folder = tempfile.TemporaryDirectory()
    config.add_cleanup(folder.cleanup)
    os.environ.update(
        COURSE_ENV_FILE=os.devnull, COURSE_ON_MISS="fail", COURSE_USAGE_FOLDER=folder.name
    )
    os.environ["OMP_NUM_THREADS"] = "1"  # Every core has a worker, so OCR's threads would fight.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Scores of processes import the same files.


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(file_path, parent):
    """Leave out a learner's own notebooks, and the editions, whose code is the English lessons'."""
    collectors = yield
    if file_path.suffix != ".ipynb":
        return collectors
    is_ours = file_path.stem in (*files.LESSONS, Path(files.SCRATCH).stem)
    return collectors if is_ours and file_path.parent.name == "notebooks" else []


class NoUnusedRecordings(pytest.Item):
    """Runs after a notebook's last cell, so that the lesson need not be executed twice."""

    def runtest(self):
        lesson = self.path.stem
        calls = usage.calls(os.environ["COURSE_USAGE_FOLDER"], lesson, "replayed")
        recorded = open_recording(files.recording_path(lesson)).keys()
        unused = set(recorded) - {call.key for call in calls}
        assert not unused, f"{len(unused)} unused replies: run `course record {lesson}`"


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    if collector.path.stem in files.LESSONS and report.passed:
        report.result.append(NoUnusedRecordings.from_parent(collector, name="no unused replies"))
    return report
