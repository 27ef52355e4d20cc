import os

import pytest
from langchain_openai import ChatOpenAI

from service.settings import Settings
from service.testing import Service, User
from service.tests import scripted
from service.tests.provider import Provider
from service.tests.small_agent import small_agent


@pytest.fixture(autouse=True)
def default_settings(monkeypatch, tmp_path_factory):
    """Your own settings are not read, so nothing can be billed, traced or changed."""
    for name in list(os.environ):
        if name.startswith(("AGENT_", "LANGSMITH_", "OTEL_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("AGENT_DOCUMENTS_CACHE", str(tmp_path_factory.mktemp("cache") / "a.sqlite"))


@pytest.fixture
def database_url(tmp_path):
    return os.environ.get("TEST_DATABASE_URL") or f"sqlite:///{tmp_path}/agent.sqlite"


@pytest.fixture
def start(database_url):
    """Starts a worker, on the small agent and the scripted model unless it is given others."""
    services = []

    def worker(chat=None, agent=None, **settings):
        chosen = Settings(**{"database_url": database_url, "rate": "1000/minute"} | settings)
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


@pytest.fixture
def provider():
    """Starts a stand-in for a provider, which replies with the function that it is given."""
    servers = []

    def serve(answer):
        servers.append(Provider(answer))
        return servers[-1]

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def user_of(start):
    """A user whose model is OpenAI's real client, talking to that stand-in."""

    def user(server, **settings):
        chat = ChatOpenAI(model="stand-in", base_url=server.url, api_key="unused", max_retries=0)
        return User(start(chat, **settings))

    return user
