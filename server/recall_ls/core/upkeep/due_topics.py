"""What `recall maintain` proposes in a folder of topics."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.advice import Remedy
from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.kinds import Role, Status
from recall_ls.core.findings import Finding
from recall_ls.core.hosts.host import NEAR_LIMIT
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.extracts import outline_of
from recall_ls.core.memory.index import trimmed_line
from recall_ls.core.memory.listings import listings
from recall_ls.core.memory.review import topic_status
from recall_ls.core.secrets import mask_quote
from recall_ls.core.text.edits import Edit, apply_edits, insert, remove_lines
from recall_ls.core.text.lines import line_end_of
from recall_ls.core.text.wording import clipped, counted
from recall_ls.core.upkeep.due_parts import dead_lines, loose_notes, size, subjects_of
from recall_ls.core.upkeep.finished import finished_label, is_lasting, passed_plan
from recall_ls.core.upkeep.part import Part, digest
from recall_ls.core.upkeep.review import Item, Reason
from recall_ls.core.upkeep.statements import Overlap, Statement, statements
from recall_ls.core.upkeep.topic import TopicMemory

WELL_UNDER = 0.7
"""The share of its limit that an index near it is brought down to."""
MANY_CONVERSATIONS = 20

_BY_FINDING = {"outdated-claim": Reason.OUTDATED, "stale-path": Reason.STALE_PATH, "duplicate-topic": Reason.NEAR_COPY}
_LEAVING = (Reason.FINISHED, Reason.SUPERSEDED, Reason.NEAR_COPY)
_MOST_PAIRS = 2
"""For one topic. An overview is close to many."""
_LINK_LEFT = f"- {'.' * 200}"
"""As long as the line that an extraction leaves."""


class Facts(NamedTuple):
    """What a review knows beside the folder's text."""

    findings: Mapping[Path, Sequence[Finding]]
    overlaps: Sequence[Overlap]
    passed_over: Mapping[Path, int]
    """For each topic that was never given, how many conversations there have been since it last changed."""
    deleted: Set[Path]
    """The files of which the journal has a copy since another program deleted them."""
    now: datetime


def due_topics(folder: Collection, facts: Facts) -> list[Item]:
    """A topic comes once for itself, and beside that in pairs, unless it is proposed for the archive."""
    kept = {one for file in folder.files.values() for one in folder.kept(file)}
    is_full, review = _index_share(folder) >= NEAR_LIMIT, _Review(folder, facts)
    found = sorted(review.candidates(), key=_order)
    found = [one for one in found if one.digest not in kept and review.is_open(one)]
    leaving = {item.memory.file.path for item in found if item.reason in _LEAVING}
    chosen, alone, pairs = list[Item](), set[Path](), Counter[Path]()
    for item in found:
        file = item.memory.file
        if item.reason is Reason.OVERLAP:
            topics = {path for path in item.paths if path in review.days}
            is_due = leaving.isdisjoint(topics) and all(pairs[path] < _MOST_PAIRS for path in topics)
            pairs.update(topics if is_due else ())
        elif file is folder.index:
            is_due = is_full or item.reason is Reason.DEAD_LINE
        else:
            is_due = file.path not in alone
            alone.add(file.path)
        chosen += [item] * is_due
    slimming = review.slimming(chosen, alone, kept) if is_full else ()
    return sorted([*chosen, *slimming], key=_order)


def settled_by_keeping(folder: Collection, facts: Facts, topics: Set[Path]) -> dict[Path, list[str]]:
    """For each of these topics, the digests of all candidates that it is part of."""
    found = list(_Review(folder, facts).candidates())
    return {path: [item.digest for item in found if path in item.paths] for path in topics}


def settled_in_index(part: Part) -> list[str]:
    """The digests of the dead line or the loose notes that start at a part's line."""
    folder = part.collection
    notes = (digest(found.text) for one, found in loose_notes(folder) if one.line == part.line)
    return [*(one.digest for one in dead_lines(folder) if one.line == part.line), *notes]


def _order(item: Item) -> int:
    return list(Reason).index(item.reason)


def _index_share(folder: Collection, edits: Sequence[Edit] = ()) -> float:
    """How much of its limit the index would take after these edits."""
    index = folder.index
    load = index and folder.host.load(index.path.name, apply_edits(index.text, edits), folder.tuning)
    return load.share if load else 0


