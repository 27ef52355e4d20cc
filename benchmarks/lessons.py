"""Each lesson replayed, against a kernel that only does the same imports."""

import ast
import tempfile
import time
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from course_tools import runner
from course_tools.authors.recorder import METADATA
from helpers.config import files

APART = {"09": "OCR", "22": "OCR", "12": "servers", "13": "servers"}
APART |= {"26": "servers", "27": "servers", "31": "servers"}
WITH_CHILD_PROCESSES = {"18", "20", "21"}


def measure() -> None:
    totals: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as folder:
        for lesson in files.lessons():
            whole, bare = _seconds(lesson), _seconds(_imports_of(lesson, Path(folder)))
            print(f"{lesson.stem:36}{whole:6.1f} s against {bare:.1f} s", flush=True)
            for group in _groups(lesson.stem[:2]):
                total = totals.setdefault(group, [0, 0])
                total[0] += whole
                total[1] += bare
    for group, (whole, bare) in totals.items():
        print(f"{group}: {whole:.1f} s against {bare:.1f} s, {whole / bare:.2f} times")


def _groups(number: str) -> list[str]:
    if number in APART:
        return [APART[number]]
    kind = "with" if number in WITH_CHILD_PROCESSES else "without"
    return ["all but OCR and servers", f"all but OCR and servers, {kind} child processes"]


def _seconds(notebook: Path) -> float:
    start = time.perf_counter()
    runner.execute(notebook, {}, progress=False)
    return time.perf_counter() - start


def _imports_of(lesson: Path, folder: Path) -> Path:
    notebook = nbformat.read(lesson, as_version=4)
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    imports = [n for n in ast.walk(ast.parse(code)) if isinstance(n, ast.Import | ast.ImportFrom)]
    # Lesson 10 shows an import that fails.
    attempts = (f"try: {ast.unparse(each)}\nexcept ImportError: pass" for each in imports)
    cell = new_code_cell("\n".join(attempts))
    nbformat.write(new_notebook(cells=[cell], metadata=METADATA), folder / lesson.name)
    return folder / lesson.name
