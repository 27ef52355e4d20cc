"""The commands for taking the course. Each imports what it needs, so that the others start fast."""

import os
from pathlib import Path
from typing import Annotated

import typer

from helpers.cli import copies
from helpers.cli.common import Jobs, Lessons, chosen, python, require_own_copy
from helpers.cli.doctor import examine
from helpers.config import environment, files, settings
from helpers.lesson import setup

Folder = Annotated[Path, typer.Argument(metavar="DIR")]


def init(folder: Folder) -> None:
    """Make your own copy of the course. No file is overwritten."""
    copies.init(folder)


def lab() -> None:
    """Open the course in JupyterLab."""
    require_own_copy()
    as_root = ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    first = f"--LabApp.default_url=/lab/tree/notebooks/{files.lessons()[0].name}"
    python("jupyterlab", first, "--MappingKernelManager.transport_encryption=auto", *as_root)


def restore(lesson: Annotated[str, typer.Argument(help="Such as 04.")]) -> None:
    """Make a lesson as new, keeping your version beside it."""
    copies.restore(lesson)


def doctor() -> None:
    """Check the installation, the settings and the model."""
    raise typer.Exit(0 if examine() else 1)


def model(stop: Annotated[bool, typer.Option("--stop", help="Stop it instead.")] = False) -> None:
    """Build and start the local model."""
    from helpers.local_model import build, server

    if stop:
        stopped = server.stop(server.cache_folder(settings.load()))
        print("The local model has stopped." if stopped else "It was not running.")
    else:
        build.ensure_running(settings.load())
        print("It answers whatever the recordings cannot. Stop it with `course model --stop`.")


def run(lessons: Lessons = None, jobs: Jobs = None) -> None:
    """Execute lessons into runs/."""
    from helpers.cli import runner

    # A live model would only queue the calls, or limit their rate.
    usual = min(os.cpu_count() or 1, 8) if settings.load().provider == "recorded" else 1
    runner.run(chosen(lessons), jobs or usual)


def alfred(folder: Folder, question: str, output: Path = Path("answers.jsonl")) -> None:
    """Ask Alfred one question about every document in a folder."""
    settings.load()
    environment.export({"COURSE_ENV_FILE": os.devnull})  # The user's own has just been read.
    home = files.course_folder()
    if not (home / "apps/alfred").is_dir():  # An earlier copy of the course.
        home = files.original_folder()
    python(
        "apps.alfred", f"--output={output.absolute()}", "--", folder.absolute(), question, cwd=home
    )


def chef(
    host: Annotated[str, typer.Option(help="Beyond loopback, needs CHEF_API_KEY.")] = "127.0.0.1",
    port: int = 8000,
    workers: Annotated[int, typer.Option(min=1)] = 1,
) -> None:
    """Start the chat service of lesson 13."""
    require_own_copy()
    python("apps.chef", f"--host={host}", f"--port={port}", f"--workers={workers}")


def studio(port: int = 2024) -> None:
    """Serve the graphs of lesson 12 for LangGraph Studio."""
    from helpers.servers import OFFLINE

    require_own_copy()
    # This process lives on, since its gateway answers the server.
    environment.export({"AGENT_MODEL": setup("12").model, **OFFLINE})
    python("langgraph_cli", "dev", f"--port={port}", cwd=files.course_folder() / "apps/studio")


COMMANDS = (init, lab, restore, doctor, model, run, alfred, chef, studio)
