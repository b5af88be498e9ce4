"""How any tool's answer is spelled and bounded."""

from collections.abc import Mapping, Sequence
from typing import Any

from recall_ls.app.recall.results import EXCERPT_WIDTH
from recall_ls.core.text.wording import one_line, plain
from recall_ls.search.excerpts.snippets import GAP

MOST_HITS = 30
MOST_TOKENS = 7000
"""Of each part of a recall's result. Five topics at their longest and a few entries fit."""

_MOST_WARNINGS = 5

Worded = tuple[str, dict[str, Any]]
"""The text for the model, and the same as data."""


def worded(data: Mapping[str, Any], *paragraphs: str) -> Worded:
    """Spells out once more: that covers every field, and the tags of a flag that a cut has split."""
    return spelled_out("\n\n".join(filter(None, paragraphs))), _all_spelled_out(data)


def _all_spelled_out(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _all_spelled_out(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_all_spelled_out(item) for item in value]
    return spelled_out(value) if isinstance(value, str) else value


def scaled(count: int, share: float) -> int:
    """Items are dropped only once shortening them has not been enough."""
    return max(int(count * min(5 * share, 1)), 1)


def first_warnings(warnings: Sequence[str], share: float = 1) -> list[str]:
    shown = [cut(warning) for warning in warnings[: scaled(_MOST_WARNINGS, share)]]
    return shown + [f"And {len(warnings) - len(shown)} more."] * (len(warnings) > len(shown))


def cut(text: str, width: int = EXCERPT_WIDTH) -> str:
    text = spelled_out(text)  # First, since it makes a text longer.
    return text if len(text) <= width else f"{text[:width]} {GAP}"


def spelled_name(path: object) -> str:
    return spelled_out(one_line(path))


def spelled_out(text: str) -> str:
    """As the command line shows it. Also, a file's name need not be Unicode, and the protocol's JSON must be."""
    return plain(text).encode(errors="backslashreplace").decode()
