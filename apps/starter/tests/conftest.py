import os

import pytest
import scripted
from dotenv import load_dotenv
from langchain_openai import ChatOpenAI
from service import Customer, Service, User

from agent import model
from agent.settings import Settings
from agent_replay.plugin import tape_of

RECORD_FROM = pytest.StashKey[dict]()


def pytest_configure(config):
    """Only `--record` reads your settings. Otherwise nothing can be billed, traced or changed."""
    if config.getoption("record"):
        load_dotenv(".env", encoding="utf-8-sig")
        name = Settings().model
        if name == "local":
            os.environ.update(OPENAI_API_BASE=model.LOCAL_URL, OPENAI_API_KEY="unused")
            config.stash[RECORD_FROM] = model.LOCAL
        elif name.startswith("openai:"):
            kept = {key: value for key, value in Settings().options.items() if key == "temperature"}
            config.stash[RECORD_FROM] = {"model": name.removeprefix("openai:"), **kept}
        else:
            raise pytest.UsageError("To record, set AGENT_MODEL to local or openai:MODEL.")
    for name in [name for name in os.environ if name.startswith(("AGENT_", "LANGSMITH_"))]:
        del os.environ[name]


@pytest.fixture
def database_url(tmp_path):
    return os.environ.get("TEST_DATABASE_URL") or f"sqlite:///{tmp_path}/agent.sqlite"


@pytest.fixture
def start(database_url):
    """Starts a worker, on the scripted model unless it is given another."""
    services = []

    def worker(chat=None, **settings):
        chosen = Settings(database_url=database_url, **settings)
        services.append(Service(chosen, chat or scripted.Scripted()))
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
def customer(start, replay, request):
    """A user who talks to the real model, by way of this test's recording."""
    if options := request.config.stash.get(RECORD_FROM, None):
        return Customer(start(ChatOpenAI(**options), timeout_seconds=900))
    return Customer(start(model.as_recorded(tape_of(request.node), replay.url, replay.key)))
