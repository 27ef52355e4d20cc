"""Finding the kinds of word that words.toml lists, such as "tax" or "total", in a text."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

WORDS = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))


@lru_cache(4096)
def plain(text: str) -> str:
    """The text in small letters, with no accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    text = unicodedata.normalize("NFC", "".join(c for c in letters if not unicodedata.combining(c)))
    text = re.sub(r"\b(\w)\.(?=\w\b)", r"\1", text)  # T.V.A.
    return re.sub(r"[^\w*]+", " ", text).strip()


def mentions(text: str, *kinds: str) -> bool:
    return bool(pattern(*kinds).search(plain(text)))


@cache
def pattern(*kinds: str) -> re.Pattern[str]:
    """Matches any word of these kinds in a text that has been made `plain`."""
    listed = ",".join(WORDS[kind] for kind in kinds).split(",")
    words = [plain(word).replace("*", "[a-z]{0,20}") for word in listed]
    return re.compile(f"(?<![a-z])(?:{'|'.join(sorted(words, key=len, reverse=True))})(?![a-z])")
