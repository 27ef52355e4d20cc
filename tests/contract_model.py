"""What stands behind a contract server: the lessons' recorded replies, or else a script.

A request is matched by its words, since each provider's client wraps them differently.
"""

import json
import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

RECORDINGS = Path(__file__).parent.parent / "data/recordings"


@dataclass
class Asked:
    """A request, in no provider's form. `texts` leaves out what the model itself said."""

    texts: list
    tools: list = field(default_factory=list)
    schema: dict | None = None
    forced: bool = False

    @property
    def key(self):
        words = tuple(re.findall(r"\w+", " ".join(self.texts)))
        fields = sorted((self.schema or {}).get("properties", {}))
        return words, tuple(sorted(self.tools)), tuple(fields), self.forced


@dataclass
class Reply:
    text: str
    calls: list = field(default_factory=list)  # Each a name and its arguments.

    @property
    def pieces(self):
        return re.findall(r"\s*\S+|\s+", self.text)


def text_of(content):
    if isinstance(content, list):
        return " ".join(part.get("text", "") for part in content)
    return content or ""


def from_openai(body):
    return Asked(
        [text_of(each["content"]) for each in body["messages"] if each["role"] != "assistant"],
        [tool["function"]["name"] for tool in body.get("tools", [])],
        body.get("response_format", {}).get("json_schema", {}).get("schema"),
        body.get("tool_choice") not in (None, "auto"),
    )


@cache
def recorded():
    replies = {}
    for path in sorted(RECORDINGS.glob("*.json")):
        for entry in json.loads(path.read_bytes())["entries"]:
            if "stream" in entry:
                message = entry["reply"]["choices"][0]["message"]
                functions = [call["function"] for call in message.get("tool_calls") or []]
                calls = [(each["name"], json.loads(each["arguments"])) for each in functions]
                reply = Reply(message["content"] or "", calls)
                replies.setdefault(from_openai(entry["request"]).key, reply)
    return replies


def answer(asked):
    if reply := recorded().get(asked.key):
        return reply
    if asked.schema:
        blanks = {"string": "", "integer": 0, "number": 0, "boolean": False}
        fields = asked.schema["properties"].items()
        return Reply(json.dumps({name: blanks[each["type"]] for name, each in fields}))
    return Reply("That is in no recording.")
