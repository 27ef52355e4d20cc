import json
import os
import subprocess
import sys

import openai
import pytest
from langchain_openai import ChatOpenAI

import helpers
from helpers import CourseError
from helpers.clients.relay import relay
from helpers.config import files, models, settings

pytestmark = pytest.mark.usefixtures("folder")
RECORDED = "In one sentence, what does a butler do?"


def ask(prompt="Hello"):
    course = helpers.setup("00_setup")
    return ChatOpenAI(model=course.model, temperature=0).invoke(prompt).text


@pytest.mark.parametrize(
    ("provider", "address", "key", "model"),
    [
        ("openai", "COURSE_BASE_URL={url}", "sk-mine", "gpt-5.4-mini"),
        ("huggingface", "COURSE_BASE_URL={url}/", "hf_mine", "openai/gpt-oss-120b"),
        ("compatible", "COURSE_BASE_URL={url}\nCOURSE_MODEL=My/Model", "unused", "My/Model"),
        ("ollama", "OLLAMA_HOST={host}", "unused", "qwen3:8b"),
        ("ollama", "OLLAMA_HOST=http://{host}/", "unused", "qwen3:8b"),
        ("ollama", "OLLAMA_HOST=0.0.0.0:{port}", "unused", "qwen3:8b"),
        ("local", "", "unused", models.NAME),
    ],
)
def test_each_provider_gets_its_path_key_and_model(folder, local, provider, address, key, model):
    address = address.format(url=local.url, host=local.host, port=local.server_address[1])
    keys = "OPENAI_API_KEY=sk-mine\nHF_TOKEN=hf_mine"
    (folder / ".env").write_text(f"COURSE_PROVIDER={provider}\n{address}\n{keys}\n")
    assert ask() == "You said: Hello"
    assert local.calls == [{"path": "/v1/chat/completions", "key": key, "model": model}]


@pytest.mark.parametrize(
    ("provider", "url"),
    [
        ("openai", "https://api.openai.com/v1/"),
        ("huggingface", "https://router.huggingface.co/v1/"),
    ],
)
def test_hosted_providers_have_their_own_address(provider, url, closed_host, capsys):
    os.environ.update(COURSE_PROVIDER=provider, OPENAI_API_KEY="sk-mine", HF_TOKEN="hf_mine")
    os.environ["OPENAI_API_BASE"] = f"http://{closed_host}"
    course = helpers.setup("00_setup")
    assert str(ChatOpenAI(model=course.model).root_client.base_url) == f"{course._endpoint.url}/"
    assert [f"{target.url}/" for target, _ in relay().open.values()] == [url]
    assert "mine" not in capsys.readouterr().out + repr(course)


def test_leftover_settings_do_not_move_the_default_off_the_recordings(server):
    os.environ.update(OPENAI_API_KEY="sk-mine", OPENAI_API_BASE=server.url, OPENAI_PROXY=server.url)
    os.environ.update(COURSE_MODEL="gpt-5.4-mini", COURSE_BASE_URL=server.url)
    assert "butler" in ask(RECORDED)
    assert server.calls == []


def test_setup_rereads_env_and_the_users_key_survives_the_recordings(folder, server):
    os.environ["OPENAI_API_KEY"] = "sk-mine"
    for model in ("first", "second"):
        (folder / ".env").write_text("")
        assert helpers.setup("00_setup").provider == "recorded"
        live = f"COURSE_PROVIDER=openai\nCOURSE_BASE_URL={server.url}\nCOURSE_MODEL={model}"
        (folder / ".env").write_text(live)
        ask()
    assert [(call["key"], call["model"]) for call in server.calls] == [
        ("sk-mine", "first"),
        ("sk-mine", "second"),
    ]


def test_the_gateways_token_is_never_taken_for_the_users_key():
    helpers.setup("00_setup")
    os.environ["COURSE_PROVIDER"] = "openai"
    with pytest.raises(CourseError, match="OPENAI_API_KEY is not set"):
        helpers.setup("00_setup")


