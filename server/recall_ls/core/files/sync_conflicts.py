"""The second copy of a file that a sync program keeps when two machines have changed it."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from recall_ls.core.markdown.header.reading import read_header

ADOPTED_MARK = " (conflicted copy from adopt)"
"""In the name under which `adopt` keeps a text that it cannot merge."""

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

_MACHINE = r"(?:DESKTOP|LAPTOP)-[A-Z0-9]+|(?:\w+['’]?s[- ])?(?:MacBook(?:[- ](?:Pro|Air))?|iMac|Mac[- ](?:mini|Studio))"
_NUMBERED = re.compile(rf"(.+?)(?: [2-9]| [1-9]\d| ?\(\d{{1,2}}\)|-(?:{_MACHINE})(?:-\d+)?)(\.(?i:md|json))")
"""iCloud, Google Drive and OneDrive. People give such names too."""

_HEADING = re.compile(r"^#{1,6}[ \t]+(.+)", re.MULTILINE)
_WORD = re.compile(r"\w+")


def without_conflict_marks(relative: str) -> str:
    return _MARK.sub("", relative) if _MAY_HAVE_MARK.search(relative) else relative


def unmarked(path: Path) -> Path:
    """Without the marks in the file's own name."""
    return path.parent / without_conflict_marks(path.name)


def numbered_copies(texts: Mapping[Path, str], was_retired: Callable[[Path], bool]) -> dict[Path, Path]:
    """From each file such as `release 2.md` to its original, if their texts show one memory or we retired that."""
    pairs = ((path, original) for path in texts if (original := _unnumbered(path)))
    return {
        copy: original
        for copy, original in pairs
        if (is_one_memory(texts[copy], texts[original]) if original in texts else was_retired(original))
    }


def copies_of_records(records: Path, names: Iterable[str]) -> dict[Path, Path]:
    """Among the names beside a file of records. One may hold marks that the file lacks."""
    copies = (records.with_name(name) for name in names if name != records.name)
    return {one: records for one in copies if records in (_unnumbered(one), unmarked(one))}


def likely_original(path: Path) -> Path:
    """By its name alone. A file that no sync program would have named so is its own."""
    return unmarked(_unnumbered(path) or path)


def _unnumbered(path: Path) -> Path | None:
    return path.with_name(found[1] + found[2]) if (found := _NUMBERED.fullmatch(path.name)) else None


def is_one_memory(text: str, other: str) -> bool:
    """By their titles. Where one has none, half of the shorter one's words must be in both."""
    if all(titles := [_title(text), _title(other)]):
        return titles[0] == titles[1]
    fewer, more = sorted((set(_WORD.findall(one.casefold())) for one in (text, other)), key=len)
    return 2 * len(fewer & more) >= len(fewer)


def _title(text: str) -> str:
    return read_header(text).title or (found[1].strip() if (found := _HEADING.search(text)) else "")
