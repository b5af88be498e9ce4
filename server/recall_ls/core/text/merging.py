"""Brings one side's changes into the other side's text, and keeps every line of that text at its number."""

from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import pairwise, zip_longest
from typing import NamedTuple

from recall_ls.core.text.ids import mentioned_ids
from recall_ls.core.text.lines import split_lines

_BREAK = ["", "***", ""]


class LineChanges(NamedTuple):
    replaced: dict[str, str]
    """From each line that is gone to the one in its place, which is empty if there is none."""
    added: list[str]
    before: Counter[str]
    above: dict[str, str]
    """From each line of the changed text to the nearest one above it that is not blank."""

    def applied_to(self, text: str) -> str:
        """Added lines go to the end. So does a replacement whose line `text` has changed too."""
        lines = split_lines(text) if text else []
        present = Counter(lines)
        homeless = [new for old, new in self.replaced.items() if new and old not in present]
        extra = [line for line in [*homeless, *self.added] if not line.strip() or present[line] <= self.before[line]]
        kept = [self.replaced.get(line, line) for line in lines]
        return "\n".join([*kept, *self._set_apart(extra, kept)] if "".join(extra).strip() else kept)

    def _set_apart(self, extra: list[str], kept: list[str]) -> Iterator[str]:
        """A break keeps an attribute or a wrapped line from joining another entry than its own."""
        last = next((line for line in reversed(kept) if line.strip()), "")
        for line in extra:
            if line.strip():
                if last and last != self.above[line]:
                    yield from _BREAK
                last = line
            yield line


def line_changes(before: str, after: str) -> LineChanges:
    old, new = split_lines(before), split_lines(after)
    known, remaining = Counter(old), Counter(new)
    replaced, added = {}, []
    for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        gone = [line for line in old[start:end] if line.strip() and line not in remaining]
        fresh = [line for line in new[new_start:new_end] if not line.strip() or remaining[line] > known[line]]
        for line, successor in zip_longest(gone, fresh, fillvalue="") if kind != "equal" else ():
            if line:
                replaced[line] = successor
            else:
                added.append(successor)
    above = {line: upper for upper, line in pairwise(["", *filter(str.strip, new)])}
    return LineChanges(replaced, added, known, above)


def lies_between(before: str, text: str, after: str) -> bool:
    """Whether `text` has new lines, and `after` has made each of its changes too."""
    old, middle, new = (Counter(filter(str.strip, split_lines(one))) for one in (before, text, after))
    return bool(middle - old) and middle - old <= new - old and old - middle <= old - new


def same_line_in(text: str, number: int, other: str) -> int | None:
    """The number in `other` of a line of `text`, known by its words or else by its ID."""
    line, lines = "".join(split_lines(text)[number : number + 1]), split_lines(other)
    if lines[number : number + 1] == [line]:
        return number
    ids = mentioned_ids(line)
    found = [n for n, one in enumerate(lines) if one == line] or [
        n for n, one in enumerate(lines) if ids and ids == mentioned_ids(one)
    ]
    return found[0] if len(found) == 1 else None
