"""The numbers that Word puts before clauses and headings. A .docx stores only the rules."""

import re
from collections import defaultdict
from string import ascii_lowercase
from typing import Any

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
ALPHABETS = {
    "lowerLetter": ascii_lowercase,
    "ganada": "가나다라마바사아자차카타파하",
    "chosung": "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ",
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
}
ROMAN = {
    "m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40,
    "x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1,
}  # fmt: skip


def numeral(number: int, kind: str) -> str:
    """The number in one of Word's formats. A format that is not known here gives digits."""
    if kind.startswith("upper"):
        return numeral(number, kind.replace("upper", "lower")).upper()
    if kind in ALPHABETS and 0 < number < 1000:
        laps, place = divmod(number - 1, len(ALPHABETS[kind]))
        return ALPHABETS[kind][place] * (laps + 1)
    if kind == "lowerRoman" and 0 < number < 4000:
        letters, worth = next(item for item in ROMAN.items() if item[1] <= number)
        return letters + (numeral(number - worth, kind) if number > worth else "")
    return {"none": "", "decimalZero": f"{number:02}"}.get(kind, str(number))


def value(element: Any, path: str) -> str | None:
    """A setting, by a path such as "pPr/pStyle". One that is on, and has no value, gives "1"."""
    found = element.find(re.sub("^|(?<=[/@])", W, path))
    return None if found is None else str(found.get(f"{W}val", "1"))


def styled(element: Any, path: str, styles: dict[str, Any]) -> str | None:
    """A setting of a paragraph or a run: its own, or else the one that its style gives it."""
    style = value(element, "pPr/pStyle") or value(element, "rPr/rStyle")
    for _ in range(20):  # Styles may be based on one another in a circle.
        if (found := value(element, path)) is not None or style not in styles:
            break
        element, style = styles[style], value(styles[style], "basedOn")
    return found


class Numbering:
    """Counts a document's paragraphs, which it must be given in order."""

    def __init__(self, rules: Any, styles: dict[str, Any]) -> None:
        self.styles = styles
        self.lists = {num.get(f"{W}numId"): num for num in rules.iter(f"{W}num")}
        self.plans = {a.get(f"{W}abstractNumId"): a for a in rules.iter(f"{W}abstractNum")}
        self.named = {value(plan, "styleLink"): plan for plan in self.plans.values()}
        # Lists that share a plan count on from one another. For each plan: level -> count.
        self.counts: dict[Any, dict[int, int]] = defaultdict(dict)
        self.restarted: set[tuple[Any, int]] = set()

    def label(self, paragraph: Any) -> str | None:
        """Such as "2.1" or "(b)". None for a bullet, or a paragraph that is in no list."""
        num = self.lists.get(styled(paragraph, "pPr/numPr/numId", self.styles))
        if num is None or (plan := self.plans.get(value(num, "abstractNumId"))) is None:
            return None
        plan = self.named.get(value(plan, "numStyleLink") or "", plan)
        levels = {int(x.get(f"{W}ilvl", 0)): x for y in (plan, num) for x in y.iter(f"{W}lvl")}
        depth = int(styled(paragraph, "pPr/numPr/ilvl", self.styles) or 0)
        if depth not in levels:
            return None
        counts = self.counts[plan]
        for other, level in levels.items():
            if other > depth and depth < int(value(level, "lvlRestart") or other):
                counts.pop(other, None)
            elif other == depth and other in counts:
                counts[other] += 1
            elif other <= depth:
                counts.setdefault(other, int(value(level, "start") or 0))
        start = value(num, f"lvlOverride[@ilvl='{depth}']/startOverride")
        if start and (num, depth) not in self.restarted:
            self.restarted.add((num, depth))
            counts[depth] = int(start)
        if value(levels[depth], "numFmt") == "bullet":
            return None

        def written(place: re.Match[str]) -> str:
            other = int(place[1]) - 1
            kind = value(levels.get(other, plan), "numFmt") or "decimal"
            is_legal = value(levels[depth], "isLgl") in ("1", "true")
            return numeral(counts.get(other, 1), "decimal" if is_legal else kind)

        return re.sub(r"%(\d)", written, value(levels[depth], "lvlText") or "")
