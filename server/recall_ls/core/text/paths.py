"""Paths as they are written in text."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from recall_ls.core.text.lazy import lazy

_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_NAME = rf"(?:[^\W{_CJK}]|[.@+-]|(?<=/)\[[\w.]+\]|(?<=/)\([\w-]+\)(?=/))"
_PATH = lazy(
    rf"(?<=`)[\w./@+-]++(?=`)|(?<![^\W{_CJK}])(?<![./\\@+*}}>~$-])(?=[\w./@+-]*?[./][\w\[(])(?:{_NAME}|/)++(?![*{{<\\])"
)
"""Chinese and Japanese put no space around a path, so their letters are part of one only in a code span."""
_SUFFIX = lazy(r"\.[A-Za-z]\w*$")
_LONGEST = 300


@lru_cache(maxsize=8192)
def joined(folder: Path, relative: str) -> Path:
    """Building a path costs more than all else in following a link, and an index holds the same ones at each edit."""
    names = relative.replace("\\", "/").split("/")
    if ".." not in names and ":" not in relative:
        return folder / "/".join(filter(None, names))
    parts = list(folder.parts)
    for part in names:
        if part == ".." and len(parts) > 1:
            parts.pop()
        elif part not in ("", ".", ".."):
            parts.append(part)
    return Path(*parts)


def paths_in(text: str) -> Iterator[tuple[int, str]]:
    """Each word that may be a path, and where it starts."""
    for word in re.finditer(r"\S+", text):
        for found in _PATH.finditer(word[0]) if len(word[0]) <= 4 * _LONGEST else ():
            written = found[0].rstrip(".")
            is_path = _SUFFIX.search(written) or "/" in written.strip("/")
            if is_path and "//" not in written and not written.endswith("/") and len(written) <= _LONGEST:
                yield word.start() + found.start(), written
