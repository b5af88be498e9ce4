"""Merges `metadata.json` or `topics.json` by record and by field."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from recall_ls.core.files.merge.markers import MARKER_SIZE, Merged, changed_one, differences, with_markers
from recall_ls.core.files.records import Records, read_record
from recall_ls.core.files.topic_records import TopicRecords
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text import exact_json
from recall_ls.core.text.lines import line_end_of, lines_with_ends
from recall_ls.core.text.wording import one_line

_ABSENT = object()
_DATES = {"created_at": min, "last_reviewed_at": max, "snoozed_until": max}
_SETS = ("kept", "adopted", "removed")
_VERSIONS = ("the common version", "our version", "their version")


def merge_records(
    read: Callable[[str], Records | TopicRecords], base: str, ours: str, theirs: str, marker_size: int = MARKER_SIZE
) -> Merged:
    """The result has our layout. Keeping all of either side of its conflicts leaves valid JSON."""
    versions = [read(text) for text in (base, ours, theirs)]
    conflicts = [
        f"In {name}, {one.problem.message.partition('. Mend it')[0]}."
        for name, one in zip(_VERSIONS, versions, strict=True)
        if one.problem
    ]
    if not conflicts:
        merger = _Merger()
        as_ours, as_theirs = merger.merge((), *(dict(one.data) for one in versions))
        layout, conflicts = ours if ours.strip() else theirs, merger.conflicts
        ours = exact_json.rewritten(layout, as_ours)
        if not conflicts:
            return Merged(ours)
        theirs = exact_json.rewritten(layout, as_theirs)
    pieces = differences(lines_with_ends(ours), lines_with_ends(theirs))
    return Merged(with_markers(pieces, line_end_of(ours), marker_size), conflicts)


@dataclass
class _Merger:
    conflicts: list[str] = field(default_factory=list)

    def merge(self, path: tuple[str, ...], base: Any, ours: Any, theirs: Any) -> tuple[Any, Any]:
        """The value with each conflict settled our way, and with each settled their way."""
        if ours == theirs or base in (ours, theirs):
            return (value := changed_one(base, ours, theirs)), value
        if isinstance(ours, dict) and isinstance(theirs, dict):
            sides = base if isinstance(base, dict) else {}, ours, theirs
            both = {key: self.merge((*path, key), *(one.get(key, _ABSENT) for one in sides)) for key in ours | theirs}
            mine, other = ({key: two[side] for key, two in both.items() if two[side] is not _ABSENT} for side in (0, 1))
            return mine, other
        if (value := _settled(path[-1], base, ours, theirs)) is not _ABSENT:
            return value, value
        record, *fields = path[1:] if path[0] == "topics" and path[1:] else path
        what = f"`{'.'.join(fields)}` of `{record}`" if fields else f"`{record}`"
        how = "removed on one side and changed on the other" if _ABSENT in (ours, theirs) else "set in two ways"
        self.conflicts.append(one_line(mask_secrets(f"{what} was {how}.")))
        return ours, theirs


def _settled(name: str, base: Any, ours: Any, theirs: Any) -> Any:
    """The value of a field that both sides changed, if only one is right."""
    if name in _DATES:
        dates = {getattr(read_record({name: value}), name): value for value in (theirs, ours)}
        return _ABSENT if None in dates else dates[_DATES[name](dates)]
    if name in _SETS and isinstance(ours, list) and isinstance(theirs, list):
        old = base if isinstance(base, list) else []
        kept = [one for one in ours if one in theirs or one not in old]
        return kept + [one for one in theirs if one not in ours and one not in old]
    if name == "index_place" and _ABSENT not in (ours, theirs):  # Each is a place where the line has stood.
        return ours
    return _ABSENT
