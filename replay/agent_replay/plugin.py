"""The `replay` fixture for pytest: a recording for each test, made only under `--record`."""

import hashlib
import os
import re
import shlex
from collections.abc import Generator, Iterator
from pathlib import Path

import pytest

from .errors import NO_RECORDING_CODE
from .player import Player, chat_routes
from .recording import Recording
from .server import Server
from .upstream import LOOPBACK, Upstream

RUNNING = pytest.StashKey[tuple[Server, Player]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    summary = "send what `replay` lacks to OPENAI_BASE_URL, which may cost money, and keep it"
    parser.addoption("--record", action="store_true", help=summary)


@pytest.fixture
def replay(request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch) -> Iterator[Server]:
    """Point every OpenAI client that this test makes at the test's own recording."""
    test = request.node
    name = request.config.cwd_relative_nodeid(test.nodeid)
    advice = f"To record it, run: pytest --record {shlex.quote(str(name))}"
    upstream = _upstream() if request.config.getoption("record") else None
    player = Player(Recording.open(tape_of(test)), upstream, advice)
    with Server(chat_routes(player.answer)) as server:
        exempt = ",".join(filter(None, [os.getenv("no_proxy") or os.getenv("NO_PROXY"), *LOOPBACK]))
        for variable, value in [
            ("OPENAI_BASE_URL", server.url),
            ("OPENAI_API_BASE", server.url),  # ChatOpenAI looks at this one first.
            ("OPENAI_API_KEY", server.key),
            ("no_proxy", "*" if exempt.startswith("*,") else exempt),
        ]:
            monkeypatch.setenv(variable, value)
        monkeypatch.delenv("OPENAI_PROXY", raising=False)
        test.stash[RUNNING] = server, player
        yield server


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    if RUNNING not in item.stash:
        return (yield)
    server, player = item.stash[RUNNING]
    try:
        yield
    finally:
        # Even if the agent caught the error and carried on, it was not tested as it was recorded.
        for error in server.refused:
            if error.code in (NO_RECORDING_CODE, "unsupported_route"):
                raise pytest.fail.Exception(str(error), pytrace=False) from None
    _report_unused(item, player)


def _report_unused(item: pytest.Item, player: Player) -> None:
    unused = len(player.recording.entries.keys() - player.used)
    if not player.used:
        warning = "No request reached the replay. Make the client inside the test, not on import."
    elif unused and not player.upstream:
        warning = f"{unused} unused in {player.recording.path.name}. `--record` drops them."
    else:
        return player.recording.keep_only(player.used) if unused else None
    item.warn(pytest.PytestWarning(warning))


def _upstream() -> Upstream:
    url = os.getenv("OPENAI_API_BASE") or os.getenv("OPENAI_BASE_URL")
    key = os.getenv("OPENAI_API_KEY")
    if not (url or key):
        pytest.fail("To record, set OPENAI_API_KEY, or OPENAI_BASE_URL, or both.", pytrace=False)
    return Upstream(url or "https://api.openai.com/v1", key)


def tape_of(test: pytest.Item) -> Path:
    """The file that holds this test's recording."""
    name = test.nodeid.partition("::")[2].replace("::", ".")
    if not re.fullmatch(r"[\w.]{1,80}", name):  # Parameters may hold anything at all.
        digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:8]
        name = f"{re.sub(r'[^A-Za-z0-9_.]+', '-', name)[:80].rstrip('-')}-{digest}"
    return test.path.parent / "tapes" / test.path.stem / f"{name}.json"
