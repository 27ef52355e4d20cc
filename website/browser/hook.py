"""Builds JupyterLite into the site's run/, and gives theme/main.html each lesson's button."""

import json
import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page

from course_tools import progress
from helpers.config.files import course_folder
from website import translations
from website.browser import libraries, notebooks

ROOT, HERE = course_folder(), Path(__file__).parent
COURSE_FILES = """
    helpers/**/*.py replay/agent_replay/*.py exercises/**/*.py apps/archive/**/*.*
    website/browser/kernel/*.py data/figures/* data/corpus/* data/handbook/**/*.*
    data/accounts/* data/documents/caterers.toml apps/errand/*.py
""".split()  # noqa: SIM905
# JupyterLite installs none of these, since start.mjs has put them in place.
INSTALLED = ["micropip", "piplite", "ipykernel", "comm", "pyodide-kernel", "jedi", "ipython"]
SETTINGS = {
    "appName": "LangGraph course",
    "exposeAppInBrowser": True,
    # With it, every import would first ask the page for a file.
    "disabledExtensions": ["@jupyterlite/application-extension:service-worker-manager"],
    "litePluginSettings": {
        "@jupyterlite/pyodide-kernel-extension:kernel": {
            "pyodideUrl": "./python/start.mjs",
            "disablePyPIFallback": True,
            "loadPyodideOptions": {"packages": INSTALLED},
        }
    },
    "settingsOverrides": {
        "@jupyter-notebook/application-extension:top": {"visible": "no"},
        "@jupyterlab/apputils-extension:themes": {"adaptive-theme": True},
        "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 1},
    },
}
OURS = '<link rel="stylesheet" href="../page.css"><script type="module" src="../page.mjs"></script>'


def on_page_markdown(markdown: str, page: Page, config: MkDocsConfig, files: Files) -> None:
    path = (ROOT / page.file.src_uri).with_suffix(".ipynb")
    if path in notebooks.offered():
        page.meta["run"] = f"run/notebooks/index.html?path={notebooks.name_of(path)}"
    elif path.exists():
        page.meta["needs"] = notebooks.need_of(path)


def on_post_build(config: MkDocsConfig) -> None:
    built, run = libraries.built(), Path(config.site_dir, "run")
    with TemporaryDirectory() as folder:
        _build_jupyterlite(built / "tools", Path(folder), run)
    shutil.copytree(built / "python", run / "python")
    shutil.copytree(HERE / "page", run, dirs_exist_ok=True)
    page = run / "notebooks/index.html"
    page.write_text(page.read_text("utf-8").replace("</head>", f"{OURS}</head>"), "utf-8")
    course = libraries.pack(_course_files(), run / "python", "course")
    _write(run / "python/course.json", {"course": course})
    _write(run / "lessons.json", _for_the_page())


def _build_jupyterlite(tools: Path, folder: Path, run: Path) -> None:
    for path in notebooks.offered():
        _write(folder / "files" / notebooks.name_of(path), notebooks.for_the_browser(path))
    _write(folder / "jupyter-lite.json", {"jupyter-config-data": SETTINGS})
    build = {
        "apps": ["notebooks", "tree"],
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
        "ignore_sys_prefix": True,
        "federated_extensions": [str(tools / libraries.KERNEL)],
    }
    _write(folder / "jupyter_lite_config.json", {"LiteBuildConfig": build})
    command = [sys.executable, "-m", "jupyterlite_core", "build", f"--output-dir={run}"]
    libraries.run(*command, cwd=folder, env=os.environ | {"PYTHONPATH": str(tools)})


def _course_files() -> dict[str, bytes]:
    paths = [path for pattern in COURSE_FILES for path in ROOT.glob(pattern)]
    paths += [ROOT / f"data/recordings/{path.stem}.json" for path in notebooks.offered()]
    paths = [path for path in paths if path.is_file() and path.suffix != ".pyc"]
    contents = {notebooks.name_of(path): path.read_bytes() for path in paths}
    # `helpers` knows a lesson's recording by the name of its notebook.
    contents |= {notebooks.name_of(path): b"" for path in notebooks.offered()}
    return contents | {"cannot_run.json": json.dumps(notebooks.cells_that_cannot_run()).encode()}


def _for_the_page() -> dict[str, Any]:
    lessons = {}
    for path, language in notebooks.offered().items():
        notebook = notebooks.for_the_browser(path)
        lessons[notebooks.name_of(path)] = {
            "title": notebook.cells[0].source.strip().splitlines()[0].lstrip("# "),
            "language": language,
            "exercises": notebooks.exercises_of(path),
            "release": notebook.metadata.course["release"],
        }
    words = {code: translations.phrases(code) for code in {*notebooks.offered().values()}}
    return {"lessons": lessons, "words": words, "report": progress.REPORT.pattern}


def _write(path: Path, document: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document), encoding="utf-8")
