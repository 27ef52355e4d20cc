"""Is the model's supplier on the bill, whole, and neither the customer nor a slogan?"""

import re

from .labels import mentions, pattern, plain
from .paper import Paper

SEPARATOR = re.compile(r"[\n|·•:;]| [-–—/] |, (?!(?i:Inc|LL[CP]|Ltd)\b|[A-Z]\.|\w+ (?:and|&) )")
NO_NAME = ("title", "credit_note", "customer", "seller", "heading", "slogan")


def find(paper: Paper, name: str) -> list[re.Match[str]]:
    """Each place where the name is printed, whatever its capitals, spaces and punctuation."""
    letters = r"[\W_]{0,3}".join(re.findall(r"[^\W_]", name[:200]))
    last_point = r"(?:(?<=\.\w)\.|(?<=Inc|Ltd| Co)\.)?"
    whole = rf"\(?(?<![A-Za-z@./]){letters}(?![A-Za-z@]|[.-][A-Za-z]){last_point}"
    return list(re.finditer(whole, paper.text, re.IGNORECASE)) if letters else []


def fault(paper: Paper, name: str) -> str:
    places, has_form = find(paper, name), _has_form(name)
    ends = name.split()[:1] + name.split()[-1:]
    has_label = any(mentions(word, "title", "customer") for word in ends)
    has_label |= all(paper.text.startswith(":", place.end()) for place in places)
    # Before a legal form, even a word that is usually a label is a name.
    own = _own_words(name) if has_form else pattern("heading", "seller").sub("", _own_words(name))
    is_empty = not re.search(r"[^\W\d]", own)
    if SEPARATOR.search(name) or re.search(r"\d{4}|\d[.,]\d\d", name) or has_label or is_empty:
        return f"{name!r} is not just the name of a business."
    is_phrase = not _has_capitals(name) or mentions(name, "slogan")
    if not has_form and is_phrase and len(name.split()) > 2:
        return f"{name!r} reads like a slogan, and not the name of a business."
    if not has_form and mentions(name, "street") and re.search(r"\d", name):
        return f"{name!r} is an address, and not the name of a business."
    if any(_is_customer(paper, place) for place in places) and support(paper, name) < 3:
        return f"{name} is the customer. The supplier is the business that issued the bill."
    longer = [_longer_name(paper, place) for place in places]
    with_form = "" if has_form else next(filter(_has_form, longer), "")
    # A web address can show that the name ends with its line.
    is_whole = plain(name).replace(" ", "") in _domains(paper) and longer[0] not in paper.text
    if with_form or (all(longer) and not is_whole):
        return f"The supplier's whole name may be {with_form or longer[0]!r}, and not {name!r}."
    if not has_form and all("\n" in place[0] for place in places):
        return f"{name!r} stands on two lines, which may not both be the supplier's name."
    for rival in _other_businesses(paper, name):
        if support(paper, rival) >= max(support(paper, name), 1):
            return f"The supplier may be {rival!r}, and not {name!r}."
    return "" if support(paper, name) else f"Nothing shows that {name!r} issued the bill."


def names_on(paper: Paper) -> list[str]:
    """Each name with a legal form or any sign of being the issuer. One may be the customer."""
    parts = [part.strip() for part in SEPARATOR.split(paper.text)]
    names = list(dict.fromkeys(filter(_may_be_business, parts)))[:200]
    longer = [_longer_name(paper, place) for name in names for place in find(paper, name)[:1]]
    names = list(dict.fromkeys(filter(None, [*names, *longer])))
    return [name for name in names if _has_form(name) or support(paper, name)]


def support(paper: Paper, name: str) -> int:
    """How much evidence there is that this name is the supplier's. To come first is the least."""
    start, evidence = _own_words(name).replace(" ", "")[:5], {}
    places = find(paper, name)
    own_places = [place for place in places if not _is_customer(paper, place)]
    is_registered = False
    for place in own_places:
        above, before, after, below = _around(paper, place)
        ahead = paper.text[: place.start()]
        parts = (re.sub(r"\S*\d.*", "", part) for part in SEPARATOR.split(ahead))
        if not any(map(_may_be_business, parts)):
            evidence["it is the first name"] = 1
        if mentions(before or above, "seller") or _is_payee(ahead):
            evidence["it has the seller's label"] = 2
        is_registered |= mentions(" ".join([after, *below]), "registration")
        if any(domain[: max(len(start), 3)] == start for domain in _domains(paper)):
            evidence["it is in a web address"] = 2
        later_lines = paper.text[place.end() :].splitlines()
        if _has_form(name) and own_places == places and not mentions(ahead, "customer"):
            cells = (plain(re.split("[:|]", line)[0]) for line in later_lines)
            if any(map(pattern("customer").fullmatch, cells)):
                evidence["it is a company, and the customer is named after it"] = 2
    if is_registered and (evidence or _has_form(name)):  # Any word at all may stand before an IBAN.
        evidence["a tax number or a bank account follows it"] = 2
    return sum(evidence.values())


