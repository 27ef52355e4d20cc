import json
import os
import re
import shutil
import subprocess
import sys

import httpx
import papermill
import postgres
import psycopg
import pytest

from course_tools import starter
from helpers.config import files
from helpers.servers import Server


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


@pytest.mark.slow
def test_the_manual_s_auth_keeps_users_apart_on_langgraph_s_server(tmp_path):
    manual = (files.course_folder() / "docs/starter.md").read_text(encoding="utf-8")
    (tmp_path / "auth.py").write_text(re.search(r"```python\n(.*?)```", manual, re.S)[1])
    shutil.copy(files.course_folder() / "apps/studio/dynamic_breakpoints.py", tmp_path / "graph.py")
    config = {"dependencies": ["."], "graphs": {"demo": "./graph.py:graph"}}
    config |= json.loads("{" + re.search(r'`("auth": .*?)`', manual)[1] + "}")
    (tmp_path / "langgraph.json").write_text(json.dumps(config))
    options = "--no-browser", "--no-reload"
    server = Server("langgraph_cli", "dev", *options, cwd=tmp_path, ready="/ok")
    try:
        alice, bob = ({"Authorization": f"Bearer {letter}-token"} for letter in "ab")
        thread = httpx.post(f"{server.url}/threads", json={}, headers=alice).json()
        url = f"{server.url}/threads/{thread['thread_id']}"
        statuses = [httpx.get(url, headers=headers).status_code for headers in (alice, bob, {})]
    finally:
        server.kill()
    assert statuses == [200, 404, 401]
