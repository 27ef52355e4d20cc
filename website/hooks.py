"""Gives MkDocs its pages: the README, each lesson with its stored outputs, and the docs."""

import re
from html import escape
from pathlib import Path
from typing import Any

import nbformat
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

from helpers import exercises
from helpers.config import files

ROOT = files.course_folder()
DOCS = sorted((ROOT / "docs").glob("*.md"))
PARTS = {
    "Graphs": range(3),
    "Tools": range(3, 7),
    "Chains and memory": range(7, 9),
    "Agents": range(9, 12),
    "Serving": range(12, 14),
    "Larger agents": range(14, 20),
    "Production": range(20, 100),
}


def on_config(config: MkDocsConfig) -> None:
    pages = {int(path.stem[:2]): f"notebooks/{path.stem}.md" for path in files.lessons()}
    parts = [{part: [pages[n] for n in span if n in pages]} for part, span in PARTS.items()]
    config.nav = [{"Start": "README.md"}, *parts, {"Docs": [f"docs/{doc.name}" for doc in DOCS]}]


def on_files(site: Files, config: MkDocsConfig) -> None:
    manuals = [ROOT / "README.md", ROOT / "apps/starter/README.md", *DOCS]
    pages = {_name(path): path.read_text(encoding="utf-8") for path in manuals}
    pages |= {_name(path.with_suffix(".md")): _lesson(path) for path in files.with_scratch()}
    sources = set()
    for name, text in [*pages.items()]:
        for link in re.findall(r"\]\(([\w./-]+\.py|LICENSE)\)", text):
            sources.add((ROOT / name).parent.joinpath(link).resolve())
            text = text.replace(f"]({link})", f"]({link}.md)")
        pages[name] = re.sub(r"(\]\([\w./-]+)\.ipynb([)#])", r"\1.md\2", text)
    for path in sources:  # A browser would download these, so each gets a page.
        code = _fenced(path.read_text(encoding="utf-8"), "python" if path.suffix else "text")
        pages[f"{_name(path)}.md"] = f"# `{_name(path)}`\n\n{code}"
    for name, text in pages.items():
        site.append(File.generated(config, name, content=text))
    for picture in (ROOT / "docs").glob("*.png"):
        site.append(File.generated(config, _name(picture), abs_src_path=str(picture)))


def _name(path: Path) -> str:
    return path.relative_to(ROOT).as_posix()


def _lesson(path: Path) -> str:
    blocks = []
    for cell in nbformat.read(path, as_version=4).cells:
        if cell.cell_type == "markdown":
            blocks.append(cell.source)
        elif exercise := re.search(r'^helpers\.check\("(.+?)"', cell.source, re.MULTILINE):
            explanation, code = exercises.read_solution(exercise[1])
            fold = '<details class="success" markdown><summary>Solution</summary>'
            blocks += [_fenced(cell.source), fold, explanation, _fenced(code), "</details>"]
        elif "install" not in cell.metadata.get("tags", []):
            blocks.append(_fenced(cell.source))
            if cell.outputs:
                blocks.append(f'<div class="output">{"".join(map(_output, cell.outputs))}</div>')
    return "\n\n".join(blocks)


def _fenced(code: str, language: str = "python") -> str:
    return f"````{language}\n{code}\n````"


def _output(output: Any) -> str:
    data = output.get("data") or {"text/plain": output.text}
    if kind := next((kind for kind in ("image/png", "image/jpeg") if kind in data), None):
        width = output.metadata.get(kind, {}).get("width", "")
        text = escape(data["text/plain"])
        html = f'<img src="data:{kind};base64,{data[kind].strip()}" width="{width}" '
        html += f'alt="{text}">'
    else:
        html = data.get("text/html") or f"<pre>{escape(data['text/plain'].rstrip())}</pre>"
    return html.replace("\n", "&#10;")  # On one line, nothing in it can be taken for Markdown.
