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

from helpers.config import environment, settings
from helpers.config.errors import CourseError
from helpers.config.files import PACKAGED, course_folder, work_folder
from helpers.gateway import usage


class Outcome(NamedTuple):
    lesson: str
    error: str
    seconds: float
    calls: list[usage.Call]


def execute(
    lesson: Path, variables: dict[str, str], output: Path | None = None, progress: bool = True
) -> NotebookNode:
    """Run a lesson in a fresh kernel, with these added to its environment."""
    logging.getLogger("papermill").setLevel(logging.ERROR)
    environment.restore()  # The kernel reads .env for itself.
    environment.export({"PYTHONUTF8": "1", **variables})
    try:
        return papermill.execute_notebook(
            lesson,
            output,
            cwd=work_folder() if course_folder() == PACKAGED else course_folder(),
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
    kind = "replayed" if settings.load().provider == "recorded" else "live"
    folder = work_folder() / "runs"
    folder.mkdir(exist_ok=True)
    # Processes, because papermill changes the working directory.
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn")) as pool:
        runs = [pool.submit(_attempt, lesson, folder, kind) for lesson in dict.fromkeys(lessons)]
        try:
            for _ in tqdm(as_completed(runs), total=len(runs), unit="lesson", disable=None):
                pass
        finally:
            pool.shutdown(cancel_futures=True)
    outcomes = [each.result() for each in runs]
    print(f"{'lesson':38}{'result':8}{'seconds':>8}{'model calls':>13}{'tokens':>9}")
    for lesson, error, seconds, calls in outcomes:
        result, tokens = "failed" if error else "passed", sum(call.tokens for call in calls)
        print(f"{lesson:38}{result:8}{seconds:8.1f}{len(calls):13}{tokens:9,}")
    unreported = [call for outcome in outcomes for call in outcome.calls if not call.tokens]
    if kind == "live" and unreported:
        print(f"The provider reported no tokens for {len(unreported)} of these calls.")
    print(f"The executed notebooks are in {folder}.", flush=True)
    if errors := [outcome.error for outcome in outcomes if outcome.error]:
        raise CourseError("\n".join(errors))


def _attempt(lesson: Path, folder: Path, kind: str) -> Outcome:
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
        calls = usage.calls(counts, lesson.stem, kind)
    return Outcome(_name(lesson), error, time.monotonic() - start, calls)


def _name(lesson: Path) -> str:
    """Such as 04_toolnode_routing, or ko/04_toolnode_routing."""
    return lesson.relative_to(course_folder() / "notebooks").with_suffix("").as_posix()
