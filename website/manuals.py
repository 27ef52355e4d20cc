"""Makes pages of the README and the docs, and puts them in the menu around the lessons."""

from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

from helpers.config import files

ROOT = files.course_folder()
DOCS = sorted((ROOT / "docs").glob("*.md"))
LOOKUPS = ["docs/which-lesson.md", "docs/glossary.md"]
WITH_A_README = [".", "replay", "apps/starter", "apps/starter/service", "apps/support"]


def on_config(config: MkDocsConfig) -> None:
    docs = [name for name in map(_name, DOCS) if name not in LOOKUPS]
    docs.append("CHANGELOG.md")
    config.nav = [{"Start": "README.md"}, *LOOKUPS, *(config.nav or []), {"Docs": docs}]


def on_files(site: Files, config: MkDocsConfig) -> None:
    pictures = (ROOT / "docs").glob("*.png")
    readmes = [ROOT / folder / "README.md" for folder in WITH_A_README]
    translated = ROOT.glob("README.*.md")
    for path in [*readmes, *translated, ROOT / "CHANGELOG.md", *DOCS, *pictures]:
        site.append(File.generated(config, _name(path), abs_src_path=str(path)))


def _name(path: Path) -> str:
    return path.relative_to(ROOT).as_posix()
