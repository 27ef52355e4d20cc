"""Which entries of a tape answer a request."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from .entries import asked_in, parsed
from .server import Json

UUID = r"(?i)[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}"
TIME = r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d([.,]\d+)?)?(Z|[+-]\d\d:?\d\d)?"
DATE = r"\d{4}-\d\d-\d\d"
IGNORED = "<ignored>"
WORD = re.compile(r"[\w:.+-]+")
ANY_WORD = r'(?:\\.|[^\s"\\])+?'  # Inside a JSON string.
# Gemini and Ollama may give a tool call no id, and LangChain then makes one up in each run.
WITHOUT_IDS = re.compile(r"(?i)generateContent$|^POST /api/chat$")
MADE_UP_ID = re.compile(r'"(id|tool_call_id)": "[0-9a-f-]{36}"')


def canonical(value: Any) -> str:
    """One spelling for all the ways of writing the same JSON."""

    def normal(value: Any, keep_order: bool) -> Any:
        if isinstance(value, dict):
            # A model writes a schema's properties in the order given, so that order is kept.
            keys = value if keep_order else sorted(value)
            return {key: normal(value[key], key == "properties") for key in keys}
        if isinstance(value, list):
            return [normal(item, False) for item in value]
        return int(value) if isinstance(value, float) and value.is_integer() else value

    return json.dumps(normal(value, False))


def key_of(entry: Json) -> str:
    """The same for two entries that ask exactly the same thing."""
    return hashlib.sha256(canonical(asked_in(entry)).encode()).hexdigest()


class Matcher:
    """Finds entries by their positions in the tape."""

    def __init__(self, entries: list[Json]) -> None:
        self._entries = entries
        self._patterns: list[re.Pattern[str]] = []
        self._fields: set[str] = set()
        self._exact = _Index()
        self._loose = _Index()
        self._details: dict[int, set[str]] = {}

    def ignore(self, patterns: Iterable[str | re.Pattern[str]], fields: Iterable[str]) -> None:
        self._patterns += map(re.compile, patterns)
        self._fields |= set(fields)
        self._loose, self._details = _Index(), {}

    def exact(self, asked: Json) -> list[int]:
        self._exact.extend(map(key_of, self._entries[self._exact.size :]))
        return self._exact.positions.get(key_of(asked), [])

    def loose(self, asked: Json) -> list[int]:
        """Those that differ from the request only in what is ignored."""
        self._loose.extend(map(self.loose_key, self._entries[self._loose.size :]))
        return self._loose.positions.get(self.loose_key(asked), [])

    def with_its_headers(self, positions: list[int], asked: Json) -> list[int]:
        """Before format 3 no headers were kept, so such an entry answers any."""
        ours = self.steady_headers(asked)
        entries = ((position, self._entries[position]) for position in positions)
        return [
            n for n, e in entries if "request_headers" not in e or self.steady_headers(e) == ours
        ]

    def steady_headers(self, entry: Json) -> Json:
        ignored = {field.lower() for field in self._fields}
        return {
            name: re.sub(f"{TIME}|{UUID[4:]}", IGNORED, self.steady(value), flags=re.IGNORECASE)
            for name, value in entry.get("request_headers", {}).items()
            if name not in ignored
        }

    def with_other_secrets(self, asked: Json, masks: Iterable[str]) -> list[int]:
        """Those that match if each mask stands for any word: today's secret may be unknown."""
        self.loose(asked)
        any_mask, text = re.compile("|".join(map(re.escape, masks))), self.loose_key(asked)
        found = []
        for recorded, positions in self._loose.positions.items():
            parts = any_mask.split(recorded)
            if len(parts) > 1 and re.fullmatch(ANY_WORD.join(map(re.escape, parts)), text):
                found += positions
        return sorted(found)

    def best_first(self, positions: list[int], asked: Json, caller: list[str]) -> list[int]:
        """Those that share most with the request in what no match compares, then in order."""
        for position in set(positions) - self._details.keys():
            entry = self._entries[position]
            self._details[position] = self._details_of(entry, entry.get("caller", []))
        details = self._details_of(asked, caller)
        return sorted(positions, key=lambda position: -len(details & self._details[position]))

    def _details_of(self, entry: Json, caller: list[str]) -> set[str]:
        whole, steady = canonical(asked_in(entry)), self.loose_key(entry)
        return {*WORD.findall(whole), *caller} - {*WORD.findall(steady)}

    def loose_key(self, entry: Json) -> str:
        text = canonical(self.steady(asked_in(entry)))
        return MADE_UP_ID.sub(IGNORED, text) if WITHOUT_IDS.search(entry.get("call", "")) else text

    def steady(self, value: Any) -> Any:
        """A JSON value without the parts that vary."""
        if isinstance(value, dict):
            return {
                key: IGNORED if key in self._fields else self.steady(item)
                for key, item in value.items()
            }
        if isinstance(value, list):
            return [self.steady(item) for item in value]
        if not isinstance(value, str):
            return value
        if self._fields and (inner := parsed(value)) is not value:  # A tool's result, as JSON.
            return json.dumps(self.steady(inner), ensure_ascii=False)
        for pattern in self._patterns:
            value = pattern.sub(IGNORED, value)
        return value


class _Index:
    def __init__(self) -> None:
        self.size = 0
        self.positions: dict[str, list[int]] = defaultdict(list)

    def extend(self, keys: Iterable[str]) -> None:
        for key in keys:
            self.positions[key].append(self.size)
            self.size += 1
