"""Building a page as a tree. Strings only ever become text, so no name can turn into markup."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element

Child = Element | str | None


def tag(name: str, /, *children: Child, **attributes: str | float) -> Element:
    """An element. None is no child; `class_` is `class`, and `aria_label` is `aria-label`."""
    element = Element(name)
    for key, value in attributes.items():
        text = value if isinstance(value, str) else f"{round(value, 1):g}"
        if text:
            element.set(key.rstrip("_").replace("_", "-"), _legible(text))
    for child in children:
        if isinstance(child, Element):
            element.append(child)
        elif child and len(element):
            element[-1].tail = (element[-1].tail or "") + _legible(child)
        elif child:
            element.text = (element.text or "") + _legible(child)
    return element


def table(headings: Sequence[str], rows: Iterable[Sequence[Child]], class_: str = "") -> Element:
    """A table whose first column heads its rows. It scrolls sideways on a narrow screen."""
    head = tag("tr", *(tag("th", heading, scope="col") for heading in headings))
    body = (tag("tr", tag("th", first, scope="row"), *map(_cell, rest)) for first, *rest in rows)
    whole = tag("table", tag("thead", head), tag("tbody", *body), class_=class_)
    return tag("div", whole, class_="scroll")


def _cell(content: Child) -> Element:
    return content if isinstance(content, Element) and content.tag == "td" else tag("td", content)


def _legible(text: str) -> str:
    """Spell out what a page cannot hold, or would hide: controls, and halves of a character."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
