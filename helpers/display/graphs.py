"""A graph's picture, drawn on this machine. LangGraph's own drawing calls a web service."""

import base64
import hashlib
import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

ENDS = {"__start__": "START", "__end__": "END"}
LINE = "#8a909a"  # Reads on both themes, since the background is transparent.
FONT = "Helvetica,Arial,DejaVu Sans,sans-serif"
SHARPNESS = 2  # Pixels drawn for each pixel shown.


def is_graph(thing: Any) -> bool:
    return hasattr(thing, "get_graph") or (hasattr(thing, "add_node") and hasattr(thing, "compile"))


def draw(thing: Any) -> tuple[dict[str, str], dict[str, Any]]:
    """Draw a graph, and return the output (a PNG, and its edges as text) and its metadata."""
    import pygraphviz

    graph = (thing if hasattr(thing, "get_graph") else thing.compile()).get_graph()
    # A chain's nodes have random ids, so nodes are known by their position.
    position = {key: number for number, key in enumerate(graph.nodes)}
    names = [ENDS.get(key, node.name) for key, node in graph.nodes.items()]
    edges = sorted(
        (position[edge.source], position[edge.target], edge.conditional, _label(edge.data))
        for edge in graph.edges
    )

    picture = pygraphviz.AGraph(
        directed=True, strict=False, rankdir="LR", bgcolor="transparent", dpi=96 * SHARPNESS
    )
    picture.graph_attr.update(pad=0.08, ranksep=0.45, nodesep=0.3)
    picture.node_attr.update(shape="box", style="rounded,filled", penwidth=0, height=0.4)
    picture.node_attr.update(fontname=FONT, fontsize=11, fontcolor="white", fillcolor="#3f6fd1")
    picture.edge_attr.update(color=LINE, fontcolor=LINE, fontname=FONT, fontsize=9, arrowsize=0.7)
    for number, name in enumerate(names):
        end = {"fillcolor": "#6b7280", "fontsize": 9, "height": 0.3, "width": 0.6}
        picture.add_node(number, label=_literal(name), **(end if name in ENDS.values() else {}))
    lines = []
    for source, target, conditional, label in edges:
        style = "dashed" if conditional else "solid"
        picture.add_edge(source, target, style=style, label=_literal(label) if label else "")
        condition = f"  (if {label})" if label else "  (conditional)" if conditional else ""
        lines.append(f"{names[source]} -> {names[target]}{condition}")

    arrows = "; ".join(" ".join(line.replace("->", "to").split()) for line in lines)
    return render(picture, text="\n".join(lines), alt=f"A graph with these edges: {arrows}.")


def render(
    picture: Any, text: str, alt: str, prog: str = "dot"
) -> tuple[dict[str, str], dict[str, Any]]:
    drawing = hashlib.sha256((picture.string() + alt).encode()).hexdigest()[:12]
    with _without_font_warnings():
        png = picture.draw(format="png", prog=prog)
    (width,) = struct.unpack(">I", png[16:20])
    bundle = {"text/plain": text, "image/png": base64.b64encode(png).decode()}
    return bundle, {"drawing": drawing, "image/png": {"width": width // SHARPNESS, "alt": alt}}


def _label(answer: Any) -> str:
    return ENDS.get(str(answer), str(answer or ""))


@contextmanager
def _without_font_warnings() -> Iterator[None]:
    """Graphviz's own fontconfig complains, from C, about a newer system's configuration."""
    saved = os.dup(2)
    try:
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
            yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


def _literal(label: str) -> str:
    """Graphviz reads backslashes as escapes and a label in angle brackets as markup."""
    return " " + label.replace("\\", "\\\\").replace("&", "&amp;") + " "
