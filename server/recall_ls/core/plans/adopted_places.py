"""Tells where each file of an adopted folder goes: to its earlier copy, to a new name, or nowhere."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.origins import FIELD, digest, origins_in
from recall_ls.core.files.sync_conflicts import is_one_memory
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.copies import topic_key
from recall_ls.core.text.lines import same_lines


class Placement:
    """`is_unrecorded` says that the folder has been adopted without a record of its files."""

    def __init__(
        self,
        source: Collection,
        target: Collection,
        ids: Mapping[Path, str],
        written: Mapping[Path, str],
        *,
        is_unrecorded: bool,
    ) -> None:
        self.source, self.target, records = source, target, target.topic_records
        self.ids, self.written, self.is_unrecorded, self.seen = ids, written, is_unrecorded, records.adopted_files
        self.homes = {
            id_: home
            for key, record in records.data.get("topics", {}).items()
            if (home := self.existing(target.root / key))
            for id_ in origins_in(record)
        }
        self.kin: set[Path] = set()
        """The source's files that have been here before."""
        self.absent: set[Path] = set()
        """Those that do not come."""
        self.kept_out: dict[str, str] = {}
        """By their IDs, the digests of those that were removed here."""
        self.records: dict[str, dict[str, Any]] = {}
        """The changes to the records of archived copies whose source comes anew."""
        self.notes: list[str] = []

    def place(self, file: MemoryFile) -> Path:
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
        if home and not (is_archived and not is_unchanged and self.has_changed(file, home)):
            self.kin.add(file.path)
            return home.path
        if is_unchanged and not ((other := self.existing(plain)) and _is_copy(file, other.text)):
            self.notes.append(f"{name} was removed here and has not changed there, so it stays out.")
            self.kept_out[id_] = digest(file.text)
            self.absent.add(file.path)
            return plain
        if home:
            left = {one: origin for one, origin in origins_in(self.fields(home.path)).items() if one != id_}
            self.records[self.target.key(home.path)] = {FIELD: left or None}
        if not is_unchanged and (home or id_ in self.seen or old is not None):
            self.notes.append(f"{name} was {'archived' if home else 'removed'} here, and comes back since it changed.")
        if (other := self.existing(plain)) is None or _is_copy(file, other.text):
            return other.path if other else plain
        if (other := self.existing(twin)) is None:
            self.notes.append(f"{name} is taken here, so the other one becomes {twin.name}.")
        elif not _is_copy(file, other.text):
            raise RecallError(f"Both {name} and {twin.name} are taken in {self.target.root}. Rename one first.")
        return twin

    def _former_copy(self, file: MemoryFile, plain: Path, twin: Path) -> MemoryFile | None:
        """Where no record tells."""
        named = [twin, plain, *filter(None, map(self.target.names.archived_from, (twin, plain)))]
        found = [one for one in map(self.existing, named) if one and one not in self.homes.values()]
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
            origins = origins_in(self.fields(one.path))
            if (origins or self.is_unrecorded) and live.isdisjoint(origins) and not one.is_inert and one.body.strip():
                found[self.target.fingerprint(one)] = one
        return found

    def _under_other_name(self, file: MemoryFile) -> MemoryFile | None:
        """Either side may have renamed or archived a topic without a record of that."""
        one = self._strays.get(self.source.fingerprint(file)) if self._strays else None
        namesake = one and self.source.names.path_like(self.source.root / topic_key(self.target, one.path))
        return one if namesake in (None, file.path) else None

    def has_changed(self, file: MemoryFile, home: MemoryFile) -> bool:
        return self.source.fingerprint(file) != self.target.fingerprint(home)

    def existing(self, path: Path) -> MemoryFile | None:
        return self.target.files.get(self.target.names.path_like(path) or path) or self.target.excluded.get(path)

    def fields(self, path: Path) -> Mapping[str, Any]:
        return self.target.topic_records.fields(self.target.key(path))


def _is_copy(file: MemoryFile, text: str) -> bool:
    """An earlier run may have changed its links."""
    return same_lines(file.text, text) or same_lines(file.text, text.replace("-adopted", ""))
