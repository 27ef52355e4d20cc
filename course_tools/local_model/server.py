"""Installing Ollama, and starting and stopping it and the server in front of it."""

import asyncio
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import platformdirs
import psutil

from course_tools import local_model
from helpers.config.errors import CourseError
from helpers.config.settings import Settings

VERSION = "0.24.0"  # From 0.34.1 on, Ollama cannot import the embedding model.
START_SECONDS = 60


def cache_folder(settings: Settings) -> Path:
    """Outside the course folder, so that every clone shares one download."""
    folder = settings.get("COURSE_CACHE") or platformdirs.user_cache_dir("langgraph-course")
    path = Path(folder).expanduser().resolve()
    path.mkdir(parents=True, exist_ok=True)
    return path


def start(host: str, cache: Path) -> str:
    """Start both servers, unless today's are running. Return Ollama's private address."""
    running = local_model.status(host)
    if running.get("sources") == local_model.sources(VERSION):
        return str(running["ollama"])
    stop(cache)  # They may be out of date, or one of the two has died.
    with socket.create_server(("127.0.0.1", 0)) as probe:
        private = f"127.0.0.1:{probe.getsockname()[1]}"
    variables = {"OLLAMA_HOST": private, "OLLAMA_MODELS": str(cache / "models")}
    front = [sys.executable, "-m", "course_tools.local_model.front", host, private]
    processes = [
        _spawn(
            cache, "ollama", [_executable(cache), "serve"], {**variables, "OLLAMA_NO_CLOUD": "1"}
        ),
        _spawn(cache, "front", front, {}),
    ]
    deadline = time.monotonic() + START_SECONDS
    while local_model.status(host).get("ollama") != private:
        if any(each.poll() is not None for each in processes) or time.monotonic() > deadline:
            stop(cache)
            raise CourseError(
                f"The local model did not start on {host}; the logs in {cache} "
                "say why. If that port is taken, set COURSE_LOCAL_HOST to another."
            )
        time.sleep(0.1)
    return private


def stop(cache: Path) -> bool:
    """Stop all that `start` started. False if none of it was running."""
    processes = [*_family(cache, "front"), *_family(cache, "ollama")]
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()  # Neither has anything to save.
    psutil.wait_procs(processes, timeout=5)
    return bool(processes)


def _spawn(
    cache: Path, name: str, command: list[str], variables: dict[str, str]
) -> subprocess.Popen[bytes]:
    with (cache / f"{name}.log").open("wb") as log:
        process = subprocess.Popen(
            command,
            env={**os.environ, **variables},
            cwd=cache,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,  # It outlives this command and its terminal.
        )
    created = psutil.Process(process.pid).create_time()
    (cache / f"{name}.pid").write_text(f"{process.pid} {created}")
    return process


def _family(cache: Path, name: str) -> list[psutil.Process]:
    """A server that `_spawn` started, and its children, such as the one that holds the weights."""
    with suppress(FileNotFoundError, ValueError, psutil.NoSuchProcess):
        pid, created = (cache / f"{name}.pid").read_text().split()
        process = psutil.Process(int(pid))
        # After a reboot the number may belong to another program.
        if abs(process.create_time() - float(created)) <= 2:
            return [process, *process.children(recursive=True)]
    return []


def _executable(cache: Path) -> str:
    """Return an Ollama of the tested version, which is installed first if there is none."""
    prefix = cache / "ollama"
    if not _find_ollama(prefix):
        print(f"Installing Ollama {VERSION} from conda-forge (77 MB).", flush=True)
        try:
            asyncio.run(_install(prefix))
        except Exception as error:  # No build for this system, no network, or no installer.
            print(f"That failed: {error}", file=sys.stderr)
    if found := _find_ollama(prefix):
        return found
    raise CourseError(
        f"Ollama {VERSION} could not be installed here. Get that version from "
        "https://github.com/ollama/ollama/releases, put it on your PATH, and run this again."
    )


def _find_ollama(prefix: Path) -> str | None:
    for folder in (prefix / "bin", prefix / "Library/bin", None):  # None is the PATH.
        if program := shutil.which("ollama", path=folder):
            # With no server at that address, it reports its own version and no other.
            variables = {**os.environ, "OLLAMA_HOST": "127.0.0.1:0"}
            said = subprocess.run([program, "--version"], env=variables, capture_output=True)
            if VERSION.encode() in said.stdout.split():
                return program
    return None


async def _install(prefix: Path) -> None:
    import rattler

    packages = await rattler.solve(
        ["conda-forge"],
        [f"ollama =={VERSION} cpu*"],
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(packages, prefix)