class _Review:
    def __init__(self, folder: Collection, facts: Facts) -> None:
        self._folder, self._facts, self._savings = folder, facts, dict[Part, list[Edit]]()
        self.days: dict[Path, int] = {}
        """Since each topic was changed or reviewed."""
        for file in (file for file in folder.with_role(Role.TOPIC) if not file.problem):
            changed = datetime.fromtimestamp(min(file.content.modified, facts.now.timestamp()), UTC)
            reviewed = folder.record_of(file).last_reviewed_at or changed
            self.days[file.path] = max(0, (facts.now - max(changed, reviewed)).days)

    def is_open(self, item: Item) -> bool:
        records = (self._folder.record_of(self._folder.files[path]) for path in item.paths if path in self.days)
        return not any(record.pinned or record.is_snoozed(self._facts.now) for record in records)

    def candidates(self) -> Iterator[Item]:
        """All but those that would only make room, the weightiest of each reason first."""
        yield from self._in_index()
        for path in sorted(self.days, key=lambda path: (-self.days[path], path)):
            yield from self._of_topic(self._folder.files[path])
        pairs = (self._pair(one) for one in sorted(self._facts.overlaps, reverse=True) if one.own.path in self.days)
        seen: set[frozenset[Path]] = set()
        for item in (item for item in pairs if item.paths not in seen):
            seen.add(item.paths)
            yield item

    def slimming(self, chosen: Sequence[Item], taken: Set[Path], kept: Set[str]) -> Iterator[Item]:
        """What it takes, beyond the first offers of the chosen, to bring the index well under its limit."""
        folder, listed = self._folder, listings(self._folder)
        parts = (item.memory for item in chosen if isinstance(item.memory, Part))
        freed = [edit for part in parts for edit in self._savings.get(part, ())]
        gone = {row for edit in freed for row in range(edit.line, edit[2] + bool(edit.end_column))}
        own = ((path, one) for path in self.days for one in reversed(listed.get(path, ())))
        lines = {path: one for path, one in own if one.text and one.line not in gone}
        going = (item.memory.file.path for item in chosen if item.reason in (*_LEAVING, Reason.UNUSED))
        edits = {path: lines[path].removal for path in going if path in lines and not lines[path].is_note}
        free = {path: self._item(folder.files[path], Reason.OLDEST, lines[path].text) for path in lines.keys() - taken}
        free = {path: item for path, item in free.items() if item.digest not in kept and self.is_open(item)}

        def needed(savings: dict[Path, Edit]) -> dict[Path, Edit]:
            """The first ones, until the index is well under its limit or the rest would be of no help."""

            def share(count: int) -> float:
                return _index_share(folder, [*freed, *(edits | dict(islice(savings.items(), count))).values()])

            goal = max(WELL_UNDER, share(len(savings)))
            enough = bisect_left(range(len(savings)), True, key=lambda count: share(count) <= goal)
            return dict(islice(savings.items(), enough))

        line_end = line_end_of(folder.index.text if folder.index else "")
        longest = sorted(free, key=lambda path: (-len(lines[path].text), path))
        shorter = ((path, trimmed[0]) for path in longest if (trimmed := trimmed_line(lines[path].text)))
        trims = needed({path: lines[path].removal._replace(text=text + line_end) for path, text in shorter})
        edits |= trims
        oldest = sorted(free, key=lambda path: (-self.days[path], lines[path].line))
        demoted = needed({path: lines[path].removal for path in oldest if not is_lasting(folder.files[path])})
        yield from (free[path]._replace(reason=Reason.LONG_LINE) for path in trims if path not in demoted)
        yield from map(free.__getitem__, demoted)

    def _in_index(self) -> Iterator[Item]:
        gone: set[int] = set()
        for part in dead_lines(self._folder):
            gone.update(part.rows)
            self._savings[part] = [remove_lines(part.file.text, part.line, part.rows[-1])]
            yield Item(part, Reason.DEAD_LINE, None, self._way_back(part), part.digest)
        for part, found in sorted(loose_notes(self._folder), key=lambda pair: -len(pair[1].moved)):
            if gone.issuperset(row for row in found.moved if not outline_of(part.file).is_heading(row)):
                continue
            removals = (remove_lines(part.file.text, row, row) for row in found.moved if row not in gone)
            self._savings[part] = [insert(part.line, 0, f"{_LINK_LEFT}\n"), *removals]
            yield Item(part, Reason.LOOSE_NOTE, None, mask_quote(found.text, part.file.text), digest=digest(found.text))

    def _way_back(self, dead: Part) -> str:
        """If its topic was deleted, it may be the topic that is missed, and not the line that is too much."""
        links = (link for link in self._folder.links(dead.file) if link.span.line in dead.rows)
        paths = (path for link in links for path in self._folder.names.targets(dead.file, link))
        if path := next((path for path in paths if path in self._facts.deleted), None):
            way = Remedy("restore", (Path(self._folder.name(path)),))
            return f"{dead.text}\nAnother program deleted it. {way} brings it back."
        return ""

    def _of_topic(self, file: MemoryFile) -> Iterator[Item]:
        folder, facts = self._folder, self._facts
        if topic_status(folder, file) is Status.SUPERSEDED:
            yield self._item(file, Reason.SUPERSEDED, about=Reason.SUPERSEDED)
            return
        if label := finished_label(folder, file):
            yield self._item(file, Reason.FINISHED, label)
        for code, reason in _BY_FINDING.items():
            if found := [one for one in facts.findings.get(file.path, ()) if one.code == code]:
                yield self._for_findings(file, reason, found)
        if plan := passed_plan(folder, file, facts.now):
            evidence = f"The date of this plan has passed: {clipped(mask_quote(plan[1], file.text), 300)}"
            yield self._item(file, Reason.OUTDATED, evidence, plan[1])._replace(at=plan[0])
        if parts := subjects_of(folder, file):
            yield self._item(file, Reason.OVERSIZED, _outline(file, parts))._replace(memory=parts[0])
        is_listed = any(one.text for one in listings(folder).get(file.path, ()))
        if (count := facts.passed_over.get(file.path, 0)) >= MANY_CONVERSATIONS and is_listed and not is_lasting(file):
            evidence = f"It was added to none of the {counted(count, 'conversation')} since it last changed."
            yield self._item(file, Reason.UNUSED, evidence)

    def _for_findings(self, file: MemoryFile, reason: Reason, found: Sequence[Finding]) -> Item:
        """The messages may change as the project goes on, so it is by their lines that they are settled."""
        messages = dict.fromkeys(one.message for one in found)
        lines = "\n".join(file.document.line(one.span.line) for one in found)
        item = self._item(file, reason, "\n".join(messages), f"{reason} {lines}")._replace(at=found[0].span.line)
        originals = (self._folder.files[place.path] for place in found[0].related if reason is Reason.NEAR_COPY)
        return item._replace(other=next((one for original in originals for one in statements(original)), None))

    def _pair(self, overlap: Overlap) -> Item:
        """Of two topics, the shorter is the one that would be merged into the other."""
        folder, (_, own, other) = self._folder, overlap
        files = [folder.files[one.path] for one in (own, other) if one.path in self.days]
        if len(files) == 2 and min(files, key=lambda file: (len(file.body), file.path)) is files[1]:
            own, other = other, own
        texts = sorted(map(folder.fingerprint, files)) + [other.text] * (len(files) == 1)
        evidence = "\n".join(self._quote(one) for one in (own, other))
        item = self._item(folder.files[own.path], Reason.OVERLAP, evidence)
        return item._replace(digest=digest(*texts), at=own.line, other=other)

    def _quote(self, one: Statement) -> str:
        name = self._folder.name(one.path) if one.path in self._folder.files else one.path.name
        return f"{name}:{one.line + 1}: {clipped(one.text, 400)}"

    def _item(self, file: MemoryFile, reason: Reason, evidence: str = "", about: str = "") -> Item:
        """`about` is what it is proposed for, beside the topic's text."""
        folder = self._folder
        text = digest(folder.fingerprint(file), about) if about else folder.fingerprint(file)
        return Item(TopicMemory(folder, str(file.path)), reason, self.days[file.path], evidence, text)


def _outline(file: MemoryFile, parts: Sequence[Part]) -> str:
    sections = (
        f"lines {one.line + 1}-{one.rows.stop}, {size(one.text) / 1000:.1f} kB: {clipped(one.text.splitlines()[0], 80)}"
        for one in parts[:6]
    )
    return "\n".join([f"It has {size(file.text) / 1000:.0f} kB. Its largest sections are:", *sections])
