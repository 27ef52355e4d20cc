import os
import subprocess
import sys

import papermill
import postgres
import psycopg
import pytest

from course_tools import starter
from helpers.config import files


@pytest.mark.slow
def test_the_lesson_runs_on_postgresql():
    with postgres.running() as database:
        parameters = {"database_url": database.url}
        lesson = files.find_lesson("27")
        papermill.execute_notebook(lesson, None, parameters, cwd=files.course_folder())
        with psycopg.connect(database.url) as connection:
            orders = connection.execute("SELECT value FROM store WHERE prefix LIKE 'orders%'")
            assert orders.fetchall() == [({"product": "honey", "quantity": 2},)]


@pytest.mark.slow
def test_the_starters_evaluation_can_write_to_a_windows_pipe(tmp_path):
    starter.new(tmp_path)
    command, pipe = [sys.executable, "-m", "agent", "eval"], {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | pipe, capture_output=True)
    assert done.returncode == 0 and b"Got worse: none" in done.stdout
