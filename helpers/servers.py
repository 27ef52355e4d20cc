"""A real server in a child process, on a free port, that ends when this process does."""

import atexit
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil

from helpers.config.errors import CourseError
from helpers.config.network import NO_CALLS_HOME

START_SECONDS = 120
STUDIO = "https://smith.langchain.com,https://eu.smith.langchain.com"
# Else `langgraph dev` lets any web page in the user's browser read its threads.
OFFLINE = {**NO_CALLS_HOME, "CORS_ALLOW_ORIGINS": STUDIO}


def kill_family(parent: subprocess.Popen[bytes]) -> None:
    """End a child process and all that it started. Any of them may have ended already."""
    if parent.poll() is None:
        descendants = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()  # First, so that it replaces none of them.
        for each in descendants:
            with suppress(psutil.NoSuchProcess):
                each.kill()
        parent.wait()


@contextmanager
def _interrupts_blocked() -> Iterator[None]:
    """A process started here never gets the SIGINT that Jupyter sends to a kernel's whole group."""
    if sys.platform == "win32":  # There, Jupyter interrupts only the kernel.
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class Server:
    """Runs `python -m COMMAND --port N` and waits until the path `ready` answers.

    `env` is added to this process's environment; None removes a variable.
    """

    def __init__(
        self, *command: str, cwd: str | Path, ready: str, env: Mapping[str, str | None] = {}
    ) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._log = Path(self._folder.name, "log")
        variables = {**os.environ, **OFFLINE, "PYTHONUTF8": "1", **env}
        # It stays in our process group, which Jupyter kills if the kernel cannot tidy up.
        with self._log.open("wb") as log, _interrupts_blocked():
            self._process = subprocess.Popen(
                [sys.executable, "-m", *command, "--port", str(port)],
                cwd=cwd,
                env={name: value for name, value in variables.items() if value is not None},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        atexit.register(self.kill)
        try:
            self._wait_for(ready)
        except BaseException:  # After an interrupt too, since the caller gets no object to stop.
            self.kill()
            raise

    def log(self) -> str:
        return self._log.read_text(encoding="utf-8", errors="replace")

    def kill(self) -> None:
        """End the server and its workers at once, as `kill -9` does."""
        kill_family(self._process)

    def _wait_for(self, path: str) -> None:
        deadline = time.monotonic() + START_SECONDS
        with httpx.Client(trust_env=False) as client:
            while self._process.poll() is None and time.monotonic() < deadline:
                with suppress(httpx.TransportError):
                    if client.get(self.url + path).is_success:
                        return
                time.sleep(0.1)
        raise CourseError(f"The server did not start. Its log ends:\n{self.log()[-1500:]}")
