"""Which triggers of a topic count, and what each one matches."""

import re
from collections.abc import Iterable
from functools import lru_cache
from unicodedata import normalize

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.markdown.document import memoized
from recall_ls.core.markdown.header.triggers import Kind, Trigger, written_triggers
from recall_ls.core.memory.collection import Collection
from recall_ls.core.text.patterns import matching, path_matcher

MOST_TRIGGERS = 64
"""Of one topic. Each is tried at every step of the assistant."""
LONGEST_TRIGGER = 200
MOST_WILDCARDS = 5
"""In one pattern. Each more multiplies the time that a match can take."""

_SPACED = r"0-9a-z\u00c0-\u052f"
"""Digits, and the letters of scripts that put spaces between words."""
_ENDING = r"(?:e?s|e?d|[a-z]?(?:ing|ed|ers?)|ments?)?"
_SHORTEST_STEM = 4


def triggers_of(collection: Collection, file: MemoryFile) -> tuple[Trigger, ...]:
    """Hosts without headers go without."""
    return _usable(file) if collection.host.header and file.is_topic else ()


@memoized
def _usable(file: MemoryFile) -> tuple[Trigger, ...]:
    return tuple(one for one in written_triggers(file.text, file.header) if not flaw(one))[:MOST_TRIGGERS]


def flaw(trigger: Trigger) -> str:
    """Why a trigger is passed over, as a clause. Empty for one that counts."""
    if len(trigger.text) > LONGEST_TRIGGER:
        return f"is over the limit of {LONGEST_TRIGGER} characters"
    if trigger.kind is Kind.PATHS and len(re.findall(r"\*+", trigger.text)) > MOST_WILDCARDS:
        return f"has more than {MOST_WILDCARDS} wildcards"
    return ""


def covering(triggers: Iterable[Trigger], name: str) -> Trigger | None:
    """The last of a topic's `paths` that takes in a file, unless a `!` leaves it out. `name` is from the top."""
    paths, names = [one for one in triggers if one.kind is Kind.PATHS], [normalize("NFC", name)]
    last = next((one for one in reversed(paths) if matching(one.text, names)), None)
    return last if last and path_matcher(tuple(one.text for one in paths))(name) else None


def plain(text: str) -> str:
    """As text is compared: without regard to letter case, to how accents are encoded, or to runs of spaces."""
    return " ".join(normalize("NFC", text).casefold().replace("\\\n", " ").split())


def is_in(trigger: Trigger, text: str) -> bool:
    """Whether a `plain` text holds it, and not just inside a longer word. A word may have an ending."""
    return _literal(trigger.text) in text and _compiled(trigger).search(text) is not None


_literal = lru_cache(maxsize=65_536)(plain)


@lru_cache(maxsize=16_384)
def _compiled(trigger: Trigger) -> re.Pattern[str]:
    literal = plain(trigger.text)
    start = rf"(?<![{_SPACED}])" if re.match(rf"[{_SPACED}]", literal) else ""
    ending = "" if trigger.kind is not Kind.WORDS else _ENDING if len(literal) >= _SHORTEST_STEM else "s?"
    # Other languages have too many endings to list, and an error is often quoted by its start.
    is_open = trigger.kind is Kind.ERRORS or not (literal[-1:].isascii() and literal[-1:].isalnum())
    end = "" if is_open else r"(?![0-9])" if literal[-1].isdigit() else rf"{ending}(?![a-z])"
    return re.compile(start + re.escape(literal) + end)
