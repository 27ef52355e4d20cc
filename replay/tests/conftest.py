import os
from contextlib import ExitStack

import pytest
from stand_ins import Model, Shop

from agent_replay.sensitive import is_secret_variable


@pytest.fixture(autouse=True)
def own_environment(monkeypatch):
    """No key or proxy of this machine's is used."""
    for name in os.environ.copy():
        is_a_models = name.startswith(("OPENAI_", "ANTHROPIC_", "GOOGLE_", "LANGSMITH_"))
        if (
            is_a_models
            or is_secret_variable(name, os.environ[name])
            or name.lower().endswith("_proxy")
        ):
            monkeypatch.delenv(name)


@pytest.fixture
def model():
    with Model() as server:
        yield server


@pytest.fixture
def shop():
    with Shop() as server:
        yield server


@pytest.fixture
def far_shop():
    """A shop of ours at an address that the replay takes for another machine's."""
    with ExitStack() as stack:
        try:
            server = stack.enter_context(Shop("127.0.0.2"))
        except OSError:
            pytest.skip("This system has only one loopback address.")
        yield server


@pytest.fixture
def tape(tmp_path):
    return tmp_path / "tapes/test.json"
