"""Executing lessons with papermill."""

import logging
import multiprocessing
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path
from typing import NamedTuple

import papermill
from nbformat import NotebookNode
from tqdm import tqdm
from traitlets.config import Config

from helpers.config import environment
from helpers.config.errors import CourseError
from helpers.config.files import course_folder, work_folder
from helpers.gateway import usage


class Outcome(NamedTuple):
    lesson: str
    error: str
    seconds: float
    calls: int
    tokens: int


def execute(
    lesson: Path, variables: dict[str, str], output: Path | None = None, progress: bool = True
) -> NotebookNode:
    """Run a lesson in a fresh kernel, with these added to its environment."""
    logging.getLogger("papermill").setLevel(logging.ERROR)
    environment.restore()  # The kernel reads .env for itself.
    environment.export(variables)
    try:
        return papermill.execute_notebook(
            lesson,
            output,
            cwd=work_folder(),
            config=Config(KernelManager=Config(transport_encryption="auto")),
            # Jupyter interrupts a kernel to stop it, which the kernel sometimes logs as an error.
            extra_arguments=["--log-level=CRITICAL"],
            progress_bar=progress and {"desc": lesson.stem, "leave": False, "disable": None},
            request_save_on_cell_execute=False,
        )
    except papermill.PapermillExecutionError as error:
        raise CourseError(
            f"{lesson.stem} stopped at cell [{error.exec_count}]: {error.ename}: {error.evalue}"
        ) from None


def run(lessons: list[Path], jobs: int) -> None:
    """Run lessons into runs/, leaving the originals alone, and report on them all."""
    environment.restore()
    folder = work_folder() / "runs"
    folder.mkdir(exist_ok=True)
    # Processes, because papermill changes the working directory.
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn")) as pool:
        runs = [pool.submit(_attempt, lesson, folder) for lesson in dict.fromkeys(lessons)]
        try:
            for _ in tqdm(as_completed(runs), total=len(runs), unit="lesson", disable=None):
                pass
        finally:
            pool.shutdown(cancel_futures=True)
    outcomes = [each.result() for each in runs]
    print(f"{'lesson':38}{'result':8}{'seconds':>8}{'model calls':>13}{'tokens':>9}")
    for lesson, error, seconds, calls, tokens in outcomes:
        print(f"{lesson:38}{'failed' if error else 'passed':8}{seconds:8.1f}{calls:13}{tokens:9,}")
    print(f"The executed notebooks are in {folder}.", flush=True)
    if errors := [outcome.error for outcome in outcomes if outcome.error]:
        raise CourseError("\n".join(errors))


def _attempt(lesson: Path, folder: Path) -> Outcome:
    start, error = time.monotonic(), ""
    output = folder / f"{_name(lesson)}.ipynb"
    output.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as counts:
        try:
            execute(lesson, {"COURSE_USAGE_FOLDER": counts}, output, progress=False)
        except CourseError as failure:
            error = str(failure)
        except Exception as failure:  # A damaged notebook or a dead kernel stops only its lesson.
            error = f"{_name(lesson)} could not be run: {type(failure).__name__}: {failure}"
        # A live run's count already includes any cells that it replayed.
        calls = usage.calls(counts, lesson.stem, "live") or usage.calls(
            counts, lesson.stem, "replayed"
        )
    tokens = sum(call.tokens for call in calls)
    return Outcome(_name(lesson), error, time.monotonic() - start, len(calls), tokens)


def _name(lesson: Path) -> str:
    """Such as 04_toolnode_routing, or ko/04_toolnode_routing."""
    return lesson.relative_to(course_folder() / "notebooks").with_suffix("").as_posix()
