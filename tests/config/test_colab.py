import os
import sys
from types import SimpleNamespace

import nbformat
import pytest
from langchain_openai import ChatOpenAI

import helpers
from course_tools.authors import stamper
from helpers.config import colab, files


@pytest.fixture
def secrets(folder, monkeypatch):
    stored = {}
    userdata = SimpleNamespace(
        get=stored.__getitem__,
        SecretNotFoundError=KeyError,
        NotebookAccessError=PermissionError,
        TimeoutException=TimeoutError,
    )
    monkeypatch.setitem(sys.modules, "google.colab", SimpleNamespace(userdata=userdata))
    return stored


def test_secrets_come_after_the_environment_and_the_file(secrets, folder, server, capsys):
    assert helpers.setup("00").provider == "recorded"
    secrets.update(COURSE_PROVIDER="huggingface", HF_TOKEN=" hf_secret\n", COURSE_MODEL="theirs")
    (folder / ".env").write_text("COURSE_MODEL=mine")
    os.environ["COURSE_BASE_URL"] = server.url
    ChatOpenAI(model=helpers.setup("00").model).invoke("Hello")
    assert server.calls == [{"path": "/v1/chat/completions", "key": "hf_secret", "model": "mine"}]
    assert "hf_secret" not in str(capsys.readouterr())


@pytest.mark.parametrize("error", [TimeoutError, PermissionError])
def test_a_secret_that_colab_does_not_hand_over_is_named(secrets, capsys, error):
    def refuse(name):
        raise error

    sys.modules["google.colab"].userdata.get = refuse
    assert colab.secret("COURSE_PROVIDER") == ""
    assert "COURSE_PROVIDER" in capsys.readouterr().err


def test_a_stamp_can_be_changed_and_taken_off(folder):
    lesson = files.lessons()[0]
    stamper.stamp("")
    before = lesson.read_bytes()
    stamper.stamp("https://github.com/someone/old")
    stamper.stamp(" git@github.com:someone/course.git ", branch="trunk")
    title, install, *_ = nbformat.read(lesson, as_version=4).cells
    assert title.source.count("Open in Colab") == 1
    assert "/github/someone/course/blob/trunk/notebooks/00_setup.ipynb)" in title.source
    assert 'REPOSITORY = "https://github.com/someone/course.git"' in install.source
    stamper.stamp("")
    assert lesson.read_bytes() == before


@pytest.mark.parametrize("address", ["someone/course", "https://me:token@host/course", "--help"])
def test_an_address_that_learners_could_not_or_should_not_use_is_refused(folder, address):
    with pytest.raises(helpers.CourseError, match="git address"):
        stamper.stamp(address)
