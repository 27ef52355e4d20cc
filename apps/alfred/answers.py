"""The answers file: a line of JSON for each document and question."""

import json
from pathlib import Path

from helpers import CourseError

from .files import rewrite, write_beside

Line = dict[str, str]


def read_lines(path: Path) -> list[Line]:
    """The file's lines. If the last is broken, as after a crash, the file is first kept aside."""
    lines: list[Line] = []
    content = path.read_bytes() if path.exists() else b""
    for number, raw in enumerate(content.splitlines(keepends=True), start=1):
        try:
            line = json.loads(raw)
        except ValueError:
            line = None
        match line:
            case {"document": str(), "question": str()}:
                lines.append(line)
            case None if lines and raw.startswith(b"{") and not raw.endswith(b"\n"):
                spare = write_beside(path, "old", content)
                print(f"The last line of {path.name} is broken. It is kept in {spare.name}.")
            case _ if raw.strip():
                raise CourseError(
                    f"{path} holds something else, on line {number}. "
                    "Mend or delete that line, or choose another --output."
                )
    return lines


class AnswersFile:
    """Adds each line as it comes, even if an editor replaces the file in the meantime."""

    def __init__(self, path: Path, lines: list[Line]) -> None:
        self._path = path
        self._added: list[Line] = []
        rewrite(path, _as_text(lines))
        self._left_as = self._version()

    def add(self, line: Line) -> None:
        self._added.append(line)
        if self._version() == self._left_as:
            with self._path.open("a", encoding="utf-8", newline="\n") as file:
                file.write(_as_text([line]))
        else:
            self._merge()
        self._left_as = self._version()

    def _version(self) -> tuple[int, int, int] | None:
        if not self._path.exists():
            return None
        about = self._path.stat()
        return about.st_ino, about.st_size, about.st_mtime_ns

    def _merge(self) -> None:
        """Keep what the file now holds, and put back whichever of this run's lines it lacks."""
        try:
            lines = read_lines(self._path)
        except CourseError:
            spare = write_beside(self._path, "new", _as_text(self._added))
            raise CourseError(
                f"{self._path} now holds something else, so this run's answers are in {spare.name}."
            ) from None
        present = {_subject(line) for line in lines}
        missing = [line for line in self._added if _subject(line) not in present]
        rewrite(self._path, _as_text(lines + missing))


def _subject(line: Line) -> tuple[str | None, ...]:
    """What a line is about. A failure does not stand for an answer."""
    outcome = "answer" if "answer" in line else "error"
    return outcome, line["document"], line["question"], line.get("sha256")


def _as_text(lines: list[Line]) -> str:
    text = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)
    # A file's name may hold bytes that are not text; they stay as JSON escapes.
    return text.encode(errors="backslashreplace").decode()
