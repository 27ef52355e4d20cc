"""The course in an empty environment, away from the clone. `make test-install` runs these."""

import os
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import httpx
import nbformat
import pytest

from course_tools.authors import stamper
from helpers.servers import kill_family

pytestmark = pytest.mark.registry
ROOT = Path(__file__).parent.parent
UV = [sys.executable, "-m", "uv"]
PLATFORMS = ["x86_64-manylinux_2_28", "aarch64-manylinux_2_28", "aarch64-apple-darwin"]
PLATFORMS += ["x86_64-pc-windows-msvc"]
USERDATA = """
class SecretNotFoundError(Exception): ...
def get(name):
    open("asked", "a").write(name)
    raise SecretNotFoundError(name)
"""


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree, committed or not, as a repository of its own."""
    folder = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Test"]):
        run(*git, *arguments, cwd=folder)
    return folder


@pytest.fixture
def programs(tmp_path):
    run(sys.executable, "-m", "venv", "env", cwd=tmp_path)
    folder = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    os.environ["VIRTUAL_ENV"] = str(folder.parent)
    yield folder
    shutil.rmtree(folder.parent)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_course_can_be_laid_out_run_and_restored(
    source, repository, programs, tmp_path
):
    package = f"git+{repository.as_uri()}"
    if source == "wheel":
        run(*UV, "build", "--out-dir", tmp_path, cwd=repository)  # By way of the sdist.
        (package,) = tmp_path.glob("*.whl")
    lock = ["--constraint", repository / "requirements.txt"]
    run(*UV, "pip", "install", "--python", programs.parent, *lock, package, cwd=tmp_path)
    course, mine = programs / "course", tmp_path / "my course"

    refused = subprocess.run([course, "lab"], cwd=tmp_path, capture_output=True, text=True)
    assert "course init" in refused.stderr
    run(course, "init", mine, cwd=tmp_path)
    (mine / "notebooks/04_toolnode_routing.ipynb").write_text("my answers")
    run(course, "restore", "04", cwd=mine)
    assert (mine / "notebooks/04_toolnode_routing-old1.ipynb").read_text() == "my answers"
    assert "FAILED" not in run(course, "doctor", cwd=mine)
    lessons = ["ko/04", "09", "13"] if source == "wheel" else ["04"]
    assert run(course, "run", *lessons, cwd=mine).count("passed") == len(lessons)
    if source == "wheel":
        run(course, "new", "my agent", cwd=tmp_path)
        follow_the_starters_readme(tmp_path / "my agent")


def follow_the_starters_readme(project):
    del os.environ["VIRTUAL_ENV"]
    assert (project / ".github/workflows/test.yml").exists() and (project / ".gitignore").exists()
    run("make", "test", f"PYTHON={sys.executable}", cwd=project)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    make = subprocess.Popen(["make", "run", f"PORT={port}"], cwd=project, stdout=subprocess.PIPE)
    try:
        link = next(line for line in make.stdout if line.startswith(b"Open ")).decode().strip()
        with httpx.Client(
            base_url=f"http://127.0.0.1:{port}",
            headers={"Authorization": f"Bearer {link.partition('#key=')[2]}"},
            transport=httpx.HTTPTransport(retries=8),  # Until it listens.
            timeout=60,
        ) as client:
            thread, question = client.post("/threads").json()["id"], "What does green tea cost?"
            reply = client.post(f"/threads/{thread}/messages", json={"text": question}).text
        assert "6 euros" in reply and "event: done" in reply
    finally:
        kill_family(make)
        shutil.rmtree(project / ".venv")


@pytest.mark.parametrize("python", ["3.11", "3.14"])
@pytest.mark.parametrize("platform", PLATFORMS)
def test_the_lock_has_a_wheel_of_everything_for_each_platform_in_the_readme(platform, python):
    os.environ["MACOSX_DEPLOYMENT_TARGET"] = "14.0"
    target = ["--python-platform", platform, "--python-version", python, "--only-binary", ":all:"]
    lock = run(*UV, "pip", "compile", "pyproject.toml", "-c", "requirements.txt", *target, cwd=ROOT)
    assert "langgraph==" in lock


def test_a_lone_notebook_installs_the_course_once_and_spares_its_kernel(
    repository, programs, tmp_path
):
    kernel = ["ipython==8.26.0", "ipykernel==6.29.5", "papermill"]
    run(*UV, "pip", "install", "--python", programs.parent, *kernel, cwd=tmp_path)
    (tmp_path / "stand-in/google/colab").mkdir(parents=True)
    (tmp_path / "stand-in/google/colab/userdata.py").write_text(USERDATA)
    os.environ["PYTHONPATH"] = str(tmp_path / "stand-in")
    alone = tmp_path / "content"
    alone.mkdir()
    notebook = nbformat.read(ROOT / "notebooks/04_toolnode_routing.ipynb", 4)

    def execute(address):
        notebook.cells[1].source = stamper.CELL.format(address=repr(address))
        nbformat.write(notebook, alone / "lesson.ipynb")
        run(programs / "papermill", "lesson.ipynb", "out.ipynb", cwd=alone)
        return nbformat.read(alone / "out.ipynb", as_version=4).cells[1].outputs

    with pytest.raises(AssertionError, match="Set REPOSITORY"):
        execute("")
    assert "Installing the course" in execute(repository.as_uri())[0].text
    assert execute(repository.as_uri()) == []
    installed = run(programs / "python", "-m", "pip", "freeze", cwd=alone).splitlines()
    assert set(kernel[:2]) <= set(installed) and not any("jupyterlab" in x for x in installed)
    (pin,) = (line for line in installed if line.startswith("langgraph=="))
    assert pin in (ROOT / "requirements.txt").read_text().splitlines()
    assert "COURSE_PROVIDER" in (alone / "asked").read_text()


@pytest.mark.parametrize("source", ["folder", "git"])
def test_the_replay_installs_alone_and_works(source, repository, programs, tmp_path):
    address = f"agent-replay @ git+{repository.as_uri()}#subdirectory=replay"
    package = address if source == "git" else repository / "replay"
    run(*UV, "pip", "install", "--python", programs.parent, "pytest", package, cwd=tmp_path)
    installed = run(*UV, "pip", "freeze", "--python", programs.parent, cwd=tmp_path)
    assert not re.search("langchain|jupyter|openai", installed)
    (tmp_path / "helpers.py").write_text("raise ImportError")
    (tmp_path / "test_it.py").write_text("def test_it(replay): assert replay.calls == []")
    run(programs / "pytest", "--record", "test_it.py", cwd=tmp_path)
    assert "1 passed" in run(programs / "pytest", "test_it.py", cwd=tmp_path)
