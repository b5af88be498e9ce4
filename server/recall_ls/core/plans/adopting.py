"""Copies another folder's memory into this one, and on a later run what has changed there since."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from recall_ls.core.errors import RecallError
from recall_ls.core.files.comparing import compare, keeps_header, with_stamps_of
from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.kinds import Role
from recall_ls.core.files.origins import (
    FIELD,
    Origin,
    digest,
    field_digests,
    line_digests,
    origins_in,
    read_origin,
    short_digest,
)
from recall_ls.core.files.sync_conflicts import ADOPTED_MARK
from recall_ls.core.markdown.header.quoting import as_value
from recall_ls.core.markdown.links import Syntax
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.index import as_destination
from recall_ls.core.memory.listings import target_in
from recall_ls.core.memory.names import relative_link
from recall_ls.core.operations import CreateFile, Operation, Plan, rewriting, writing
from recall_ls.core.plans.adopted_index import IndexDraft, Item, items_of, split_items
from recall_ls.core.plans.adopted_places import Placement
from recall_ls.core.plans.relinking import retargeted
from recall_ls.core.text import edits
from recall_ls.core.text.lines import line_counts, line_end_of, same_lines, split_lines
from recall_ls.core.text.merging import merged


class Adoption(NamedTuple):
    plan: Plan
    notes: list[str]
    """On what does not simply come."""
    unfit: list[str]
    """The index lines for which there is no room."""


def plan_adoption(source: Collection, target: Collection, address: Path, written: Mapping[Path, str]) -> Adoption:
    """`address` is where the source really is. `written` has the texts that the journal shows earlier runs wrote."""
    return _Adopter(source, target, address, written).run()


class _Adopter:
    def __init__(self, source: Collection, target: Collection, address: Path, written: Mapping[Path, str]) -> None:
        self.source, self.target, records = source, target, target.topic_records
        files = {path: file for path, file in {**source.files, **source.excluded}.items() if not file.problem}
        self.ids = {path: digest(str(address), source.key(path)) for path in files}
        self.index = files.get(source.index.path) if source.index and target.index and target.host.index else None
        self.files = [file for file in files.values() if file is not self.index]
        self.seen = records.adopted_files
        """For each file the digest of its text, which outlasts the file here. For the index, those of its notes."""
        short = "/".join(source.root.parts[-2:])
        self.name = short if source.root.parent.parent.name == "projects" else str(source.root)
        is_named = not {short, self.name}.isdisjoint(records.adopted)
        is_unrecorded = is_named and self.seen.keys().isdisjoint(self.ids.values())
        self.written = written if is_unrecorded else {}
        self.placement = Placement(source, target, self.ids, self.written, is_unrecorded=is_unrecorded)
        self.places = {file.path: self.placement.place(file) for file in self.files}
        self.changes: list[Operation] = []
        self.notes = [*self.placement.notes]
        self.records = dict(self.placement.records)
        self.origins: dict[Path, Origin] = {}
        self.now_seen = dict(self.placement.kept_out)
        self.unlisted: set[Path] = set()
        """The topics here whose lines the source has taken out of its index, and keeps in their records."""

    def run(self) -> Adoption:
        present = [file for file in self.files if file.path not in self.placement.absent]
        for file in present:
            self._bring(file)
        unfit = self._bring_index()
        for path, origin in self.origins.items():
            key = self.target.key(self.places[path])
            record = self.records.setdefault(key, {})
            known = record.get(FIELD) or origins_in(self.target.topic_records.fields(key))
            record[FIELD] = {**known, self.ids[path]: origin.to_json()}
        records, at = self.target.topic_records, self.target.location.topic_records
        # The records come last, so a run that is cut short is planned again from the same earlier state.
        if at and (text := records.patched(self.records, self.name, adopted_files=self.now_seen)):
            self.changes.append(writing(at, records.text, text))
        return Adoption(Plan(tuple(self.changes), in_order=True), self.notes, [item.text for item in unfit])

    # Texts and records

    def _origin(self, path: Path) -> Origin | None:
        return read_origin(origins_in(self.placement.fields(self.places[path])).get(self.ids[path]))

    def _bring(self, file: MemoryFile) -> None:
        id_, to = self.ids[file.path], self.places[file.path]
        here, origin = self.placement.existing(to), self._origin(file.path)
        if here is None:
            origin = None
            self.changes.append(_created(to, self._in_our_terms(file), file))
        elif file.path in self.placement.kin and not (origin and self.seen.get(id_) == digest(file.text)):
            first = self.written.get(to)
            if not self._update(file, here, origin or (None if first is None else Origin(line_digests(first)))):
                return
        theirs = self.source.topic_records.fields(self.source.key(file.path))
        if here is None or here.is_archived_topic == file.is_archived_topic:
            self._bring_record(theirs, to, origin)
        self.now_seen[id_] = digest(file.text)
        self.origins[file.path] = Origin(
            line_digests(file.text), origin.listed if origin else (), field_digests(theirs)
        )

    def _update(self, file: MemoryFile, here: MemoryFile, origin: Origin | None) -> bool:
        """Returns False if what has changed there must wait for a later run."""
        name, theirs = self.target.name(here.path), self._in_our_terms(file)
        aside = here.path.with_stem(here.path.stem + ADOPTED_MARK)
        copy = self.placement.existing(aside)  # While a conflict is unsettled, that copy stands for the other side.
        ours = copy or here
        if ours.role is Role.GENERATED:
            return True
        text = None if ours.problem else self._merged(file, ours, theirs, origin)
        if text is not None:
            if not same_lines(text, ours.text):
                self.changes.append(replace(rewriting(ours.path, ours.text, text), is_news=True))
                if not same_lines(text, theirs):
                    self.notes.append(f"{self.target.name(ours.path)} has changed on both sides, and is merged.")
        elif copy or ours.problem:
            cause = ours.problem or "has changed on both sides"
            self.notes.append(f"{self.target.name(ours.path)} {cause}, so the other one is left behind.")
            return False
        else:
            self.changes.append(_created(aside, theirs, file))
            self.notes.append(
                f"{name} has changed on both sides, and cannot be merged. It stays as it is, and the other text is "
                f"kept as {aside.name}. Move what is right into {name}, and delete that copy."
            )
        return True

    def _merged(self, file: MemoryFile, here: MemoryFile, theirs: str, origin: Origin | None) -> str | None:
        if origin is None:
            return compare(here, theirs).text if self.placement.has_changed(file, here) else here.text
        unlinked = self._in_their_terms(here)
        spellings = (file.text, theirs), (theirs, theirs), (here.text, here.text), (unlinked, here.text)
        base = origin.text(pair for both in spellings for pair in zip(*map(split_lines, both), strict=True))
        theirs = line_end_of(here.text, line_end_of(theirs)).join(split_lines(theirs))
        if same_lines(base, here.text) or self.seen.get(self.ids[file.path]) == digest(unlinked):
            return theirs
        theirs = with_stamps_of(here.text, theirs)
        old, mine, others = map(line_counts, (base, here.text, theirs))
        old_order, my_order, their_order = ([*(lines & old & mine & others)] for lines in (old, mine, others))
        if others - old <= mine - old and old - others <= old - mine and their_order in (old_order, my_order):
            return here.text
        text = merged(base, here.text, theirs)
        if text is None or not keeps_header(text, here.text, theirs):
            return None
        # Where both sides have added the same words among others, they would stand there twice.
        return None if any(map(str.isalnum, "".join(line_counts(text) - (mine | others)))) else text

    def _bring_record(self, theirs: Mapping[str, Any], to: Path, origin: Origin | None) -> None:
        """A field follows the source unless it has been changed here."""
        mine, new, old = (
            field_digests(self.placement.fields(to)),
            field_digests(theirs),
            origin.record if origin else {},
        )
        if origin or not mine:
            due = {
                name: theirs.get(name) for name in {**old, **new} if new.get(name) != old.get(name) == mine.get(name)
            }
            self.records.setdefault(self.target.key(to), {}).update(due)
            self.unlisted.update([to] if origin and due.get("index_line") else [])

    def _in_our_terms(self, file: MemoryFile) -> str:
        root = self.source.root
        return _relinked(self.source, file, {old: root / self.target.key(new) for old, new in self.places.items()})

    def _in_their_terms(self, file: MemoryFile) -> str:
        root = self.target.root
        return _relinked(self.target, file, {new: root / self.source.key(old) for old, new in self.places.items()})

    # The index

    def _bring_index(self) -> list[Item]:
        """Returns the items that do not fit. They do not count as seen, and so come once there is room."""
        source, target, theirs, ours = self.source, self.target, self.source.index, self.target.index
        if theirs is None or theirs.problem:
            return []
        items = items_of(source, theirs, here=self._in_our_terms(theirs), there=theirs.text)
        unfit: list[Item] = []
        if self.index and ours:
            if ours.problem:
                raise RecallError(f"{ours.path} {ours.problem}, so it gets no line.")
            draft = IndexDraft(target, ours, items_of(target, ours, here=ours.text, there=self._in_their_terms(ours)))
            self._merge_index(draft, items, set(self._seen_items(theirs, ours)))
            self.changes += [rewriting(ours.path, ours.text, draft.text)] if draft.text != ours.text else []
            unfit = draft.unfit
        if target.host.index:
            self.origins.pop(theirs.path, None)
            self._note_items(theirs, items, unfit)
        return unfit

    def _seen_items(self, theirs: MemoryFile, ours: MemoryFile) -> Iterator[str]:
        yield from self.seen.get(self.ids[theirs.path], "").split()
        yield from (one for origin in self.origins.values() for one in origin.listed)
        yield from (short_digest(text) for _, text in split_items(self.written.get(ours.path, "")))

    def _merge_index(self, draft: IndexDraft, items: list[Item], seen: set[str]) -> None:
        outdated = seen - {item.digest for item in items}
        listed = {one.topic for one in draft.items}
        for item in items:
            to = self.places.get(item.topic) if item.topic else None
            is_kin = item.topic in self.placement.kin
            is_seen = not seen.isdisjoint((item.digest, short_digest(item.text))) and (is_kin or to is None)
            if is_seen or item.topic in self.placement.absent or draft.has(item):
                continue
            if old := draft.earlier_version(item, to, outdated):
                draft.replace(old, item)
            elif is_kin and to in listed:
                self.notes.append(f"{self.target.name(to or Path())} keeps its index line. The other is: {item.text}")
            elif not (is_kin and to and self._is_retired(to)):
                draft.add(item)
        for one in (one for one in draft.items if one.topic in self.unlisted and one.digest in outdated):
            draft.replace(one, None)

    def _is_retired(self, path: Path) -> bool:
        """Whether a topic has no index line here on purpose."""
        fields = {**self.placement.fields(path), **self.records.get(self.target.key(path), {})}
        return bool(fields.get("demoted") or fields.get("index_line")) or self.target.files[path].is_archived_topic

    def _note_items(self, index: MemoryFile, items: list[Item], unfit: list[Item]) -> None:
        """A topic's items are noted in its own record. What an unfit item would replace stays known."""
        waiting = {item.topic for item in unfit}
        for path, origin in self.origins.items():
            own = (item.digest for item in items if item.topic == path and item not in unfit)
            self.origins[path] = origin._replace(listed=_distinct(*origin.listed * (path in waiting), *own))
        id_ = self.ids[index.path]
        notes = (item.digest for item in items if item.topic not in self.places and item not in unfit)
        earlier = self.seen.get(id_, "").split() if None in waiting else []
        self.now_seen[id_] = " ".join(_distinct(*earlier, *notes))


def _distinct(*digests: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(digests))


def _created(path: Path, text: str, like: MemoryFile) -> CreateFile:
    return CreateFile(path, text, like.content.encoding, modified=like.content.modified)


def _relinked(folder: Collection, file: MemoryFile, moves: Mapping[Path, Path]) -> str:
    """Its links follow the files that have another name on the other side, and so does its own `name`."""
    name, home = file.header.field("name"), moves.get(file.path, file.path)
    is_renamed = home.stem != file.path.stem and name and name.text == file.path.stem
    changes = [file.offsets.edit(name.start, name.end, as_value(home.stem))] if name and is_renamed else []
    for link in folder.all_links(file):
        if (old := target_in(folder, file, link)) is None:
            continue
        new, line = moves.get(old, old), file.document.line(link.span.line)
        if link.syntax is Syntax.PATH and (new != old or home.parent != file.folder):
            changes += retargeted(line, link, as_destination(relative_link(home, new)))
        elif new.stem != old.stem:
            changes += retargeted(line, link, folder.key(old.with_name(new.name))[:-3])
    return edits.apply_edits(file.text, changes)
