import os

import pytest
from dotenv import load_dotenv

from service import models
from service.seam import load_agent
from service.settings import Settings
from service.testing import Customer, Service

RECORD_FROM = pytest.StashKey[Settings]()


def pytest_configure(config):
    """Only `--record` reads your settings. Otherwise nothing can be billed, traced or changed."""
    if config.getoption("record"):
        load_dotenv(".env", encoding="utf-8-sig")
        config.stash[RECORD_FROM] = chosen = Settings()
        if chosen.model == "replay":
            raise pytest.UsageError("To record, set AGENT_MODEL to a real model.")
        try:  # Now, since during a test every address is the replay's.
            models.chat_model(chosen.model, **chosen.options)
        except models.ModelSettingError as error:
            raise pytest.UsageError(str(error)) from None
    for name in [name for name in os.environ if name.startswith(("AGENT_", "LANGSMITH_", "OTEL_"))]:
        del os.environ[name]
    # Apart from the service's own, which a test's documents must not prune.
    os.environ["AGENT_DOCUMENTS_CACHE"] = str(config.rootpath / ".pytest_cache/documents.sqlite")


@pytest.fixture
def model(replay, pytestconfig):
    """The real model, by way of this test's recording."""
    for name, url in load_agent().local_apis.items():
        replay.upstream(name, url)
    if not replay.recording:
        return models.as_recorded(replay.source, replay.url, replay.key)
    chosen = pytestconfig.stash[RECORD_FROM]
    replay.source.update(models.description(chosen.model, chosen.options))
    return models.chat_model(chosen.model, **chosen.options)


@pytest.fixture
def service(model, tmp_path):
    """The whole service, with your agent in it. `Customer(service, "alice")` is a user of it."""
    database = os.environ.get("TEST_DATABASE_URL") or f"sqlite:///{tmp_path}/agent.sqlite"
    service = Service(Settings(database_url=database, timeout_seconds=900), model)
    yield service
    service.stop()


@pytest.fixture
def customer(service):
    """A new user, whose name is random."""
    return Customer(service)
