"""A figure of an idea, drawn from its source in data/figures/.

The first lines of a source start with `//`, and are its alt text. The rest of NAME.dot is
Graphviz. The rest of NAME.seq is an order in time: a line of actors, as in `You | Model`, and
then a step a line: `You -> Model: words`, `Model --> You: a reply`, `You: a note` or `-- a break`.
"""

import re
import textwrap
from itertools import takewhile
from typing import Any

from helpers.config.errors import CourseError
from helpers.config.files import course_folder
from helpers.display import graphs

INK, NOTE, BREAK = "#1f2937", "#fdf0c4", "#b42318"
PAPER = "#f6f8fa"  # Opaque, so that dark ink can be read in a dark theme.
COLUMN, LINE_HEIGHT, LETTERS = 200, 13, 32  # Points, points, and the letters that fit a column.
STEP = re.compile(r"(?P<actor>.+?)(?: (?P<arrow>--?>) (?P<target>.+?))?: (?P<words>.+)")


def draw(name: str) -> tuple[dict[str, str], dict[str, Any]]:
    """Draw a figure, and return the output (a PNG, and its alt text) and its metadata."""
    import pygraphviz

    sources = {path.stem: path for path in (course_folder() / "data/figures").glob("*.*")}
    if name not in sources:
        raise CourseError(f"There is no figure {name!r} in data/figures.")
    lines = sources[name].read_text(encoding="utf-8").splitlines()
    heading = [*takewhile(lambda line: line.startswith("//"), lines)]
    body = [line for line in lines[len(heading) :] if line.strip()]

    font = f'fontname="{graphs.FONT}" fontsize=10 fontcolor="{INK}"'
    style = f"""
        graph [{font} bgcolor="{PAPER}" dpi={96 * graphs.SHARPNESS} pad=0.15 color="#6b7280"]
        node [{font} label="\\N" shape=box style="rounded,filled" fillcolor="#d6e2fb" penwidth=0]
        node [height=0.3]
        edge [{font} color="{INK}" arrowsize=0.7]
    """
    if sources[name].suffix == ".dot":
        picture = pygraphviz.AGraph(string="\n".join(body).replace("{", "{" + style, 1))
        layout = {"prog": "dot"}
    else:
        picture = pygraphviz.AGraph(string="digraph { outputorder=edgesfirst" + style + "}")
        _place_steps(picture, body)
        layout = {"prog": "nop2"}
    alt = " ".join(line.removeprefix("//").strip() for line in heading)
    return graphs.render(picture, text=alt, alt=alt, **layout)


def _place_steps(picture: Any, lines: list[str]) -> None:
    places = {actor.strip(): n * COLUMN for n, actor in enumerate(lines[0].split("|"))}
    right, depth = max(places.values()), 14.0

    def put(x: float, y: float, label: str = "", **look: Any) -> str:
        node = str(len(picture))
        look = {"margin": "0.06,0.02", "height": 0, "width": 0} | look
        look |= {} if label else {"shape": "point", "style": "invis"}
        picture.add_node(node, label=label, pos=f"{x},{-y}", **look)
        return node

    for line in lines[1:]:
        step = STEP.fullmatch(line) if not line.startswith("-- ") else None
        x = places[step["actor"]] if step else right / 2
        end = places[step["target"]] if step and step["arrow"] else x
        room = (abs(end - x) or COLUMN) if step else right
        rows = textwrap.wrap(step["words"] if step else line[3:], int(LETTERS * room / COLUMN))
        middle = depth + 9 + len(rows) * LINE_HEIGHT / 2
        depth += 16 + len(rows) * LINE_HEIGHT
        words = "\\n".join(rows)
        if not step:
            ends = put(-40, middle), put(right + 40, middle)
            picture.add_edge(*ends, dir="none", style="dotted", color=BREAK)
            put(x, middle, words, fillcolor=PAPER, fontcolor=BREAK)
        elif step["arrow"]:
            dashes = "dashed" if step["arrow"] == "-->" else "solid"
            picture.add_edge(put(x, depth - 1), put(end, depth - 1), style=dashes)
            put((x + end) / 2, middle, words, fillcolor=PAPER)
        else:
            put(x, middle, words, fillcolor=NOTE)
    for actor, x in places.items():
        head = put(x, 0, actor, fillcolor="#3f6fd1", fontcolor="white", margin="0.14,0.07")
        picture.add_edge(head, put(x, depth + 10), dir="none", color="#b6bdc8")
