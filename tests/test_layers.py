"""Imports point one way, as docs/architecture.md says."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "helpers"
MAY_USE = {
    "replay": set(),
    "config": {"config"},
    **{
        name: {"config", name}
        for name in ("clients", "display", "documents", "search", "local_model")
    },
    "gateway": {"config", "gateway", "local_model", "replay", "search"},
}


@pytest.mark.parametrize("part", MAY_USE)
def test_a_part_uses_only_those_below_it(part):
    names = set()
    for path in (PACKAGE / part).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                names |= {f"{start}{alias.name}." for alias in node.names}
    used = {name.split(".")[1] for name in names if name.startswith("helpers.")}
    assert names and used <= MAY_USE[part]
