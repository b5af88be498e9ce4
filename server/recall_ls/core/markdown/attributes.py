"""Attribute lines: bullets such as `- **confidence**: high`, which describe the entry above them."""

import re
from functools import lru_cache

DEFAULT_LABELS = (
    "confidence",
    "evidence",
    "last_verified",
    "superseded_by",
    "rationale",
    "alternatives",
    "alternatives considered",
    "alternatives (considered)",
    "outcome",
    "status",
    "context",
    "constraints",
    "added",
    "confirmed",
    "due",
    "original_date",
    "last_interaction",
)


@lru_cache(maxsize=16)
def label_pattern(labels: tuple[str, ...]) -> re.Pattern[str]:
    """Matches a bullet up to its value, if it opens with one of `labels` in bold or italics.

    Letter case does not matter, and neither does whether words are joined by a space, a hyphen or an underscore.
    """
    spellings = (r"(?:[\s-]|\\?_)".join(map(re.escape, re.split(r"[\s_-]+", label.strip()))) for label in labels)
    names = "|".join(spellings) or "(?!)"
    label = rf"(?P<emphasis>\*{{1,3}}|_{{1,3}})(?:{names})"
    ending = r"(?:\s*[:：](?P=emphasis)?|(?P=emphasis)(?!\w)\s*[:：]?)"
    return re.compile(rf"\s*[-*]\s+{label}{ending}\s*", re.IGNORECASE)


SUPERSEDED_BY = label_pattern(("superseded_by",))
