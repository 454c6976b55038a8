"""Reading XML, and the files that it names."""

from __future__ import annotations

import re
from pathlib import Path
from xml.etree import ElementTree

from ...common import files
from ...common.errors import InvalidFileError

MAX_BYTES = 64 << 20
REMOTE = re.compile(r"\s*(?:[A-Za-z][\w+.-]+:)?[/\\]{2}")  # a URL, or a share on Windows


def parse(path: Path) -> ElementTree.Element:
    """Expat fetches nothing, and bounds what entities may expand to."""
    with files.opened(path) as file:
        if path.stat().st_size > MAX_BYTES:
            raise InvalidFileError(f"{path} is over {MAX_BYTES >> 20} MB, the most allowed of XML")
        try:
            return ElementTree.fromstring(file.read().lstrip())
        except (ElementTree.ParseError, ValueError, LookupError) as error:
            raise InvalidFileError(f"{path} is not valid XML: {error}") from None


def require_local(name: str, path: Path) -> None:
    if REMOTE.match(name) or "\0" in name:
        raise InvalidFileError(f"{path} names {name!r}, which Physcore will not fetch; put that file beside it")
