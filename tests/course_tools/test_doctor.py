import json
import os

import pytest

from course_tools import doctor, trials
from helpers.config import files


def verdicts(capsys):
    healthy = doctor.examine()
    report = capsys.readouterr().out
    assert "sk-secret" not in report and healthy == ("FAILED" not in report)
    return {line.split()[1]: line for line in report.splitlines() if not line.startswith("These")}


def test_the_default_is_healthy(folder, capsys):
    assert [line.split()[0] for line in verdicts(capsys).values()] == ["ok"] * 7


@pytest.mark.parametrize(
    ("status", "check", "fix"),
    [
        (200, "tools", "supports tools"),
        (401, "model", "OPENAI_API_KEY"),
        (404, "model", "COURSE_MODEL"),
    ],
)
def test_a_live_models_fault_comes_with_its_fix(folder, server, capsys, status, check, fix):
    os.environ.update(COURSE_PROVIDER="openai", COURSE_BASE_URL=server.url)
    os.environ["OPENAI_API_KEY"] = "sk-secret"
    server.status = status
    line = verdicts(capsys)[check]
    assert line.startswith("FAILED") and fix in line


def test_several_faults_are_reported_in_one_run(folder, capsys, monkeypatch):
    monkeypatch.setattr(files, "original_folder", lambda: folder)
    (folder / "requirements.txt").write_text("langgraph==0.0.1\n")
    (folder / "kernels/python3").mkdir(parents=True)
    kernel = {"argv": [str(folder / "python")], "display_name": "Other", "language": "python"}
    (folder / "kernels/python3/kernel.json").write_text(json.dumps(kernel))
    os.environ.update(JUPYTER_PATH=str(folder), COURSE_PROVIDER="local")
    found = verdicts(capsys)
    assert "not ==0.0.1" in found["libraries"] and "ipykernel install" in found["kernel"]
    assert "make model" in found["provider"] and found["tools"].startswith("skipped")


def test_the_lessons_that_need_a_feature_are_read_from_their_recordings(folder):
    with_tools = {"03", "23", "24", "26", "27", "28", "29", "30", "31"}
    assert with_tools <= set(trials.lessons_that_need("tools"))
    assert "02" not in trials.lessons_that_need("tools")
    assert {"06", "25"} <= set(trials.lessons_that_need("structured"))
    assert trials.lessons_that_need("kernel") == []