def test_a_key_set_after_setup_is_the_users():
    helpers.setup("00_setup")
    os.environ.update(COURSE_PROVIDER="openai", OPENAI_API_KEY="sk-later")
    helpers.setup("00_setup")
    assert os.environ["OPENAI_API_KEY"] == "sk-later"


def test_the_environment_beats_the_file(folder):
    (folder / ".env").write_text("COURSE_PROVIDER=openai")
    os.environ["COURSE_PROVIDER"] = " Recorded "
    assert helpers.setup("00_setup").provider == "recorded"


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbfCOURSE_PROVIDER=openai\r\nOPENAI_API_KEY=sk-mine\r\n",
        b"export COURSE_PROVIDER=\"OpenAI\"\nexport OPENAI_API_KEY='sk-mine'",
        b'\n  COURSE_PROVIDER = openai  # paid\n\nOPENAI_API_KEY = " sk-mine "\nCOURSE_MODEL=\n',
    ],
)
def test_env_files_as_people_save_them(folder, saved):
    (folder / ".env").write_bytes(saved)
    course = helpers.setup("00_setup")
    assert (course.provider, course.model) == ("openai", "gpt-5.4-mini")
    assert os.environ["OPENAI_API_KEY"] == "sk-mine"


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("COURSE_PROVIDER=opnai", "'opnai'. Choose one of: recorded, local, ollama, openai, hug"),
        ("COURSE_ON_MISS=skip", "Choose one of: ask, fail, record"),
        ("COURSE_PROVIDER=sk-secret-pasted-on-the-wrong-line", "an unknown value"),
        ("COURSE_PROVIDR=openai", "sets COURSE_PROVIDR, which is not a setting"),
        ("course_provider=openai", "sets course_provider, which is not a setting"),
        ("# Mine\n\nCOURSE_PROVIDER: openai", "Line 3 .* NAME=value"),
        ("sk-secret", "Line 1 .* NAME=value"),
        ("COURSE_PROVIDER=huggingface", "HF_TOKEN is not set"),
        ("COURSE_PROVIDER=openai\nOPENAI_API_KEY=“sk-secret”", "curly quote"),
        ("COURSE_PROVIDER=compatible\nCOURSE_MODEL=m", "needs both an address"),
        ("COURSE_PROVIDER=compatible\nCOURSE_BASE_URL=localhost:80", "is not an address"),
        ("COURSE_PROVIDER=ollama\nOLLAMA_HOST=localhost:port", "OLLAMA_HOST is not an address"),
        ("COURSE_PROVIDER=ollama\nOLLAMA_HOST={closed}", "no answer from Ollama .*`ollama serve`"),
        ("COURSE_PROVIDER=local", "no answer from the course's local model .*`make model`"),
    ],
)
def test_a_bad_setting_names_its_cause_and_no_secret(folder, closed_host, saved, message):
    (folder / ".env").write_text(saved.format(closed=closed_host), encoding="utf-8")
    with pytest.raises(CourseError, match=message) as caught:
        helpers.setup("00_setup")
    assert "sk-secret" not in str(caught.value)


@pytest.mark.parametrize(
    ("name", "encoding", "message"),
    [(".env", "utf-16", "Save it again as UTF-8"), (".env.txt", "utf-8", "Rename it")],
)
def test_an_env_file_that_cannot_be_used_is_not_ignored(folder, name, encoding, message):
    (folder / name).write_text("COURSE_PROVIDER=openai", encoding=encoding)
    with pytest.raises(CourseError, match=message):
        helpers.setup("00_setup")


@pytest.mark.parametrize(("provider", "fix"), [("ollama", "ollama pull qwen3"), ("local", "make")])
def test_a_model_that_is_not_pulled(local, provider, fix):
    local.models = []
    os.environ.update(COURSE_PROVIDER=provider, OLLAMA_HOST=local.host)
    with pytest.raises(CourseError, match=f"does not have the model .*{fix}"):
        helpers.setup("00_setup")


