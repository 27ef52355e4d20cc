import pytest

from helpers.config import files
from helpers.display import figures, graphs


@pytest.mark.parametrize(
    "source", sorted(files.course_folder().glob("data/figures/*")), ids=lambda path: path.stem
)
def test_every_box_in_a_figure_has_a_label(source, monkeypatch):
    monkeypatch.setattr(graphs, "render", lambda picture, **_: picture)
    picture = figures.draw(source.stem)
    boxes = [node for node in picture.nodes() if node.attr["style"] != "invis"]
    assert boxes and [box.name for box in boxes if not box.attr["label"]] == []
