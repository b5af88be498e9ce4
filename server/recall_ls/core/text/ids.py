"""The spelling of IDs: `tr` and ten lowercase hex digits, written after a caret."""

import re
from collections.abc import Iterator

ID_BYTES = 5

_ID = re.compile(r"tr[0-9a-f]{10}")
_GAP = "[ \t\xa0\u2009\u200b\u202f\u2060\u3000]"
_DRIFTED = re.compile(rf"\^?{_GAP}?tr{_GAP}?-?((?:{_GAP}?[0-9a-f]){{10}})", re.IGNORECASE | re.ASCII)
_WRITTEN = re.compile(rf"\\?\^(?!\^){_DRIFTED.pattern}(?![0-9A-Za-z_-])", re.IGNORECASE | re.ASCII)
_KEY = re.compile(r"\^?(?:tr-?)?([0-9a-f]{10})", re.IGNORECASE | re.ASCII)

MENTION = re.compile(r"\^?(?<![0-9A-Za-z])((?i:tr-?[0-9a-f]{10}))(?![0-9A-Za-z])", re.ASCII)
"""An ID anywhere in a text, drifted or not, with or without its caret."""


def is_id(word: str) -> bool:
    return _ID.fullmatch(word) is not None


def respelled(word: str) -> str | None:
    """The ID that `word` is or has drifted from (`tr-0A1B…`, `tr 0a1b…`), if any."""
    match = _DRIFTED.fullmatch(word)
    return f"tr{re.sub(_GAP, '', match[1]).lower()}" if match else None


def damaged_ids(line: str) -> Iterator[re.Match[str]]:
    """The IDs that a model misspelled, or that a formatter split, escaped or joined to the line's last word."""
    end = len(line.rstrip())
    for found in _WRITTEN.finditer(line):
        before = line[found.start() - 1 : found.start()]
        if not is_id(found[0][1:]) or (found.end() == end and before.strip()):
            yield found


def id_of_key(key: str) -> str | None:
    """The ID whose record a metadata key holds. Keys have also drifted to a caret, and to no `tr`."""
    match = _KEY.fullmatch(key)
    return f"tr{match[1].lower()}" if match else None


def mentioned_ids(text: str) -> set[str]:
    return {f"tr{word[-10:].lower()}" for word in MENTION.findall(text)}


def flaw(word: str) -> str:
    """Why `word` is no ID, as a clause."""
    if respelled(word):
        causes = {
            "no space stands before it": is_id(word),
            "a backslash stands before it": word.startswith("^"),
            "white space splits it": re.search(_GAP, word),
            "it has a hyphen after `tr`": "-" in word,
        }
        return next((cause for cause, applies in causes.items() if applies), "it has upper-case letters")
    if not word.startswith("tr"):
        return "it does not start with `tr`"
    if is_id(word[:12]) and not word[12].isalnum():
        return f"{word[12]!r} follows its last digit"
    if not re.fullmatch(r"[0-9a-f]*", word[2:]):
        return "only 0-9 and a-f may follow `tr`"
    return f"it has {len(word) - 2} digits, not 10"
