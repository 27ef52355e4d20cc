"""Which pages each language has, and the site's own words in it."""

import tomllib
from functools import cache
from pathlib import Path

from course_tools import editions
from helpers.config import files

ROOT = files.course_folder()
ENGLISH = "en"


def page_of(path: Path) -> str:
    """The name that MkDocs knows a notebook or a manual by."""
    return path.relative_to(ROOT).with_suffix(".md").as_posix()


def notebooks() -> dict[Path, str]:
    """Every notebook of every edition, with its language."""
    translated = {path: code for code in editions.languages() for path in editions.notebooks(code)}
    return dict.fromkeys(files.every_notebook(), ENGLISH) | translated


def originals(language: str) -> dict[str, str]:
    """Each translated page, in the order of reading, with the English page that it stands for."""
    pairs = {ROOT / f"README.{language}.md": ROOT / "README.md"}
    pairs |= editions.notebooks(language)
    return {page_of(path): page_of(english) for path, english in pairs.items() if path.is_file()}


def say(language: str, phrase: str) -> str:
    return phrases(language).get(phrase, phrase)


@cache
def phrases(language: str) -> dict[str, str]:
    path = Path(__file__).with_name("words") / f"{language}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}
