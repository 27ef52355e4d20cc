"""Korean, which Tesseract reads. `python -m helpers.documents.korean` installs it if need be."""

import asyncio
import os
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import platformdirs
from PIL.Image import Image

from helpers.documents.page import UNREAD

PREFIX = platformdirs.user_cache_path("langgraph-course") / "tesseract"
HANGUL = re.compile("[가-힣]+")
SURE, DOUBTFUL = 85, 70  # Of Tesseract's confidence, in a line and in a word.


@cache
def program() -> str | None:
    """A Tesseract that has the data for Korean: on the PATH, or where `install` put one."""
    for folder in (None, PREFIX / "bin", PREFIX / "Library" / "bin"):
        found = shutil.which("tesseract", path=folder)
        if found and b"kor" in _run(found, "--list-langs").stdout.split():
            return found
    return None


def read(pictures: list[Image], first_readings: list[str]) -> list[str]:
    """The text in each picture of a line, or "" where it is not surely Korean."""
    if not pictures or not (tesseract := program()):
        return [""] * len(pictures)
    with TemporaryDirectory() as folder:
        lines = Path(folder, "lines.tif")
        pictures[0].save(lines, save_all=True, append_images=pictures[1:])
        options = "-l kor --psm 7 -c preserve_interword_spaces=1 txt tsv".split()  # noqa: SIM905
        if _run(tesseract, lines, lines.with_suffix(""), *options).returncode:
            return [""] * len(pictures)
        texts = lines.with_suffix(".txt").read_text("utf-8").split("\f")
        table = lines.with_suffix(".tsv").read_text("utf-8")
    scores: list[list[float]] = [[] for _ in pictures]
    for page, score in re.findall(r"(?m)^5\t(\d+)\t.*\t([\d.]+)\t.*[가-힣]", table):
        scores[int(page) - 1].append(float(score))
    return [
        _merged(" ".join(text.split()), first, min(words)) if words and mean(words) >= SURE else ""
        for text, first, words in zip(texts, first_readings, scores, strict=False)
    ]


def _merged(text: str, first: str, lowest_score: float) -> str:
    """Tesseract is poor at digits and Latin letters, so those must agree with the first reading."""
    first = " ".join(re.sub(rf"[\u2e80-\u9fff]|{re.escape(UNREAD)}", " ", first).split())
    others = [part for part in HANGUL.split(text) if re.search(r"\w", part)]
    if len(others) == 1 and _words(first) and _words(first) != _words(others[0]):
        text = text.replace(others[0].strip(), first, 1)
    is_sure = lowest_score >= DOUBTFUL and _words(HANGUL.sub(" ", text)) == _words(first)
    text = re.sub(r"(?<![A-Za-z])[W\\](?=\d)", "₩", text)
    return text if is_sure else f"{text} {UNREAD}"


def _words(text: str) -> str:
    """The letters and numbers, without spaces or punctuation that is not inside a number."""
    return "".join(re.findall(r"\w|(?<=\d)[.,](?=\d)", text))


def _run(*command: str | Path) -> subprocess.CompletedProcess[bytes]:
    one_thread = os.environ | {"OMP_THREAD_LIMIT": "1"}  # More only slow it down.
    return subprocess.run(command, capture_output=True, env=one_thread)


async def install() -> None:
    import rattler

    system = rattler.VirtualPackage.detect()
    packages = await rattler.solve(["conda-forge"], ["tesseract"], virtual_packages=system)
    await rattler.install(packages, PREFIX)
    program.cache_clear()


if __name__ == "__main__":
    try:
        if not program():
            print("Installing Tesseract from conda-forge (500 MB on disk).", flush=True)
            asyncio.run(install())
    except Exception as error:  # No installer, no network, or no build for this system.
        print(f"That failed: {error}", file=sys.stderr)
    if not program():
        sys.exit(
            "Run `pip install py-rattler` and this again, or install Tesseract with its data for "
            "Korean: `apt install tesseract-ocr-kor`, or `brew install tesseract-lang`."
        )
    print(f"Korean scans will be read with {program()}")
