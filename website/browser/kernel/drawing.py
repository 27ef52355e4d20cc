"""The little of pygraphviz that `helpers` uses. The same Graphviz draws it, built for the web."""

import base64
import html
import sys
from collections.abc import Callable
from typing import Any

from helpers.display import graphs


class AGraph:
    def __init__(self, string: str = "digraph {}", directed: bool = True, **look: Any) -> None:
        look.pop("strict", None)
        self.opening, self.graph_attr = string.rstrip().removesuffix("}"), look
        self.node_attr: dict[str, Any] = {}
        self.edge_attr: dict[str, Any] = {}
        self.nodes: list[str] = []
        self.edges: list[str] = []

    def __len__(self) -> int:
        return len(self.nodes)

    def add_node(self, name: Any, **look: Any) -> None:
        self.nodes.append(_statement(_quoted(name), look))

    def add_edge(self, source: Any, target: Any, **look: Any) -> None:
        self.edges.append(_statement(f"{_quoted(source)} -> {_quoted(target)}", look))

    def string(self) -> str:
        # Our pictures are drawn large and shown small, which an SVG does not need.
        kinds = {"graph": self.graph_attr | {"dpi": 72}, "node": self.node_attr}
        defaults = [_statement(*each) for each in (*kinds.items(), ("edge", self.edge_attr))]
        return "\n".join([self.opening, *defaults, *self.nodes, *self.edges, "}"])


def stand_in(draw: Callable[[str, str], str]) -> None:
    def render(
        picture: Any, text: str, alt: str, prog: str = "dot"
    ) -> tuple[dict[str, str], dict[str, Any]]:
        # This Graphviz has no fonts, but knows the widths of Helvetica's letters.
        source = picture.string().replace(graphs.FONT, "Helvetica")
        svg = base64.b64encode(draw(source, prog).encode()).decode()
        image = f'<img src="data:image/svg+xml;base64,{svg}" alt="{html.escape(alt)}">'
        return {"text/plain": text, "text/html": image}, {}

    sys.modules["pygraphviz"] = sys.modules[__name__]
    graphs.render = render


def _statement(subject: str, look: dict[str, Any]) -> str:
    return f"{subject} [{' '.join(f'{name}={_quoted(value)}' for name, value in look.items())}]"


def _quoted(value: Any) -> str:
    return '"' + str(value).replace('"', '\\"') + '"'
