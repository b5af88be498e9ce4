"""Respells drifted IDs and the keys of their records."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.records import RecordChange
from recall_ls.core.findings import Place
from recall_ls.core.markdown.blocks import BlockScanner, LineKind, frontmatter_end
from recall_ls.core.markdown.inline import mask_literals
from recall_ls.core.memory.collection import Collection
from recall_ls.core.operations import EditFile, Plan
from recall_ls.core.text.edits import Span, replace
from recall_ls.core.text.ids import damaged_ids, id_of_key, respelled
from recall_ls.core.text.lines import count_line_ends, iter_lines

_PROSE = (LineKind.TEXT, LineKind.HEADING)
_WHOLE_VALUE = re.compile(r"\s*-\s+[*_][^:：]*[:：][*_]*\s*")


class Drift(NamedTuple):
    place: Place
    word: str
    id: str
    is_own: bool
    """Whether it is its line's own ID, and no reference."""
    mended: str


class Migration(NamedTuple):
    drifts: list[Drift]
    keys: dict[str, str]
    """From the ID to its record's drifted key."""
    clashes: list[tuple[Drift, str]]
    """What is left alone, and why."""


def survey_drift(store: Collection) -> Migration:
    drifts = [drift for file in store.id_files for drift in _drifts(file)]
    inline = store.inline_ids()
    owners = Counter(drift.id for drift in drifts if drift.is_own)
    records = Counter(map(id_of_key, store.records.data))

    obstacles = {}
    for id_, count in owners.items():
        if count > 1 or id_ in inline:
            obstacles[id_] = f"{id_} would then be the ID of two entries"
        elif records[id_] > 1:
            obstacles[id_] = f"metadata.json has {records[id_]} records that would be {id_}"
    in_use = (inline | owners.keys()) - obstacles.keys()
    return Migration(
        [drift for drift in drifts if drift.id not in obstacles],
        {id_: key for id_, key in store.records.keys.items() if key != id_ and id_ in in_use},
        [(drift, obstacles[drift.id]) for drift in drifts if drift.id in obstacles],
    )


def plan_migration(store: Collection, previewed: Migration) -> Plan:
    """Respells the IDs of a preview, wherever they stand now."""
    approved = {drift.id for drift in previewed.drifts} | previewed.keys.keys()
    current = survey_drift(store)
    edits = defaultdict(list)
    for drift in current.drifts:
        if drift.id in approved:
            edits[drift.place.path].append(replace(drift.place.span, drift.mended))
    changes = (EditFile(path, store.files[path].text, tuple(in_file)) for path, in_file in edits.items())
    keys = (RecordChange(id_, "", respell_key=True) for id_ in current.keys if id_ in approved)
    return Plan(tuple(changes)).recording(store.location.records, keys)


def _drifts(file: MemoryFile) -> Iterator[Drift]:
    text, scanner = file.text, BlockScanner()
    body = frontmatter_end(text)
    for number, (_, line) in enumerate(iter_lines(text, body), count_line_ends(text[:body])):
        if scanner.feed(line) not in _PROSE or "^" not in line or scanner.in_conflict:
            continue
        end = len(line.rstrip())
        for found in damaged_ids(mask_literals(line)):
            if id_ := respelled(found[0][1:]):
                is_last = found.end() == end
                is_own = is_last and not _WHOLE_VALUE.fullmatch(line, 0, found.start())
                gap = " " if is_last and line[found.start() - 1 : found.start()].strip() else ""
                place = Place(file.path, Span(number, *found.span()))
                yield Drift(place, found[0].partition("^")[2], id_, is_own, f"{gap}^{id_}")
