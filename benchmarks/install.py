"""From a fresh clone to the first answer, with nothing cached. It needs a network, and make."""

import os
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from helpers.config.files import course_folder


def measure(targets: Sequence[str] = ("run LESSON=00", "setup")) -> None:
    with tempfile.TemporaryDirectory() as folder:
        env = {**os.environ, "UV_NO_CACHE": "1", "PIP_NO_CACHE_DIR": "1"}
        start = time.perf_counter()
        subprocess.run(["git", "clone", "--quiet", course_folder(), folder], check=True)
        for target in map(str.split, targets):
            subprocess.run(["make", *target], cwd=folder, env=env, check=True, capture_output=True)
            found = (path for path in Path(folder, ".venv").rglob("*") if path.is_file())
            size, seconds = sum(path.lstat().st_size for path in found), time.perf_counter() - start
            print(f"after make {' '.join(target)}: {seconds:.0f} s, .venv is {size / 1e6:.0f} MB")
