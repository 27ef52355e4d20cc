"""Python and the course's libraries for a browser, built once and kept in the user's cache.

A library in plain Python is copied from this environment, so it has the locked version. A compiled
one is downloaded for WebAssembly at that version, or has a stand-in in kernel/.
"""

import gzip
import hashlib
import io
import json
import re
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path
from typing import Any
from zipfile import ZipFile, ZipInfo

import platformdirs
from filelock import FileLock
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from helpers.config import files
from helpers.config.errors import CourseError

HERE = Path(__file__).parent
# The kernel is made for one release of Pyodide, and that fixes the wheels' platform.
TOOLS = ["jupyterlite-core==0.8.8", "jupyterlite-pyodide-kernel==0.8.8", "doit==0.36.0", "pkginfo"]
SCRIPTS = {"pyodide": "314.0.8", "@viz-js/viz": "3.31.0", "fflate": "0.8.4"}
WASM = ["--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14", "--only-binary=:all:"]
KERNEL = "share/jupyter/labextensions/@jupyterlite/pyodide-kernel-extension"

WANTED = """
    ipython comm python-dotenv filelock httpx httpx2 langchain langchain-openai langchain-anthropic
    langchain-ollama langchain-classic langchain-community langchain-tavily tavily-python fastapi
    langgraph-checkpoint-sqlite deepagents agentevals openinference-instrumentation-langchain
    opentelemetry-sdk platformdirs msgpack
""".split()  # noqa: SIM905
COMPILED = ["pydantic-core", "jiter", "uuid-utils", "xxhash", "msgpack"]
ONLY_FOR_BROWSERS = ["httpx2-jsfetch==1.0"]
# Those with a stand-in, and those that no cell reaches.
LEFT_OUT = """
    ormsgpack meteorjson orjson tiktoken zstandard numpy psutil cryptography sqlite-vec greenlet
    jedi pexpect
""".split()  # noqa: SIM905


def built() -> Path:
    """A folder with `tools/`, which has JupyterLite, and `python/`, which a site serves."""
    names = _with_dependencies(WANTED)
    recipe = [Path(__file__).read_text("utf-8"), (HERE / "compile.mjs").read_text("utf-8")]
    recipe += [f"{name}=={metadata.version(name)}" for name in names]
    cache = platformdirs.user_cache_path("langgraph-course", ensure_exists=True)
    folder = cache / f"browser-{_digest(json.dumps(recipe).encode())}"
    with FileLock(cache / "browser.lock"):
        if not folder.exists():
            for earlier in cache.glob("browser-*"):
                shutil.rmtree(earlier)
            (draft := cache / "browser-draft").mkdir()
            _build(draft, names)
            draft.rename(folder)
    return folder


def pack(contents: dict[str, bytes], folder: Path, name: str) -> str:
    """Write a zip file, gzipped whole, which suits many small files. Return its name.

    That changes with its content, so that no cache serves an old one. It does not end in .gz,
    which some hosts would unpack.
    """
    with ZipFile(plain := io.BytesIO(), "w") as archive:
        for path in sorted(contents):
            archive.writestr(ZipInfo(path), contents[path])
    packed = gzip.compress(plain.getvalue(), compresslevel=6, mtime=0)
    (file := folder / f"{name}-{_digest(packed)}.pack").write_bytes(packed)
    return file.name


def _build(folder: Path, names: list[str]) -> None:
    python, stage = folder / "python", folder / "stage"
    python.mkdir()
    _install(folder / "tools", *TOOLS, "cloudpickle", "importlib-metadata", "zipp")
    _download_scripts(folder)
    compiled = [f"{name}=={metadata.version(name)}" for name in COMPILED]
    _install(stage, *WASM, *compiled, *ONLY_FOR_BROWSERS)
    for wheel in (folder / "tools" / KERNEL).glob("static/pypi/*kernel*.whl"):
        shutil.unpack_archive(wheel, stage, "zip")
    for name in names:
        if name not in COMPILED:
            _copy(metadata.distribution(name), stage)
    run("node", HERE / "compile.mjs", folder, files.original_folder())
    _pack_libraries(stage, python, first=json.loads((folder / "first.json").read_bytes()))
    shutil.rmtree(stage)


def _with_dependencies(names: Iterable[str]) -> list[str]:
    found, waiting = set[str](), [*names]
    while waiting:
        name = canonicalize_name(waiting.pop())
        if name not in found and name not in LEFT_OUT:
            found.add(name)
            needs = map(Requirement, metadata.requires(name) or [])
            waiting += [n.name for n in needs if not n.marker or n.marker.evaluate({"extra": ""})]
    return sorted(found)


def _download_scripts(folder: Path) -> None:
    for name, version in SCRIPTS.items():
        archive = folder / run("npm", "pack", "--silent", f"{name}@{version}", cwd=folder).strip()
        with tarfile.open(archive) as contents:
            contents.extractall(folder / "npm", filter="data")
        archive.unlink()
    package, python = folder / "npm/package", folder / "python"
    for name in ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"):
        shutil.copy(package / name, python)
    shutil.copy(package / "dist/viz.js", python / "viz.mjs")
    shutil.copy(package / "esm/browser.js", python / "fflate.mjs")
    lock = json.loads((package / "pyodide-lock.json").read_bytes())
    (python / "pyodide-lock.json").write_text(json.dumps(lock | {"packages": {}}))
    shutil.rmtree(folder / "npm")


def _copy(library: metadata.Distribution, stage: Path) -> None:
    for file in library.files or []:
        is_outside = file.parts[0] == ".." or file.name in ("direct_url.json", "RECORD")
        if not is_outside and file.suffix not in (".pyc", ".pyi", ".so", ".pyd", ".c", ".pyx"):
            (stage / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(str(file.locate()), stage / file)


def _pack_libraries(stage: Path, python: Path, first: list[str]) -> None:
    """One file for the modules that every lesson imports, and one for the rest of each library."""
    modules, libraries = set(first), {_library_of(name) for name in first}
    groups: dict[str, dict[str, bytes]] = {}
    for path in filter(Path.is_file, stage.rglob("*")):
        name = path.relative_to(stage).as_posix()
        source = re.sub(r"__pycache__/(\w+)\..*", r"\1.py", name)
        # Only a missing module is downloaded, and a folder with no __init__.py is not missing.
        is_vital = path.name == "__init__.py" or not source.endswith(".py")
        if ".dist-info/" in name:
            group = "first" if path.name in ("METADATA", "entry_points.txt") else "licences"
        elif source in modules or (is_vital and _library_of(source) in libraries):
            group = "first"
        else:
            group = _library_of(source)
        groups.setdefault(group, {})[name] = path.read_bytes()
    packs = {name: pack(contents, python, name) for name, contents in groups.items()}
    (python / "libraries.json").write_text(json.dumps(packs))


def _library_of(path: str) -> str:
    return re.split(r"[/.]", path)[0]


def _install(target: Path, *arguments: str) -> None:
    options = ["--quiet", "--no-deps", "--no-compile", "--ignore-requires-python"]
    run(sys.executable, "-m", "pip", "install", *options, f"--target={target}", *arguments)


def run(program: str, *arguments: str | Path, **options: Any) -> str:
    if not (path := shutil.which(program)):
        raise CourseError(f"The site needs {program}, which comes with Node.js 20 or later.")
    done = subprocess.run([path, *arguments], capture_output=True, text=True, **options)
    if done.returncode:
        raise CourseError(f"The browser's Python could not be built:\n{done.stderr[-2000:]}")
    return str(done.stdout)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:10]
