"""Finding the line of a key in TOML text, which the parser does not tell."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

Place = tuple[str | int, ...]
STRING = r""""(?:[^"\\\n]|\\.)*"|'[^'\n]*'"""
STRING_OR_COMMENT, STRING_OR_BRACKET = re.compile(f"({STRING})|#.*"), re.compile(STRING + r"|[\[\]{}]")


def line_of(text: str, place: Place) -> int | None:
    """That of the innermost part of `place` that can be found."""
    text, found = STRING_OR_COMMENT.sub(lambda match: match[1] or "", text), None
    for part, following in zip(place, (*place[1:], None), strict=False):
        if isinstance(part, int):
            continue
        key, start = f"""["']?{re.escape(part)}["']?[ \t]*""", 0 if found is None else found + 1
        if not (match := re.compile(rf"(?<![\w\"'-])({key})([=.\]])").search(text, start)):
            break
        found = match.start(1)
        if isinstance(following, int):
            headings = re.compile(rf"\[\[(?:[^\n\[\]]*\.)?[ \t]*({key})\]\]").finditer(text, start)
            items = _inline_items(text, match.end()) if match[2] == "=" else (each.start(1) for each in headings)
            found = next(islice(items, following, None), found)
    return None if found is None else text.count("\n", 0, found) + 1


def _inline_items(text: str, start: int) -> Iterator[int]:
    """Where each table begins, of the list that does here."""
    depth = 0
    for token in STRING_OR_BRACKET.finditer(text, start):
        if token[0] == "{" and depth == 1:
            yield token.start()
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth <= 0:
            return
