"""Which key goes to which address. No request is sent."""

import os

import pytest

from service.models import ModelSettingError, chat_model

ELSEWHERE = "https://models.example/v1"


@pytest.fixture(autouse=True)
def keys(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "AZURE_", "ANTHROPIC_", "GOOGLE_", "COMPATIBLE_")):
            monkeypatch.delenv(name)
    for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY"):
        monkeypatch.setenv(name, "secret")


@pytest.mark.parametrize(
    ("name", "variable"),
    [
        ("openai:gpt-5.4-mini", "OPENAI_BASE_URL"),
        ("gpt-5.4-mini", "OPENAI_API_BASE"),
        ("anthropic:claude-haiku-4-5", "ANTHROPIC_BASE_URL"),
        ("google_genai:gemini-3-flash-preview", "GOOGLE_GEMINI_BASE_URL"),
    ],
)
def test_a_providers_key_is_not_sent_elsewhere(monkeypatch, name, variable):
    chat_model(name)
    with pytest.raises(ModelSettingError, match="AGENT_OPTIONS names a server"):
        chat_model(name, base_url=ELSEWHERE)
    monkeypatch.setenv(variable, ELSEWHERE)
    with pytest.raises(ModelSettingError, match=f"{variable} names a server"):
        chat_model(name)


def test_a_region_of_the_provider_gets_its_key_and_another_server_the_key_it_is_given():
    region = chat_model("openai:gpt-5.4-mini", base_url="https://eu.api.openai.com/v1")
    other = chat_model("openai:gpt-5.4-mini", base_url=ELSEWHERE, api_key="theirs")
    assert (region.root_client.api_key, other.root_client.api_key) == ("secret", "theirs")


def test_a_compatible_server_and_the_local_one_never_get_openais_key(monkeypatch):
    with pytest.raises(ModelSettingError, match="COMPATIBLE_BASE_URL"):
        chat_model("compatible:my/model:8b")
    monkeypatch.setenv("COMPATIBLE_BASE_URL", ELSEWHERE)
    for name in ("compatible:my/model:8b", "local"):
        assert chat_model(name).root_client.api_key == "unused"
    monkeypatch.setenv("COMPATIBLE_API_KEY", "theirs")
    model = chat_model("compatible:my/model:8b")
    assert (model.model_name, model.root_client.api_key) == ("my/model:8b", "theirs")


def test_azure_never_gets_openais_key():
    with pytest.raises(Exception, match="Missing credentials"):
        chat_model("azure_openai:mine", azure_endpoint=ELSEWHERE, api_version="2025-01-01")
