"""Text as the words that the search compares. SQLite deals with case, accents and English."""

import re
import unicodedata

# Any shared word makes a match, so without these every question would match every passage.
COMMON = frozenset(
    """a about an and any are as at be by can could did do does for from had has have how i if in
    is it its me much my of on or s should t tell that the their there this to was we were what when
    where which who why will with would you your""".split()  # noqa: SIM905
)
HYPHENATED = r"\b\w+(?:-\n?\w+)+"
KOREAN = "[가-힣]+"
UNSPACED = "[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]+"  # Thai, Lao, Japanese and Chinese.
# What Korean joins to the end of a word: particles, and the usual endings of "to be" and "to do".
KOREAN_ENDING = re.compile(
    "(?:(?:에서|에게|한테|부터|까지|으로|처럼|보다|이랑|이나|[에로와과랑만의])?[은는이가을를도의만]?"
    "|[합됩입습]니[다까]|[하되]?나요|[인한]가요|이?[에예]요|[해돼어아]요|하?세요)$"
)


def searchable(text: str) -> str:
    """The text, with each stretch of Korean or of an unspaced script cut into pairs of letters."""
    text = unicodedata.normalize("NFKC", text)
    # A hyphen may only have broken a word at the end of a line, so the joined word counts too.
    text = re.sub(HYPHENATED, lambda word: f"{word[0]} {_joined(word[0])}", text)
    text = re.sub(KOREAN, lambda word: f" {_korean(word[0])} ", text)
    return re.sub(UNSPACED, lambda letters: f" {_pairs(letters[0])} ", text)


def any_word_of(query: str) -> str:
    """A full-text query. In quotes a word is only a word, and never one of SQLite's operators."""
    spaced = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in searchable(query))
    words = dict.fromkeys(spaced.lower().split())
    return " OR ".join(f'"{word}"' for word in words if word not in COMMON)


def _joined(word: str) -> str:
    return re.sub("-\n?", "", word)


def _korean(word: str) -> str:
    """Pairs find 배송 in both 배송비는 and 무료배송을, with no dictionary."""
    stem = KOREAN_ENDING.sub("", word, count=1)
    if len(stem) >= 2:
        return _pairs(stem)
    if not stem:
        return word if len(word) == 2 else ""  # 의도 is a word, but 되나요 is only an ending.
    # What looks like a particle may be part of the word, as in 사과, so both readings are kept.
    return stem if stem == word else f"{stem} {word[:2]}"


def _pairs(letters: str) -> str:
    return " ".join(letters[start : start + 2] for start in range(max(len(letters) - 1, 1)))
