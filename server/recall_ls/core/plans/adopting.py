"""Copies another folder's memory into this one, and on a later run what has changed there since."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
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
from recall_ls.core.files.sync_conflicts import ADOPTED_MARK, is_one_memory
from recall_ls.core.markdown.header.quoting import as_value
from recall_ls.core.markdown.links import Syntax
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.copies import topic_key
from recall_ls.core.memory.index import as_destination
from recall_ls.core.memory.listings import target_in
from recall_ls.core.memory.names import relative_link
from recall_ls.core.operations import CreateFile, Operation, Plan, rewriting, writing
from recall_ls.core.plans.adopted_index import IndexDraft, Item, items_of, split_items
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
        self.is_unrecorded = is_named and self.seen.keys().isdisjoint(self.ids.values())
        """Whether the folder has been adopted without a record of its files."""
        self.written = written if self.is_unrecorded else {}
        self.homes = {
            id_: home
            for key, record in records.data.get("topics", {}).items()
            if (home := self._existing(target.root / key))
            for id_ in origins_in(record)
        }
        self.places: dict[Path, Path] = {}
        self.kin: set[Path] = set()
        """The source's files that have been here before."""
        self.absent: set[Path] = set()
        """Those that do not come."""
        self.changes: list[Operation] = []
        self.notes: list[str] = []
        self.records: dict[str, dict[str, Any]] = {}
        self.origins: dict[Path, Origin] = {}
        self.now_seen: dict[str, str] = {}
        self.unlisted: set[Path] = set()
        """The topics here whose lines the source has taken out of its index, and keeps in their records."""

    def run(self) -> Adoption:
        self.places = {file.path: self._place(file) for file in self.files}
        present = [file for file in self.files if file.path not in self.absent]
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

    # Where each file goes

    def _place(self, file: MemoryFile) -> Path:
        id_, name = self.ids[file.path], self.source.name(file.path)
        plain = self.target.root / self.source.key(file.path)
        twin = plain.with_stem(f"{plain.stem}-adopted")
        # If it is as it was and no record has it, a namesake here is another topic.
        was_here = self.is_unrecorded or self.seen.get(id_) not in (None, digest(file.text))
        home = self.homes.get(id_) or (self._former_copy(file, plain, twin) if was_here else None)
        home = home or self._under_other_name(file)
        old = self.written.get(twin, self.written.get(plain))
        is_unchanged = self.seen.get(id_) == digest(file.text) or (old is not None and _is_copy(file, old))
        # Under another name, a topic would escape the pattern that excludes it here.
        if (home.path if home else plain) in self.target.excluded:
            self.notes.append(f"{name} is excluded here, so the other one is left behind.")
            self.absent.add(file.path)
            return plain
        is_archived = bool(home and home.is_archived_topic and not file.is_archived_topic)
        if home and not (is_archived and not is_unchanged and self._has_changed(file, home)):
            self.kin.add(file.path)
            return home.path
        if is_unchanged and not ((other := self._existing(plain)) and _is_copy(file, other.text)):
            self.notes.append(f"{name} was removed here and has not changed there, so it stays out.")
            self.now_seen[id_] = digest(file.text)
            self.absent.add(file.path)
            return plain
        if home:
            left = {one: origin for one, origin in origins_in(self._fields(home.path)).items() if one != id_}
            self.records[self.target.key(home.path)] = {FIELD: left or None}
        if not is_unchanged and (home or id_ in self.seen or old is not None):
            self.notes.append(f"{name} was {'archived' if home else 'removed'} here, and comes back since it changed.")
        if (other := self._existing(plain)) is None or _is_copy(file, other.text):
            return other.path if other else plain
        if (other := self._existing(twin)) is None:
            self.notes.append(f"{name} is taken here, so the other one becomes {twin.name}.")
        elif not _is_copy(file, other.text):
            raise RecallError(f"Both {name} and {twin.name} are taken in {self.target.root}. Rename one first.")
        return twin

    def _former_copy(self, file: MemoryFile, plain: Path, twin: Path) -> MemoryFile | None:
        """Where no record tells."""
        named = [twin, plain, *filter(None, map(self.target.names.archived_from, (twin, plain)))]
        found = [one for one in map(self._existing, named) if one and one not in self.homes.values()]
        likely = (
            one
            for one in found
            if one.path in self.written or one.path.stem == twin.stem or is_one_memory(file.text, one.text)
        )
        return next((one for one in found if _is_copy(file, one.text)), None) or next(likely, None)

    @cached_property
    def _strays(self) -> dict[str, MemoryFile]:
        """By what they say, the adopted topics here that no file of the source is known to belong to."""
        found, live = {}, set(self.ids.values())
        for one in self.target.files.values():
            origins = origins_in(self._fields(one.path))
            if (origins or self.is_unrecorded) and live.isdisjoint(origins) and not one.is_inert and one.body.strip():
                found[self.target.fingerprint(one)] = one
        return found

    def _under_other_name(self, file: MemoryFile) -> MemoryFile | None:
        """Either side may have renamed or archived a topic without a record of that."""
        one = self._strays.get(self.source.fingerprint(file)) if self._strays else None
        namesake = one and self.source.names.path_like(self.source.root / topic_key(self.target, one.path))
        return one if namesake in (None, file.path) else None

    def _has_changed(self, file: MemoryFile, home: MemoryFile) -> bool:
        return self.source.fingerprint(file) != self.target.fingerprint(home)

    def _existing(self, path: Path) -> MemoryFile | None:
        return self.target.files.get(self.target.names.path_like(path) or path) or self.target.excluded.get(path)

    def _fields(self, path: Path) -> Mapping[str, Any]:
        return self.target.topic_records.fields(self.target.key(path))

    def _origin(self, path: Path) -> Origin | None:
        return read_origin(origins_in(self._fields(self.places[path])).get(self.ids[path]))

    # Texts and records

    def _bring(self, file: MemoryFile) -> None:
        id_, to = self.ids[file.path], self.places[file.path]
        here, origin = self._existing(to), self._origin(file.path)
        if here is None:
            origin = None
            self.changes.append(_created(to, self._in_our_terms(file), file))
        elif file.path in self.kin and not (origin and self.seen.get(id_) == digest(file.text)):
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
        copy = self._existing(aside)  # While a conflict is unsettled, that copy stands for the other side.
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
            return compare(here, theirs).text if self._has_changed(file, here) else here.text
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
        mine, new, old = field_digests(self._fields(to)), field_digests(theirs), origin.record if origin else {}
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
            is_kin = item.topic in self.kin
            is_seen = not seen.isdisjoint((item.digest, short_digest(item.text))) and (is_kin or to is None)
            if is_seen or item.topic in self.absent or draft.has(item):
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
        fields = {**self._fields(path), **self.records.get(self.target.key(path), {})}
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


def _is_copy(file: MemoryFile, text: str) -> bool:
    """An earlier run may have changed its links."""
    return same_lines(file.text, text) or same_lines(file.text, text.replace("-adopted", ""))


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
