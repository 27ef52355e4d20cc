"""How a request that has no recording differs from the nearest one that has."""

import json
from collections.abc import Iterator
from difflib import SequenceMatcher, get_close_matches
from typing import Any

from .matching import canonical
from .server import Json

NO_RECORDING = "No recording of this request"
EXCERPT = 60
COMPARED = 200  # Characters of each value that count towards "nearest"; more would be quadratic.


def explain(asked: Json, recorded: list[Json], to_model: bool) -> str:
    call = asked["call"]
    if not recorded:
        return f"{NO_RECORDING}: nothing has been recorded yet."
    if not (alike := [other for other in recorded if other["call"] == call]):
        nearest = get_close_matches(call, {other["call"] for other in recorded}, cutoff=0)[0]
        return f"{NO_RECORDING}: it is {call} where the nearest recording has {nearest}."
    if to_model:
        ours, *theirs = (each["request"] | {"headers": each["headers"]} for each in (asked, *alike))
        candidates = ([*_differences(ours, other, "")] for other in theirs)
        return f"{NO_RECORDING}: {_describe(*min(candidates, key=_distance)[0])}."
    candidates = ([*_differences(asked, other, "")] for other in alike)
    return f"{NO_RECORDING}: in {call}, {_describe(*min(candidates, key=_distance)[0])}."


def _differences(new: Any, old: Any, path: str) -> Iterator[tuple[str, Any, Any]]:
    """Each place where two JSON values differ, with the two values; `...` stands for none."""
    if isinstance(new, dict) and isinstance(old, dict):
        for key in {**new, **old}:
            yield from _differences(new.get(key, ...), old.get(key, ...), f"{path}.{key}")
        if path.endswith(".properties") and new == old and [*new] != [*old]:
            yield path, [*new], [*old]
    elif isinstance(new, list) and isinstance(old, list):
        for index in range(max(len(new), len(old))):
            items = (values[index] if index < len(values) else ... for values in (new, old))
            yield from _differences(next(items), next(items), f"{path}[{index}]")
    elif new is ... or old is ... or canonical(new) != canonical(old):
        yield path, new, old


def _distance(differences: list[tuple[str, Any, Any]]) -> float:
    if not differences:
        return float("inf")
    _, new, old = differences[0]
    return len(differences) - SequenceMatcher(None, *_from_first_difference(new, old)).ratio()


def _describe(path: str, new: Any, old: Any) -> str:
    ours, theirs = (
        text[:EXCERPT] + "…" * (len(text) > EXCERPT) for text in _from_first_difference(new, old)
    )
    return f"{path[1:]} is {ours} where the nearest recording has {theirs}"


def _from_first_difference(new: Any, old: Any) -> tuple[str, str]:
    texts = ["nothing" if v is ... else json.dumps(v, ensure_ascii=False) for v in (new, old)]
    pairs = enumerate(zip(*texts, strict=False))
    same = next((index for index, (a, b) in pairs if a != b), min(map(len, texts)))
    start = same - 20 if same > EXCERPT - 20 else 0
    ours, theirs = ("…" * bool(start) + text[start : start + COMPARED] for text in texts)
    return ours, theirs
