"""The `replay` fixture for pytest: a tape for each test, made only under `--record`."""

import hashlib
import json
import os
import re
import shlex
import sys
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, suppress
from functools import cache
from pathlib import Path
from typing import Any

import pytest

from . import intercept, sensitive
from .errors import ReplayError
from .fixture import Replay
from .masking import mask_of
from .recording import Recording
from .server import Server, closed

USUAL_KEYS = ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY")
_running: list["Run"] = []  # Tests run one at a time in a process, so this holds one at most.


class Run(ExitStack):
    """The replay of one test, from before its first fixture until after its last."""

    def __init__(self, test: pytest.Item) -> None:
        super().__init__()
        file = os.path.relpath(test.path, test.config.invocation_params.dir)
        _, _, within_file = test.nodeid.partition("::")
        name = shlex.quote(f"{file}::{within_file}")
        self.advice = f"To record it, run: pytest --record {name}"
        try:
            tape = Recording.open(tape_of(test))
        except ReplayError as error:
            cure = " Delete it, and record it again." if error.code == "damaged_recording" else ""
            raise pytest.fail.Exception(f"{error}{cure}", pytrace=False) from None
        self.replay = Replay(tape, _server(), test.config.getoption("record"), self.advice)
        if self.replay.recording and hasattr(test.config, "cache"):
            digest = hashlib.sha256(os.fsencode(tape.path)).hexdigest()[:16]
            self.replay.keep_spare_copy(test.config.cache.mkdir("replay") / f"{digest}.json")
        self.is_ours = self.has_passed = self.server_failed = False
        self.enter_context(closing(self.replay.sender))
        self.enter_context(intercept.rerouted(self.replay.reroute))
        _server().answer = self.replay.answer
        self.callback(setattr, _server(), "answer", closed)
        _running.append(self)
        self.callback(_running.remove, self)

    def fail_on_problems(self) -> None:
        """Even if the agent caught an error and carried on, it was not tested as recorded."""
        __tracebackhide__ = True
        replay = self.replay
        failures = [f"{each}\nThe tape was left as it was." for each in replay.failures.values()]
        problems = [*replay.problems, *failures]
        self.server_failed |= bool(failures)
        replay.problems.clear()
        replay.failures.clear()
        if problems:
            raise pytest.fail.Exception(problems[0], pytrace=False) from None


@cache
def _server() -> Server:
    """One for the process, so that a client that is cached between tests keeps working."""
    sys.addaudithook(_audit)
    return Server()


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if _running and event in ("socket.connect", "socket.getaddrinfo"):
        _running[-1].replay.audit(event, arguments)


def pytest_addoption(parser: pytest.Parser) -> None:
    summary = "let tests that name `replay` call the real servers, which may cost money"
    parser.addoption("--record", action="store_true", help=summary)


def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """Stand in for the keys that the tapes were made with: a client may want one on import."""
    options = early_config.known_args_namespace
    if options.record:
        return
    patch = pytest.MonkeyPatch()
    early_config.add_cleanup(patch.undo)
    named = [Path(argument.partition("::")[0]) for argument in options.file_or_dir]
    named += [early_config.rootpath / path for path in early_config.getini("testpaths")]
    folders = {early_config.rootpath, *(path.parent if path.suffix else path for path in named)}
    patterns = ("tapes/*/*.json", "*/tapes/*/*.json", "test*/**/tapes/*/*.json")
    for tape in {tape for folder in folders for each in patterns for tape in folder.glob(each)}:
        with suppress(OSError, ValueError, LookupError, TypeError):  # Its own test will say so.
            _stand_in_for(json.loads(tape.read_bytes())["secrets"], patch)


def _stand_in_for(names: Any, patch: pytest.MonkeyPatch) -> None:
    for name in names:
        if re.search(
            f"{sensitive.SURE}|{sensitive.OUTSIDE_A_BODY}", name.lower()
        ) and not os.environ.get(name):
            patch.setenv(name, mask_of(name))


@pytest.fixture
def replay(request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch) -> Iterator[Replay]:
    """Answer this test's calls to models and HTTP APIs from its tape."""
    run = _running[-1] if _running else Run(request.node)
    run.is_ours = True
    replay = run.replay
    _stand_in_for(
        USUAL_KEYS[:1] if replay.recording else [*USUAL_KEYS, *replay.tape.secrets], monkeypatch
    )
    for name in ("OPENAI_BASE_URL", "OPENAI_API_BASE"):
        monkeypatch.setenv(name, replay.url)
    with intercept.in_child_processes(replay.variables_for):
        yield replay


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item: pytest.Item) -> Generator[None, None, None]:
    if "replay" not in getattr(item, "fixturenames", ()):
        return (yield)
    run = Run(item)
    try:
        yield
    except Exception:
        run.fail_on_problems()
        raise
    if not run.is_ours:  # The project has a fixture of its own with that name.
        run.close()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    try:
        yield
    finally:
        for run in _running:
            run.fail_on_problems()
    for run in _running:
        if not (run.replay.recording or run.replay.path.exists()):
            pytest.fail(f"This test has no tape.\n{run.advice}", pytrace=False)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(call: pytest.CallInfo[None]) -> Generator[None, Any, Any]:
    report = yield
    for run in _running if call.when == "call" else []:
        run.has_passed = report.passed
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(item: pytest.Item) -> Generator[None, None, None]:
    if not _running:
        return (yield)
    with _running[-1] as run:
        yield
        if run.has_passed:
            run.fail_on_problems()
            _finish(item, run.replay)
        if not run.server_failed:  # If the test failed, the model's replies may be the cause.
            run.replay.drop_spare_copy()


def pytest_sessionfinish() -> None:
    for run in _running:  # Only if pytest was interrupted.
        run.close()


def _finish(test: pytest.Item, replay: Replay) -> None:
    unused = len(replay.tape.entries) - len(replay.used)
    if replay.refused_hosts:
        hosts = ", ".join(sorted(replay.refused_hosts))
        advice = "To record it, give the child the .url of replay.upstream(name, address)."
        test.warn(pytest.PytestWarning(f"A child process was kept from {hosts}. {advice}"))
    if replay.recording and unused and not replay.calls:
        test.warn(pytest.PytestWarning("No request reached the replay, so its tape was kept."))
    elif replay.recording:
        try:
            replay.save()
        except ReplayError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
    elif unused:
        message = f"{unused} unused in {replay.path.name}. `--record` drops them."
        test.warn(pytest.PytestWarning(message))


def tape_of(test: pytest.Item) -> Path:
    """The file that holds this test's recording."""
    name = test.nodeid.partition("::")[2].replace("::", ".")
    if not re.fullmatch(r"[\w.]{1,80}", name):  # Parameters may hold anything at all.
        digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:8]
        name = f"{re.sub(r'[^A-Za-z0-9_.]+', '-', name)[:80].rstrip('-')}-{digest}"
    return test.path.parent / "tapes" / test.path.stem / f"{name}.json"
