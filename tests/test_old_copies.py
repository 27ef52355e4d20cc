"""A folder that an earlier release's `course init` made, on today's package."""

import os
import subprocess
import sys
import zipfile
from io import BytesIO
from pathlib import Path

import openai
import pytest
from langchain_openai import ChatOpenAI

import helpers
from helpers.cli import copies, doctor
from helpers.config import models

RELEASE, ITS_MODEL = "137256d", "smollm2-1.7b-instruct"
pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent
SOLVE_ALL = """
from helpers import exercises as course
for exercise in course.names():
    exec(course.read_solution(exercise)[1])
    assert course.check(exercise, eval(exercise[3:]))
"""


@pytest.fixture
def old_copy(tmp_path, monkeypatch, server):
    command = ["git", "archive", "--format=zip", RELEASE, *copies.PARTS]
    archive = subprocess.run(command, cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip("This needs the repository's history, which a shallow clone lacks.")
    zipfile.ZipFile(BytesIO(archive.stdout)).extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    os.environ["COURSE_LOCAL_HOST"] = server.host
    return tmp_path


def test_its_lessons_give_their_stored_outputs(old_copy):
    # Between them: the message of a miss, pinned cells, documents, two servers and embeddings.
    numbers = ("00", "03", "09", "12", "13", "15")
    lessons = [next(old_copy.glob(f"notebooks/{number}_*")) for number in numbers]
    command = [sys.executable, "-m", "pytest", "--nbval", "-q", *lessons]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("running", [[models.NAME, ITS_MODEL], [ITS_MODEL]])
def test_its_misses_are_answered_by_the_newest_model_that_is_running(old_copy, server, running):
    os.environ["COURSE_ON_MISS"], server.models = "ask", running
    course = helpers.setup("00")
    assert course.model == course.recorded()["model"] == ITS_MODEL
    assert ChatOpenAI(model=course.model).invoke("New").text == "You said: New"
    assert [call["model"] for call in server.calls] == running[:1]


def test_live_it_names_todays_model_and_its_pinned_cells_the_old(old_copy):
    os.environ["COURSE_PROVIDER"] = "local"
    course = helpers.setup("00")
    assert (course.model, course.recorded()["model"]) == (models.NAME, ITS_MODEL)


def test_todays_model_is_not_recorded_among_the_old_ones_answers(old_copy, server):
    os.environ["COURSE_ON_MISS"] = "record"
    with pytest.raises(openai.BadRequestError, match="Delete it and record the lesson again"):
        ChatOpenAI(model=helpers.setup("00").model).invoke("New")
    assert server.calls == []


def test_its_solutions_pass_its_checks(old_copy):
    done = subprocess.run([sys.executable, "-c", SOLVE_ALL], capture_output=True, text=True)
    assert done.returncode == 0 and done.stdout.count(" passed. ") > 60, done.stdout + done.stderr


def test_alfred_works_there_although_it_has_no_such_app(old_copy):
    (old_copy / "post").mkdir()
    (old_copy / "data/documents/cellar_book.pdf").rename(old_copy / "post/book.pdf")
    command = [sys.executable, "-c", "from helpers.cli import main; main()", "alfred", "post"]
    subprocess.run([*command, "How many bottles of Madeira do we have?"], check=True)
    assert "83" in (old_copy / "answers.jsonl").read_text()


def test_the_doctor_finds_it_healthy(old_copy):
    assert doctor.examine()


def test_a_restored_lesson_brings_its_model_and_its_documents(old_copy):
    copies.restore("09")
    assert (old_copy / "data/documents/club_bill.jpg").exists()
    assert (helpers.setup("09").model, helpers.setup("08").model) == (models.NAME, ITS_MODEL)
