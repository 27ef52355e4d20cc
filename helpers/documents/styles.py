"""What a page's own style sheets do to its text: hide it, strike it out, raise it or add to it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import cssselect
import tinycss2
from lxml import etree

PROPERTIES = ("display", "visibility", "text-decoration", "text-decoration-line", "vertical-align")
SCREEN_WIDTH = 1280


def apply(root: Any) -> None:
    """Give each element, as its `style`, the declarations that win for it."""
    sheets = [each for each in root.iter("style") if _is_for_screen(each.get("media", ""))]
    claims: list[tuple[Any, tuple[int, ...], Any, Any]] = []
    for rule in _rules("".join(sheet.text or "" for sheet in sheets)):
        declarations = _declarations(rule.content)
        for selector, element in _selected(root, rule.prelude) if declarations else []:
            weight, part = (0, *selector.specificity()), selector.pseudo_element
            claims += [(each, weight, element, part) for each in declarations]
    for element in root.xpath("//*[@style]"):
        claims += [(each, (1,), element, None) for each in _declarations(element.get("style"))]
    won: dict[tuple[Any, Any], dict[str, Any]] = {}
    for declaration, _, element, part in sorted(claims, key=lambda c: (c[0].important, c[1])):
        won.setdefault((element, part), {})[declaration.lower_name] = declaration.value
    for element in root.xpath("//*[@style]"):
        del element.attrib["style"]
    for (element, part), style in won.items():
        added = "".join(each.value for each in style.pop("content", []) if each.type == "string")
        if not part:
            pairs = (f"{name}:{tinycss2.serialize(value).strip()}" for name, value in style.items())
            element.set("style", ";".join(pairs))
        elif part == "before" and re.search(r"[\w$-¥€]", added):
            element.text = added + (element.text or "")
        elif part == "after" and re.search(r"[\w$-¥€]", added):
            etree.SubElement(element, "span").text = added


def _selected(root: Any, selectors: Any) -> Iterator[tuple[Any, Any]]:
    with suppress(cssselect.SelectorSyntaxError):
        for selector in cssselect.parse(tinycss2.serialize(selectors)):
            with suppress(cssselect.ExpressionError, etree.XPathError):  # One that it lacks.
                path = cssselect.HTMLTranslator().selector_to_xpath(selector)
                yield from ((selector, element) for element in root.xpath(path))


def _rules(css: Any) -> Iterator[Any]:
    for rule in tinycss2.parse_stylesheet(css):
        if rule.type == "qualified-rule":
            yield rule
        elif rule.type == "at-rule" and rule.lower_at_keyword in ("media", "layer", "supports"):
            query = tinycss2.serialize(rule.prelude) if rule.lower_at_keyword == "media" else ""
            yield from _rules(rule.content or []) if _is_for_screen(query) else []


def _declarations(css: Any) -> list[Any]:
    found = (each for each in tinycss2.parse_blocks_contents(css) if each.type == "declaration")
    return [each for each in found if each.lower_name in (*PROPERTIES, "content")]


def _is_for_screen(queries: str) -> bool:
    def holds(query: str) -> bool:
        widths = re.findall(r"(min|max)-(?:device-)?width:\s*([\d.]+)(\w*)", query)
        fits = (
            (float(size) * (16 if "em" in unit else 1) <= SCREEN_WIDTH) == (end == "min")
            for end, size, unit in widths
        )
        return all(fits) and not re.search(r"^\s*(only\s+)?(print|speech)|dark|portrait", query)

    return any(map(holds, queries.lower().split(",")))
