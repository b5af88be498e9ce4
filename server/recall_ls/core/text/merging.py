"""Merges two sides' changes to a text: for an editor, whose lines keep their numbers, and for undo."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher, get_close_matches
from itertools import pairwise, zip_longest
from typing import NamedTuple

from recall_ls.core.text.ids import mentioned_ids
from recall_ls.core.text.lines import line_counts, line_end_of, lines_with_ends, split_lines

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


def merged(base: str, ours: str, theirs: str) -> str | None:
    """`base` with the changes of both sides, or None if they changed the same lines in different ways."""
    old = lines_with_ends(base)
    mine, others = _hunks(old, lines_with_ends(ours)), _hunks(old, lines_with_ends(theirs))
    lines: list[str] = []
    done = 0
    for start, end, new in sorted(dict.fromkeys([*mine, *others]), key=lambda hunk: hunk[:2]):
        if start < done:
            return None
        lines += *old[done:start], *new
        done = end
    *finished, last = [*lines, *old[done:]] or [""]
    line_end = line_end_of(theirs)
    return "".join(line if line.endswith(("\n", "\r")) else line + line_end for line in finished) + last


def taken_back(ours: str, old: str, now: str) -> str | None:
    """`now` without the change from `old` to `ours`. Lines that were sorted or moved since are found by their words.

    None if a line that the change wrote has been edited.
    """
    if (line_end := line_end_of(now, line_end_of(ours))) != line_end_of(ours, line_end):
        ours, old = (line_end.join(split_lines(text)) for text in (ours, old))
    base, lines = lines_with_ends(ours), lines_with_ends(now)
    gained = Counter(map(str.rstrip, lines)) - Counter(map(str.rstrip, base))
    del gained[""]
    hunks = list(_hunks(base, lines_with_ends(old)))
    is_any_back = any(line.rstrip() in gained for _, _, new in hunks for line in new)
    if not is_any_back and (text := merged(ours, old, now)) is not None:
        return text
    for start, end, new in hunks:
        if start == end:
            place = _place(lines, base, start)
            lines[place:place] = _missing(new, gained)
        for written, was in zip_longest(base[start:end], new, fillvalue=""):
            if start == end or not (written.strip() or was.strip()):
                continue
            found, back = _rows_of(written, lines), _missing([was], gained)
            if len(found) == 1:
                lines[found[0] : found[0] + 1] = back
            elif found or back or (not was.strip() and get_close_matches(written.rstrip(), gained)):
                return None
    ends = ("\n", "\r")
    return "".join(
        line if line.endswith(ends) or at == len(lines) else line + line_end for at, line in enumerate(lines, 1)
    )


def _missing(block: Sequence[str], gained: Counter[str]) -> list[str]:
    """Of lines that belong together. One with a link stands for itself."""
    if all(line.rstrip() in gained for line in block if line.strip()):
        return []
    return [line for line in block if not (line.rstrip() in gained and ("](" in line or "[[" in line))]


def _place(lines: list[str], base: list[str], row: int) -> int:
    """Below the item that stood above that row, or else above the one below it, or else at the end."""
    above = next((line for line in reversed(base[:row]) if line.strip()), "")
    if len(found := _rows_of(above, lines)) == 1:
        return next((at for at in range(found[0] + 1, len(lines)) if not lines[at].startswith((" ", "\t"))), len(lines))
    found = _rows_of(next((line for line in base[row:] if line.strip()), ""), lines)
    return found[0] if len(found) == 1 else len(lines)


def _rows_of(line: str, lines: list[str]) -> list[int]:
    return [row for row, one in enumerate(lines) if one.rstrip() == line.rstrip()] if line.strip() else []


def _hunks(old: list[str], new: list[str]) -> Iterator[tuple[int, int, tuple[str, ...]]]:
    """Lines are compared without their ends, and lines added after a changed one are a hunk of their own."""
    bare = ([line.rstrip("\r\n") for line in lines] for lines in (old, new))
    for kind, start, end, new_start, new_end in SequenceMatcher(None, next(bare), next(bare)).get_opcodes():
        if kind != "equal":
            split = min(new_end, new_start + end - start)
            yield from [(start, end, tuple(new[new_start:split]))] if start < end else []
            yield from [(end, end, tuple(new[split:new_end]))] if split < new_end else []


def lies_between(before: str, text: str, after: str) -> bool:
    """Whether `text` has new lines, and `after` has made each of its changes too."""
    old, middle, new = map(line_counts, (before, text, after))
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
