"""`course doctor`: each thing that a lesson depends on, and how to fix it if it is wrong."""

import contextlib
import io
import shutil
import sys
from importlib import metadata
from pathlib import Path

from course_tools import trials
from helpers.config import files, settings
from helpers.config.errors import CourseError
from helpers.lesson import setup

LESSON = "03_tool_binding"


def python() -> str:
    if sys.version_info < (3, 11):  # noqa: UP036
        raise CourseError("The course needs Python 3.11 or later. Install it and set up again.")
    return sys.version.split()[0]


def libraries() -> str:
    from packaging.requirements import Requirement
    from packaging.utils import canonicalize_name

    lock = files.original_folder() / "requirements.txt"
    lines = lock.read_text("utf-8").splitlines()
    pins = [Requirement(line) for line in lines if line[:1].isalnum()]
    installed = {canonicalize_name(each.name): each.version for each in metadata.distributions()}
    wanted = [Requirement(line) for line in metadata.requires("langgraph-course") or []]
    problems = []
    for requirement in [*wanted, *pins]:
        if requirement.marker and not requirement.marker.evaluate({"extra": ""}):
            continue
        version = installed.get(canonicalize_name(requirement.name))
        if version is None and requirement in wanted:
            problems.append(f"{requirement.name} is missing")
        elif version and not requirement.specifier.contains(version, prereleases=True):
            problems.append(f"{requirement.name} is {version}, not {requirement.specifier}")
    if problems:
        if len(problems) > 3:
            problems[3:] = [f"and {len(problems) - 3} more"]
        raise CourseError(f'{"; ".join(problems)}. Run `python -m pip install -r "{lock}"`.')
    return "as in the lock"


def kernel() -> str:
    from jupyter_client.kernelspec import KernelSpecManager, NoSuchKernel

    fix = "Run `python -m ipykernel install --sys-prefix`."
    try:
        program = KernelSpecManager().get_kernel_spec("python3").argv[0]
    except NoSuchKernel:
        raise CourseError(f"Jupyter has no kernel named python3. {fix}") from None
    # Jupyter starts a bare "python" with its own interpreter.
    bare = program in ("python", "python3", "python{}.{}".format(*sys.version_info))
    if not bare and Path(shutil.which(program) or program).parent != Path(sys.executable).parent:
        raise CourseError(f"The kernel python3 runs {program}, not the course's Python. {fix}")
    return "python3 is this Python"


def choices() -> str:
    chosen = settings.load()
    return f"provider={chosen.provider}, search={chosen.search}, on a miss={chosen.on_miss}"


def provider() -> str:
    with contextlib.redirect_stdout(io.StringIO()) as said:
        setup(LESSON)
    return said.getvalue().strip()


def examine(try_model: bool = False) -> bool:
    """Print a line for each check. True if all is well."""
    machine = {"Python": python, "libraries": libraries, "kernel": kernel}
    chain = {"settings": choices, "provider": provider, "model": trials.chat, "tools": trials.tools}
    failed: set[str] = set()
    for name, check in (machine | chain | (trials.FURTHER if try_model else {})).items():
        verdict, detail = "skipped", "it depends on the failure above"
        if not failed & {"settings", "provider", "model"}:
            try:
                verdict, detail = "ok", check()
            except CourseError as error:
                verdict, detail = "FAILED", str(error)
            except ImportError as error:
                verdict, detail = "FAILED", f"{error}. Install the libraries, as above."
        if verdict == "FAILED":
            failed.add(name)
        print(f"{verdict:8}{name:11}{detail}", flush=True)
    if lessons := sorted({n for name in failed for n in trials.lessons_that_need(name)}):
        print(f"These lessons will not work on this model: {', '.join(lessons)}.")
    return not failed
