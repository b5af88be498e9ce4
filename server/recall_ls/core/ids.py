"""The spelling of IDs: `tr` and ten lowercase hex digits, written after a caret."""

import re

ID_BYTES = 5

_ID = re.compile(r"tr[0-9a-f]{10}")
_DRIFTED = re.compile(r"tr-?([0-9a-f]{10})", re.IGNORECASE | re.ASCII)
_KEY = re.compile(r"\^?(?:tr-?)?([0-9a-f]{10})", re.IGNORECASE | re.ASCII)

MENTION = re.compile(r"\^?(?<![0-9A-Za-z])((?i:tr-?[0-9a-f]{10}))(?![0-9A-Za-z])", re.ASCII)
"""An ID anywhere in a text, drifted or not, with or without its caret."""


def is_id(word: str) -> bool:
    return _ID.fullmatch(word) is not None


def respelled(word: str) -> str | None:
    """The ID that `word` is or has drifted from (`tr-0A1B…`), if any."""
    match = _DRIFTED.fullmatch(word)
    return f"tr{match[1].lower()}" if match else None


def id_of_key(key: str) -> str | None:
    """The ID whose record a metadata key holds. Keys have also drifted to a caret, and to no `tr`."""
    match = _KEY.fullmatch(key)
    return f"tr{match[1].lower()}" if match else None


def mentioned_ids(text: str) -> set[str]:
    return {f"tr{word[-10:].lower()}" for word in MENTION.findall(text)}


def flaw(word: str) -> str:
    """Why `word` is no ID, as a clause."""
    if respelled(word):
        return "it has a hyphen after `tr`" if "-" in word else "it has upper-case letters"
    if not word.startswith("tr"):
        return "it does not start with `tr`"
    if is_id(word[:12]) and not word[12].isalnum():
        return f"{word[12]!r} follows its last digit"
    if not re.fullmatch(r"[0-9a-f]*", word[2:]):
        return "only 0-9 and a-f may follow `tr`"
    return f"it has {len(word) - 2} digits, not 10"
