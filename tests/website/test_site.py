import re
import subprocess
import sys
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup

from helpers import exercises
from helpers.config import files


def test_the_site_has_every_lesson_with_folded_solutions_and_no_dead_link(tmp_path):
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", tmp_path]
    subprocess.run(command, cwd=files.course_folder(), check=True)
    folded = 0
    for path in set(tmp_path.rglob("*.html")) - {tmp_path / "404.html"}:
        page = BeautifulSoup(path.read_bytes(), "html.parser")
        folded += len(page.select("article details:not([open])"))
        assert not re.search(r"<(IPython|Figure)", page.get_text()), f"{path} lost a picture"
        for element in page.select("[href], [src]"):
            link = urlsplit(element.get("href") or element["src"])
            assert link.scheme or (path.parent / unquote(link.path)).exists(), (path, link)
    assert folded == len(exercises.names())
    lesson = (tmp_path / "notebooks/04_toolnode_routing.html").read_text(encoding="utf-8")
    assert "data:image/png" in lesson and "not attempted" not in lesson
    index = (tmp_path / "search/search_index.json").read_text(encoding="utf-8")
    assert all(path.stem in index for path in files.lessons())