def test_a_person_is_asked_for_a_missing_key_once(monkeypatch):
    typed = iter(["sk-typed "])
    monkeypatch.setattr(settings, "person_is_there", lambda: True)
    monkeypatch.setattr("getpass.getpass", lambda prompt: next(typed))
    os.environ["COURSE_PROVIDER"] = "openai"
    helpers.setup("00_setup")
    helpers.setup("00_setup")
    assert os.environ["OPENAI_API_KEY"] == "sk-typed"


def test_an_unknown_lesson_lists_the_lessons():
    with pytest.raises(CourseError, match="no lesson '99'.*00_setup, 01_first_graph"):
        helpers.setup("99")


@pytest.mark.parametrize("name", ["", "../mine", "my/notes", "x" * 300])
def test_a_name_that_is_no_file_name_is_refused(name):
    with pytest.raises(CourseError, match="no lesson|cannot name a recording"):
        helpers.setup(name)


@pytest.fixture
def elsewhere(tmp_path_factory, monkeypatch):
    monkeypatch.chdir(place := tmp_path_factory.mktemp("elsewhere"))
    return place


def say(name, prompt="Hello"):
    return ChatOpenAI(model=helpers.setup(name).model, max_retries=0).invoke(prompt).text


def test_with_no_name_the_local_model_answers_and_nothing_is_kept(local, elsewhere):
    (elsewhere / ".env").touch()
    assert say(None) == say(None) == "You said: Hello"
    assert len(local.calls) == 2 and [path.name for path in elsewhere.iterdir()] == [".env"]
    local.models = []
    with pytest.raises(openai.BadRequestError, match="make model"):
        say(None)


def test_a_name_of_ones_own_keeps_the_local_models_answers(local, folder):
    assert say("mine") == "You said: Hello"
    local.models = []
    assert say("mine") == "You said: Hello" and len(local.calls) == 1
    assert (folder / "data/recordings/mine.json").exists()


def test_a_name_of_ones_own_keeps_a_providers_answers_and_never_its_key(server, elsewhere):
    live = f"COURSE_PROVIDER=openai\nCOURSE_BASE_URL={server.url}\nOPENAI_API_KEY=sk-secret"
    for model in ("first", "second"):
        (elsewhere / ".env").write_text(f"{live}\nCOURSE_MODEL={model}")
        assert say("mine") == "You said: Hello"
    (elsewhere / ".env").write_text("OPENAI_API_KEY=sk-secret")
    assert say("mine") == "You said: Hello" and helpers.setup("mine").model == "second"
    with pytest.raises(openai.BadRequestError, match="No recording"):
        say("mine", "New")
    assert [call["key"] for call in server.calls] == ["sk-secret"] * 2
    assert "sk-secret" not in (elsewhere / "recordings/mine.json").read_text()


def test_a_learners_notebook_hides_no_lesson(folder):
    for name in ("04_my_notes", "50_ideas", "Untitled"):
        (folder / f"notebooks/{name}.ipynb").touch()
    assert files.find_lesson("04").stem == "04_toolnode_routing"
    assert [lesson.stem for lesson in files.lessons()] == files.LESSONS


def test_the_course_is_found_from_below_and_from_outside(folder, monkeypatch, pytestconfig):
    monkeypatch.chdir(folder / "notebooks")
    assert helpers.setup("3").data == folder / "data"
    monkeypatch.chdir(folder.parent)
    assert helpers.setup("3").data == pytestconfig.rootpath / "data"


@pytest.mark.parametrize("name", ["HTTP_PROXY", "http_proxy", "ALL_PROXY"])
def test_a_company_proxy_is_bypassed_and_its_exceptions_kept(server, name):
    os.environ.update({name: f"http://{server.host}", "NO_PROXY": "intranet.example"})
    os.environ.pop("no_proxy", None)
    assert "butler" in ask(RECORDED)
    assert server.calls == []
    assert "intranet.example" in os.environ["no_proxy"]


def test_importing_helpers_loads_nothing_heavy():
    code = "import helpers, json, sys; print(json.dumps([*sys.modules]))"
    loaded = json.loads(subprocess.check_output([sys.executable, "-c", code]))
    assert not {"openai", "langchain_core", "pydantic", "IPython", "httpx"} & set(loaded)
