"""The second copy of a file that a sync program keeps when two machines have changed it."""

import re
from collections.abc import Mapping
from pathlib import Path

from recall_ls.core.markdown.header.reading import read_header

_WORDS = (
    r"conflicted copy|(?:case|sync|unicode encoding|whitespace) conflict(?= ?\d*\))|sfconflict|conflicted(?= ?\d*[)\]])"
    r"|konflikt\w*\b[^/()]*kopie|konfliktkopie|copie en conflit|copia (?:en conflicto|in conflitto)"
    r"|c[oó]\W?pia em conflito|конфликтующая копия|競合コピー|冲突副本|衝突的?副本|충돌된 사본"
)
_MARK = re.compile(
    rf"\.sync-conflict-\d{{8}}-\d{{6}}(?:-\w+)?|_conflict-\d{{8}}-\d{{6}}| ?\[conflict(?: \d+)?\]"
    rf"| ?[(\[（](?:[^/()]|\([^/()]*\))*?(?:{_WORDS})(?:[^/()]|\([^/()]*\))*[)\]）]",
    re.IGNORECASE,
)
"""Syncthing, ownCloud and Google Drive; then Dropbox, Nextcloud, Obsidian, Seafile and pCloud."""

_MAY_HAVE_MARK = re.compile(r"[)\]）]|conflict-")

_NUMBERED = re.compile(r"(.+?)(?: [2-9]| [1-9]\d| ?\(\d{1,2}\)|-(?:DESKTOP|LAPTOP)-[A-Z0-9]+(?:-\d+)?)(\.[mM][dD])")
"""iCloud, Google Drive and OneDrive. People give such names too."""

_HEADING = re.compile(r"^#{1,6}[ \t]+(.+)", re.MULTILINE)
_WORD = re.compile(r"\w+")


def without_conflict_marks(relative: str) -> str:
    return _MARK.sub("", relative) if _MAY_HAVE_MARK.search(relative) else relative


def numbered_copies(texts: Mapping[Path, str]) -> dict[Path, Path]:
    """From each file such as `release 2.md` to its original, where their texts show them to be one memory."""
    numbered = ((path, _NUMBERED.fullmatch(path.name)) for path in texts)
    pairs = ((path, path.with_name(found[1] + found[2])) for path, found in numbered if found)
    return {copy: original for copy, original in pairs if original in texts and _is_one(texts[copy], texts[original])}


def _is_one(text: str, other: str) -> bool:
    """By their titles. Where one has none, half of the shorter one's words must be in both."""
    if all(titles := [_title(text), _title(other)]):
        return titles[0] == titles[1]
    fewer, more = sorted((set(_WORD.findall(one.casefold())) for one in (text, other)), key=len)
    return 2 * len(fewer & more) >= len(fewer)


def _title(text: str) -> str:
    return read_header(text).title or (found[1].strip() if (found := _HEADING.search(text)) else "")
