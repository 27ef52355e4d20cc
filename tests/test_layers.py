"""Imports point one way, as docs/architecture.md says."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
FOLDERS = {"agent_replay": ROOT / "replay/agent_replay"}
NOT_PACKAGES = {"docs", "my-course", "notebooks", "replay", "runs", "site", "tests"}
MAY_USE = {
    "agent_replay": [],
    "helpers": ["agent_replay"],
    "helpers.config": [],
    "helpers.documents": [],
    "helpers.display": ["helpers.config"],
    "helpers.search": ["helpers.config", "agent_replay"],
    "helpers.clients": ["helpers.config", "agent_replay"],
    "helpers.gateway": ["helpers.config", "helpers.search", "agent_replay"],
    "course_tools": ["helpers", "agent_replay"],
    "apps": ["helpers", "agent_replay"],
    "apps.starter": [
        "agent_replay",
        "helpers.documents",
        "helpers.clients.rules",
        "helpers.clients.thinking",
    ],
    "apps.support": [],
    "data": ["helpers"],
    "exercises": ["helpers", "agent_replay", "apps"],
    "website": ["helpers", "course_tools", "agent_replay"],
    "benchmarks": ["helpers", "agent_replay", "course_tools", "apps", "data", "website"],
}
PACKAGES = {name for name in MAY_USE if "." not in name}
APPS = [f"apps.{path.name}" for path in (ROOT / "apps").iterdir() if any(path.rglob("*.py"))]


def imports_of(package):
    """The full name of everything of ours that a package imports from outside itself."""
    folder = FOLDERS.get(package, ROOT / package.replace(".", "/"))
    names = set()
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                here = ".".join([package, *path.relative_to(folder).parts[:-1]])
                module = resolve_name("." * node.level + (node.module or ""), here)
                names |= {f"{module}.{alias.name}" for alias in node.names}
    assert names, f"{package} has no code"
    return {name for name in names if name.split(".")[0] in PACKAGES and not within(name, package)}


def within(name, package):
    return f"{name}.".startswith(f"{package}.")


@pytest.mark.parametrize("package", sorted({*MAY_USE, *APPS}))
def test_a_package_uses_only_those_below_it(package):
    allowed = MAY_USE.get(package, MAY_USE["apps"])
    assert [name for name in imports_of(package) if not any(within(name, a) for a in allowed)] == []


def test_every_folder_with_code_has_a_rule():
    folders = [path for path in ROOT.glob("[!.]*/") if path.name not in NOT_PACKAGES]
    assert {path.name for path in folders if any(path.glob("*.py"))} <= PACKAGES
