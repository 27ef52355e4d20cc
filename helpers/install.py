"""Run from a clone by a lesson's first cell, to install the course into a running kernel.

Nothing is installed yet, so this uses the standard library alone.
"""

import importlib
import re
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

# Whoever runs a notebook has a Jupyter already.
JUPYTER = {"jupyter", "ipython", "ipywidgets", "nbformat", "papermill"}
KERNEL = {"ipython", "ipykernel", "jupyter-client", "jupyter-core", "pyzmq", "tornado", "traitlets"}


def name_of(requirement: str) -> str:
    return re.sub(r"[_.]", "-", re.split(r"[^\w.-]", requirement)[0]).lower()


def loaded_versions() -> dict[str, str]:
    owners = metadata.packages_distributions()
    names = {name for module in [*sys.modules] for name in owners.get(module, [])}
    return {name_of(name): metadata.version(name) for name in names}


def run(*arguments: str | Path) -> None:
    command = [sys.executable, "-m", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:  # A child's own output would not reach the notebook.
        raise RuntimeError(f"The course could not be installed:\n{done.stderr[-2000:]}")


def install(clone: Path) -> None:
    project = tomllib.loads((clone / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    libraries = [line for line in project["dependencies"] if name_of(line) not in JUPYTER]
    lock = (clone / "requirements.txt").read_text(encoding="utf-8").splitlines()
    # Replacing a library that is already imported would mix two versions, so the lock yields.
    loaded = loaded_versions()
    constraints = [line for line in lock if name_of(line) not in loaded]
    constraints += [f"{name}=={loaded[name]}" for name in KERNEL & loaded.keys()]
    limits = clone / "constraints.txt"
    limits.write_text("\n".join(constraints), encoding="utf-8")

    print("Installing the course. This takes a minute or so.", flush=True)
    run("pip", "install", "--constraint", limits, "uv")
    uv = ["uv", "pip", "install", "--python", sys.executable, "--compile-bytecode"]
    run(*uv, "--constraint", limits, *libraries)
    run(*uv, "--no-deps", clone)  # Last, so that an interrupted install is tried again.
    importlib.invalidate_caches()
    if changed := sorted(name for name in loaded if metadata.version(name) != loaded[name]):
        print(f"That upgraded {', '.join(changed)}. Restart the kernel, then run all cells.")


if __name__ == "__main__":
    install(Path(__file__).parent.parent)
