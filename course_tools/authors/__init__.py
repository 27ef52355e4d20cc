"""The commands for writing and proving the course."""

from typing import Annotated

import typer

from course_tools.common import Jobs, Lessons, chosen, python, require_own_copy
from helpers.config import files, settings
from helpers.config.errors import CourseError


def test(
    slow: Annotated[bool, typer.Option("--slow", help="Run only the slow tests.")] = False,
) -> None:
    """Lint, check types, run the tests and compare every stored output."""
    if not (files.course_folder() / "tests").is_dir():
        raise CourseError("The tests are in a clone of the repository. Here, try `course run`.")
    pytest = ("pytest", "--quiet", "--numprocesses", "auto", "--maxprocesses", "4", "-m")
    if slow:
        return python(*pytest, "slow")
    python("ruff", "check", ".")
    python("ruff", "format", "--check", ".")
    python("mypy")
    python("pytest", "--quiet", cwd=files.course_folder() / "replay")
    python(*pytest, "not slow and not registry")


def test_live(lessons: Lessons = None, jobs: Jobs = None) -> None:
    """Run lessons against the chosen live provider; asserts count, wording does not."""
    from course_tools import runner
    from course_tools.local_model import build

    notebooks, chosen_settings = chosen(lessons), settings.load()
    if chosen_settings.provider == "recorded":
        raise CourseError("Choose a live provider, as in `COURSE_PROVIDER=local make test-live`.")
    if chosen_settings.provider == "local" and not chosen_settings.get("COURSE_BASE_URL"):
        build.ensure_running(chosen_settings)
    runner.run(notebooks, jobs or 1)


def record(
    lessons: Lessons = None,
    live: Annotated[
        bool, typer.Option("--live", help="From COURSE_PROVIDER, which may cost money.")
    ] = False,
) -> None:
    """Record what is missing, from the local model, and refresh the stored outputs."""
    from course_tools.authors import recorder

    require_own_copy()
    recorder.record_all(chosen(lessons), settings.load(), live)


def stamp(
    address: Annotated[str, typer.Argument(metavar="URL", help="Where it can be cloned from.")],
    branch: Annotated[str, typer.Option(help="Its default branch, for the badges.")] = "main",
) -> None:
    """Write the repository's address into the lessons, for Colab."""
    from course_tools.authors import stamper

    require_own_copy()
    stamper.stamp(address, branch)


COMMANDS = (test, test_live, record, stamp)
