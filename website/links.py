"""Turns a link to a notebook or a source file, which a browser would download, into a page's."""

import re
from functools import partial
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

from helpers.config import files

ROOT = files.course_folder()
LINK_TARGET = re.compile(r"(?<=\]\()[\w./-]+(?=[)#])")
SOURCE_PAGE = """\
---
search: {{exclude: true}}
---
# `{name}`

````{language}
{code}
````"""


def on_files(site: Files, config: MkDocsConfig) -> None:
    for page in site.documentation_pages():
        relink = partial(_to_page, site, config, (ROOT / page.src_uri).parent)
        page.content_string = LINK_TARGET.sub(relink, page.content_string)


def _to_page(site: Files, config: MkDocsConfig, folder: Path, target: re.Match[str]) -> str:
    path = (folder / target[0]).resolve()
    if path.suffix == ".ipynb":
        return target[0].removesuffix(".ipynb") + ".md"
    if path.suffix in (".md", ".png", ".jpg") or not path.is_file():
        return target[0]
    name = path.relative_to(ROOT).as_posix()
    if not site.get_file_from_path(f"{name}.md"):
        code = path.read_text(encoding="utf-8")
        page = SOURCE_PAGE.format(name=name, language=path.suffix[1:] or "text", code=code)
        site.append(File.generated(config, f"{name}.md", content=page))
    return f"{target[0]}.md"
