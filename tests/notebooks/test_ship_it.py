import papermill
import postgres
import psycopg
import pytest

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
