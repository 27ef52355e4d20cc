import os

import pytest
from dotenv import load_dotenv
from langchain_openai import ChatOpenAI

from agent_replay.plugin import tape_of
from service import models
from service.settings import Settings
from service.testing import Customer, Service

RECORD_FROM = pytest.StashKey[dict]()


def pytest_configure(config):
    """Only `--record` reads your settings. Otherwise nothing can be billed, traced or changed."""
    if config.getoption("record"):
        load_dotenv(".env", encoding="utf-8-sig")
        name = Settings().model
        if name == "local":
            os.environ.update(OPENAI_API_BASE=models.LOCAL["base_url"], OPENAI_API_KEY="unused")
            config.stash[RECORD_FROM] = {
                k: v for k, v in models.LOCAL.items() if k not in ("base_url", "api_key")
            }
        elif name.startswith("openai:"):
            kept = {key: value for key, value in Settings().options.items() if key == "temperature"}
            config.stash[RECORD_FROM] = {"model": name.removeprefix("openai:"), **kept}
        else:
            raise pytest.UsageError("To record, set AGENT_MODEL to local or openai:MODEL.")
    for name in [name for name in os.environ if name.startswith(("AGENT_", "LANGSMITH_", "OTEL_"))]:
        del os.environ[name]


@pytest.fixture
def model(replay, request):
    """The real model, by way of this test's recording."""
    if options := request.config.stash.get(RECORD_FROM, None):
        return ChatOpenAI(**options)
    return models.as_recorded(tape_of(request.node), replay.url, replay.key)


@pytest.fixture
def customer(model, tmp_path):
    """A user of the whole service, with your agent in it."""
    database = os.environ.get("TEST_DATABASE_URL") or f"sqlite:///{tmp_path}/agent.sqlite"
    service = Service(Settings(database_url=database, timeout_seconds=900), model)
    yield Customer(service)
    service.stop()
