"""The commands for taking the course. Each imports what it needs, so that the others start fast."""

import json
import os
import sysconfig
from pathlib import Path
from typing import Annotated

import typer

from course_tools import copies, editions, starter
from course_tools.common import Jobs, Lessons, chosen, python, require_own_copy
from course_tools.doctor import examine
from helpers.config import environment, files, settings
from helpers.lesson import setup

Folder = Annotated[Path, typer.Argument(metavar="DIR")]
PORT = typer.Option(min=0, max=65535)


def init(folder: Folder) -> None:
    """Make your own copy of the course. No file is overwritten."""
    copies.init(folder)


def new(folder: Folder) -> None:
    """Start an agent of your own: a small, complete project in an empty folder."""
    starter.new(folder)


def lab(
    context: typer.Context,
    port: Annotated[int | None, PORT] = None,
    edition: Annotated[str | None, typer.Option(help="A translation: ko is Korean.")] = None,
) -> None:
    """Open the course in JupyterLab. Any other option, such as --no-browser, is Jupyter's."""
    require_own_copy()
    first = (editions.require(edition) if edition else files.lessons())[0]
    options = {
        "--LabApp.default_url": f"/lab/tree/{first.relative_to(files.course_folder()).as_posix()}",
        "--MappingKernelManager.transport_encryption": "auto",
    }
    if port is not None:
        options["--port"] = str(port)
    if os.name == "posix":  # Jupyter would open a login shell, which may reset the PATH.
        shell = {"shell_command": [os.environ.get("SHELL") or "sh"]}
        options["--ServerApp.terminado_settings"] = repr(shell)
    given = {argument.partition("=")[0] for argument in context.args}
    ours = [f"{name}={value}" for name, value in options.items() if name not in given]
    if os.name == "posix" and os.geteuid() == 0 and "--allow-root" not in given:
        ours.append("--allow-root")
    path = [sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)]
    environment.export({"PATH": os.pathsep.join(path)})  # So that its terminals have `course`.
    python("jupyterlab", *ours, *context.args)


def progress() -> None:
    """Show which exercises your saved notebooks have solved."""
    from course_tools.progress import report

    require_own_copy()
    report()


def restore(lesson: Annotated[str, typer.Argument(help="Such as 04, ko/04 or a path.")]) -> None:
    """Make a lesson or a file as new, keeping your version beside it."""
    copies.restore(lesson)


def doctor(
    try_model: Annotated[
        bool, typer.Option("--try-model", help="Try all that the lessons need. May cost money.")
    ] = False,
) -> None:
    """Check the installation, the settings and the model."""
    raise typer.Exit(0 if examine(try_model) else 1)


def model(stop: Annotated[bool, typer.Option("--stop", help="Stop it instead.")] = False) -> None:
    """Build and start the local model."""
    from course_tools.local_model import build, server

    if stop:
        stopped = server.stop(server.cache_folder(settings.load()))
        print("The local model has stopped." if stopped else "It was not running.")
    else:
        build.ensure_running(settings.load())
        print("It answers whatever the recordings cannot. Stop it with `course model --stop`.")


def run(lessons: Lessons = None, jobs: Jobs = None) -> None:
    """Execute lessons into runs/."""
    from course_tools import runner

    # A live model would only queue the calls, or limit their rate.
    usual = min(os.cpu_count() or 1, 8) if settings.load().provider == "recorded" else 1
    runner.run(chosen(lessons), jobs or usual)


def alfred(folder: Folder, question: str, output: Path = Path("answers.jsonl")) -> None:
    """Ask Alfred one question about every document in a folder."""
    _run_app("alfred", f"--output={output.absolute()}", "--", folder.absolute(), question)


def bills(
    folder: Folder,
    output: Annotated[Path, typer.Option(help="A .csv or an .xlsx file.")] = Path("accounts.csv"),
    review: Annotated[bool, typer.Option("--review", help="Go through the doubts.")] = False,
) -> None:
    """Turn a folder of bills into a spreadsheet."""
    options = [f"--output={output.absolute()}"]
    if review:
        options.append("--review")
    _run_app("alfred.bills", *options, "--", folder.absolute())


def _run_app(name: str, *arguments: str | Path) -> None:
    # The app runs in the course's folder, which may not be where the user's .env is.
    environment.export({"COURSE_ENV_FILE": str(settings.env_file().absolute())})
    python(f"apps.{name}", *arguments)


def chef(
    host: Annotated[str, typer.Option(help="Beyond loopback, needs CHEF_API_KEY.")] = "127.0.0.1",
    port: Annotated[int, PORT] = 8000,
    workers: Annotated[int, typer.Option(min=1)] = 1,
) -> None:
    """Start the chat service of lesson 13."""
    require_own_copy()
    python("apps.chef", f"--host={host}", f"--port={port}", f"--workers={workers}")


def studio(port: Annotated[int, PORT] = 2024) -> None:
    """Serve the graphs of lesson 12 for LangGraph Studio."""
    from helpers.servers import OFFLINE

    require_own_copy()
    # This process lives on, since its gateway answers the server.
    course = setup("12")
    options = json.dumps(course.model_options(temperature=0))
    environment.export({"AGENT_MODEL": course.model, "AGENT_OPTIONS": options, **OFFLINE})
    python("langgraph_cli", "dev", f"--port={port}", cwd=files.course_folder() / "apps/studio")


COMMANDS = (init, new, lab, progress, restore, doctor, model, run, alfred, bills, chef, studio)
