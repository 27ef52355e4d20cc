import os

import pytest

from service.settings import Settings
from service.testing import Service, User
from service.tests import scripted
from service.tests.small_agent import small_agent


@pytest.fixture(autouse=True)
def default_settings(monkeypatch):
    """Your own settings are not read, so nothing can be billed, traced or changed."""
    for name in list(os.environ):
        if name.startswith(("AGENT_", "LANGSMITH_", "OTEL_")):
            monkeypatch.delenv(name)


@pytest.fixture
def database_url(tmp_path):
    return os.environ.get("TEST_DATABASE_URL") or f"sqlite:///{tmp_path}/agent.sqlite"


@pytest.fixture
def start(database_url):
    """Starts a worker, on the small agent and the scripted model unless it is given others."""
    services = []

    def worker(chat=None, agent=None, **settings):
        chosen = Settings(**{"database_url": database_url} | settings)
        services.append(Service(chosen, chat, agent or small_agent()))
        return services[-1]

    scripted.may_finish.clear()
    yield worker
    scripted.may_finish.set()
    for service in services:
        service.stop()


@pytest.fixture
def user(start):
    return User(start())
