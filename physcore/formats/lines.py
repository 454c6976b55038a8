"""Finding the line of a key in TOML text, which the parser does not tell."""

from __future__ import annotations

import re
from itertools import islice

Place = tuple[str | int, ...]
STRING_OR_COMMENT = re.compile(r"""("(?:[^"\\\n]|\\.)*"|'[^'\n]*')|#.*""")


def line_of(text: str, place: Place) -> int | None:
    """That of the innermost part of `place` that can be found. A list written inline is found as a whole."""
    text, found = STRING_OR_COMMENT.sub(lambda match: match[1] or "", text), None
    for part, following in zip(place, (*place[1:], None), strict=False):
        if isinstance(part, int):
            continue
        key, start = f"""["']?{re.escape(part)}["']?[ \t]*""", 0 if found is None else found + 1
        if isinstance(following, int):
            headings = re.compile(rf"\[\[(?:[^\n\[\]]*\.)?[ \t]*({key})\]\]").finditer(text, start)
            if heading := next(islice(headings, following, None), None):
                found = heading.start(1)
                continue
        if match := re.compile(rf"(?<![\w\"'-])({key})[=.\]]").search(text, start):
            found = match.start(1)
        if not match or isinstance(following, int):
            break
    return None if found is None else text.count("\n", 0, found) + 1
