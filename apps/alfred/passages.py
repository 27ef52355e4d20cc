"""Choosing as much of a document as the model can read."""

import re
import textwrap
from collections import Counter

from helpers.documents import Page

MOST_BYTES = 200_000  # However large the context, since every byte is billed at each step.


def budget_for(context_tokens: int) -> int:
    """Bytes of a document to show. A token is at least a byte, so half the context stays free."""
    return min(context_tokens // 2, MOST_BYTES)


def excerpt(pages: list[Page], question: str, budget: int) -> tuple[str, str]:
    """The passages that bear on the question, and a note if any others were left out."""
    parts = [
        (page.number, f"Page {page.number}: {part}")
        for page in pages
        for part in textwrap.wrap(page.text, 900, replace_whitespace=False)
    ]
    kept = [parts[index] for index in _best([text for _, text in parts], question, budget)]
    read = ", ".join(dict.fromkeys(str(number) for number, _ in kept))
    note = f"(Too long to read whole. Of {len(pages)} page(s), I read from: {read}.)"
    return "\n\n".join(text for _, text in kept), note if kept != parts else ""


def _best(passages: list[str], question: str, budget: int) -> list[int]:
    if len("\n\n".join(passages).encode()) <= budget:
        return [*range(len(passages))]
    wanted = _words(question)
    shared = [_words(passage) & wanted for passage in passages]
    spread = Counter(word for found in shared for word in found)
    scores = [sum(1 / spread[word] for word in sorted(found)) for found in shared]
    kept, room = [], budget
    for index in sorted(range(len(passages)), key=lambda index: -scores[index]):
        room -= len(passages[index].encode()) + 2
        if room < 0 or scores[index] < max(scores) / 2:
            break
        kept.append(index)
    return sorted(kept)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))
