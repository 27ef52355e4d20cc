import os

import pytest

import helpers
from helpers import CourseError
from helpers.config import choosing, settings


@pytest.fixture
def typed(folder, monkeypatch):
    keys = []
    monkeypatch.setattr(choosing, "person_is_there", lambda: True)
    monkeypatch.setattr("getpass.getpass", lambda prompt: keys.pop(0))
    return keys


def test_a_choice_lasts_asks_once_shows_no_key_and_keeps_the_rest(typed, folder, capsys):
    (folder / ".env").write_bytes(b"\xef\xbb\xbfCOURSE_MODEL=old\r\n# Mine\r\nCHEF_TIMEOUT=5")
    typed.append(" sk-typed\n")
    for provider in ("Anthropic", "recorded", "anthropic"):
        helpers.choose_provider(provider)
        assert helpers.setup("00").provider == provider.lower()
    assert helpers.setup("00").model == "claude-haiku-4-5"
    assert (os.environ["ANTHROPIC_API_KEY"], os.environ["CHEF_TIMEOUT"]) == ("sk-typed", "5")
    assert "sk-typed" not in str(capsys.readouterr())
    assert os.name != "posix" or (folder / ".env").stat().st_mode & 0o077 == 0
    typed.append("sk-second")
    helpers.choose_provider("anthropic", new_key=True)
    helpers.setup("00")
    assert os.environ["ANTHROPIC_API_KEY"] == "sk-second"


def test_no_key_or_model_of_one_provider_reaches_another(typed, folder, server):
    (folder / ".env").write_text(
        "COURSE_PROVIDER=openai\nOPENAI_API_KEY=sk-a\nCOURSE_VISION_MODEL=v"
    )
    typed.append("")
    helpers.choose_provider("compatible", base_url=server.url, model="m")
    helpers.setup("00").chat_model().invoke("Hello")
    helpers.choose_provider("openai")
    assert helpers.setup("00").vision_model is None
    assert (server.calls[0]["key"], os.environ["OPENAI_API_KEY"]) == ("unused", "sk-a")


def test_choosing_the_present_provider_again_keeps_its_model(typed, folder):
    saved = "COURSE_PROVIDER=openai\nCOURSE_MODEL=mine\nOPENAI_API_KEY=sk-a\n"
    (folder / ".env").write_text(saved)
    helpers.choose_provider("openai")
    helpers.choose_provider()
    assert (folder / ".env").read_text() == saved


@pytest.mark.parametrize(
    ("provider", "key", "message"),
    [
        ("opnai", "", "Choose one of"),
        ("openai", "", "No key was typed"),
        ("openai", "“sk-typed”", "curly quote"),
        ("compatible", "", "needs both"),
    ],
)
def test_a_bad_choice_is_not_kept(typed, folder, provider, key, message):
    typed.append(key)
    with pytest.raises(CourseError, match=message):
        helpers.choose_provider(provider)
    assert not (folder / ".env").exists()


def test_a_choice_that_the_environment_would_override_is_refused(typed):
    os.environ["COURSE_PROVIDER"] = "ollama"
    with pytest.raises(CourseError, match="environment that Jupyter started in"):
        helpers.choose_provider("recorded")


def test_a_compatible_servers_key_is_never_erased_and_never_goes_to_another_host(folder):
    def save(provider, address="", key=""):
        choosing.save(choosing.Choice(provider, "m", address, key))
        return settings.read().get("COMPATIBLE_API_KEY")

    assert save("compatible", "http://localhost:800", "sk-mine") == "sk-mine"
    assert save("compatible", "http://localhost:8000/v1") == "sk-mine"
    for _ in range(2):
        assert save("recorded") == "sk-mine"
        with pytest.raises(CourseError, match="The saved key is for localhost"):
            save("compatible", "http://127.0.0.1:8000/v1")
        assert save("compatible", "http://localhost:8000/v1") == "sk-mine"
    assert save("compatible", "http://127.0.0.1:8000/v1", "sk-other") == "sk-other"


def test_a_misspelt_provider_can_be_put_right(folder):
    (folder / ".env").write_text("COURSE_PROVIDER=opnai")
    helpers.choose_provider("recorded")
    assert helpers.setup("00").provider == "recorded"