def _is_customer(paper: Paper, place: re.Match[str]) -> bool:
    above, before, after, _ = _around(paper, place)
    label = plain(before if mentions(before, "customer", "seller", "to") else above)
    parties = pattern("customer", "seller", "to").findall(label)
    # A label that is followed by other words has its own value, and is not about this name.
    rest = label.rpartition(parties[-1])[2] if parties else ""
    is_first_column = not before and mentions(rest, "heading") and not mentions(rest, "number")
    if not parties or (rest and not is_first_column):
        return after.strip().startswith(("御中", "様", "귀하"))
    is_seller = mentions(parties[-1] if before else parties[0], "seller")
    return not (is_seller or _is_payee(paper.text[: place.start()]))


def _is_payee(ahead: str) -> bool:
    """A payment slip at the foot of a bill is addressed to the supplier."""
    return (
        ahead.endswith(("\nTo: ", "\nTo:\n"))
        and mentions(ahead, "slip")
        and mentions(ahead, "total")
    )


def _longer_name(paper: Paper, place: re.Match[str]) -> str:
    """The name with the words beside it that may belong to it, or "" if there are none."""
    above, before, after, (below, *_) = _around(paper, place)
    name = " ".join(place[0].split())
    ahead, behind = SEPARATOR.split(before)[-1], SEPARATOR.split(after)[0]
    next_word = (behind.split() or [""])[0] if not behind.startswith(",") else behind
    if _has_form(behind) and len(behind.split()) < 4 and _own_words(behind) == "":
        return name + behind
    if next_word == "&" or (_is_name(next_word) and not _has_form(name)):
        return name + behind
    last_word = (ahead.split() or [""])[-1]
    is_begun = _is_name(ahead.title()) or (last_word.istitle() and _is_name(last_word))
    if last_word == "&" or (is_begun and not _has_form(ahead)):
        return ahead.lstrip() + name
    if not after and not _has_form(name) and _is_name(below) and not mentions(below, "street"):
        return f"{name} {below}"
    above = above.partition(" |")[0]
    first = next((line.text for line in paper.lines if not mentions(line.text, "title")), "")
    is_top = any(text.partition(" |")[0] == above for text in (paper.lines[0].text, first))
    is_second_line = not before and is_top and _is_name(above)
    is_repeated = set(plain(above).split()) & set(plain(name).split())
    return f"{above} {name}" if is_second_line and not (is_repeated or _has_form(above)) else ""


def _other_businesses(paper: Paper, name: str) -> list[str]:
    """Names that end in a legal form or stand before an address, apart from those of banks."""
    parts = [part.strip() for part in SEPARATOR.split(paper.text)]
    names = [
        part
        for part, following in zip(parts, [*parts[1:], ""], strict=True)
        if _may_be_business(part)
        if _has_form(part) or re.match(r"\d+,? [A-Za-z]{3}\D*$", following)
        if not mentions(part, "bank", "street")
    ]
    others = [each for each in dict.fromkeys(names) if plain(each) not in plain(name)]
    return [each for each in others if plain(name) not in plain(each)][:20]


def _around(paper: Paper, place: re.Match[str]) -> tuple[str, str, str, list[str]]:
    """The line above, the text before and after on its own line, and three lines below."""
    *_, above, before = f"\n{paper.text[: place.start()]}".rsplit("\n", 2)
    after, *below = f"{paper.text[place.end() :]}\n".split("\n", 4)
    return above, before, after, below[:3]


def _domains(paper: Paper) -> list[str]:
    return re.findall(r"(?:@|www\.|//(?!www))(\w+)\.", paper.text.lower().replace("-", ""))


def _has_form(name: str) -> bool:
    return mentions(" ".join(plain(name).split()[-1:]), "legal_form")


def _own_words(name: str) -> str:
    return pattern("legal_form").sub("", plain(name)).strip()


def _has_capitals(text: str) -> bool:
    return not any(word.islower() and len(word) > 3 for word in text.split())


def _may_be_business(text: str) -> bool:
    """A legal form makes a name of a few words that would otherwise be a label or a phrase."""
    is_short = len(text.split()) < 6 and not re.search(r"[\d@]", text)
    return _is_name(text) or bool(is_short and _has_form(text) and _own_words(text))


def _is_name(text: str) -> bool:
    is_label = re.search(r"[\d@]|,$", text) or SEPARATOR.search(text) or mentions(text, *NO_NAME)
    return len(plain(text)) > 1 and _has_capitals(text) and not is_label
