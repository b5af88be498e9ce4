"""Keeps the versions of memory files that we see, and puts other programs' changes in the journal."""

import logging
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from recall_ls.app.workspace.workspace import Look, Workspace
from recall_ls.core.errors import RecallError
from recall_ls.core.hosts.host import Location
from recall_ls.core.hosts.registry import HOSTS
from recall_ls.core.memory.versions import StepId, Version, compare
from recall_ls.core.operations import CreateFile, Operation
from recall_ls.disk.discovery import Discovery, Scope
from recall_ls.disk.drafts import remove_drafts
from recall_ls.disk.journal.files import OURS, JournalFile, journal_files, key_of, make_journal, new_id, prune
from recall_ls.disk.journal.reading import Damaged, read_steps_in
from recall_ls.disk.journal.recording import record_others
from recall_ls.disk.journal.seen import Seen, read_seen, renew, seen_file, seen_folders, write_seen
from recall_ls.disk.lock import locked
from recall_ls.disk.paths import real
from recall_ls.disk.reader import MIB

MOST_KEPT = 32 * MIB
"""Of one folder, in characters. The largest files are left out."""
_WAIT_SECONDS = 0.25
"""A process of ours that holds the lock for longer is writing, and looks for itself."""


def keep_versions(workspace: Workspace, location: Location, look: Look = Look.EVERYTHING, *, begin: bool) -> None:
    """Without `begin`, a folder that we have not seen stays so. It never fails: the next look makes up for this one."""
    with _quietly():
        if location.host.is_read_only or (file := seen_file(location.path)) is None or not (begin or file.exists()):
            return
        seen = read_seen(file, location.path)
        now = _versions(workspace, location, look, seen)
        if seen and _is_current(seen, now) and all(one.id in seen.own for one in own_files(location)):
            renew(file)
        elif seen or now:
            with locked(location.path, _WAIT_SECONDS) if location.path.is_dir() else nullcontext():
                _record(workspace, location, file, None)


def catch_up(workspace: Workspace, location: Location, before: str | None = None) -> None:
    """As `keep_versions`, for a writer that holds the lock. `before` is the ID of the change that it will make."""
    with _quietly():
        if (file := seen_file(location.path)) and file.exists():
            _record(workspace, location, file, before)


def take_vanished(location: Location) -> Mapping[Path, str]:
    """The files that other programs have deleted since this was last asked, each with the ID of the change."""
    with _quietly():
        if (file := seen_file(location.path)) and (seen := read_seen(file)) and seen.vanished:
            with locked(file.parent, _WAIT_SECONDS):
                if seen := read_seen(file, location.path):
                    write_seen(file, seen._replace(vanished={}))
                    return seen.vanished
    return {}


def vanished_folders(discovery: Discovery, scope: Scope) -> list[Location]:
    """Those in the project that we have seen, and that are no longer found."""
    hosts, found = {host.id: host for host in HOSTS}, []
    for folder, id_ in seen_folders() if scope.start else ():
        if (host := hosts.get(id_)) and (host.records or not discovery.given) and (project := host.project_of(folder)):
            location = Location(folder, host, scope.start, project)
            if scope.start and scope.start.is_relative_to(real(project)) and location not in scope.locations:
                is_there = host.has(discovery.system, folder) and discovery.holds_memory(location)
                found += [] if is_there else [location]
    return found


def _record(workspace: Workspace, location: Location, file: Path, before: str | None) -> None:
    with locked(make_journal(file.parent), _WAIT_SECONDS):  # A folder that is gone has no lock of its own.
        seen, own = read_seen(file, location.path), own_files(location)
        now = _versions(workspace, location, Look.EVERYTHING, seen)
        known = seen or Seen(location.path, location.host.id, now, {one.id: [] for one in own})
        versions, inverses, awaited = compare(known.versions, _own_steps(location, own, known), now)
        id_ = new_id(just_before=before)
        gone = {one.path: id_ for one in inverses if isinstance(one, CreateFile)}
        new = known._replace(
            versions=versions,
            own={one.id: sorted(step for change, step in awaited if change == one.id) for one in own},
            vanished={path: change for path, change in {**known.vanished, **gone}.items() if path not in versions},
        )
        if new == seen:
            return
        remove_drafts([file.parent])
        change = record_others(id_, location.path, inverses, workspace.now()) if inverses else None
        try:
            write_seen(file, new)
        except OSError:
            if change:  # The next look would record it again.
                change.unlink()
            raise
    if inverses or not seen:
        prune(id_)


def _versions(workspace: Workspace, location: Location, look: Look, seen: Seen | None) -> dict[Path, Version]:
    """The files on disk. One that cannot be read or listed counts as it was last seen."""
    collection, contents = workspace.on_disk(location, look)
    if any(config.blocker for config in collection.configs.values()):
        raise RecallError(
            f"The settings for {location.path} cannot be read, so it is unknown which files they exclude."
        )
    old, room = seen.versions if seen else {}, MOST_KEPT
    now = {path: one for path, one in old.items() if path not in contents and not _is_gone(path)}
    for path, content in sorted(contents.items(), key=lambda pair: len(pair[1].text)):
        room -= 0 if path in collection.excluded else len(content.text)
        if path in collection.excluded or room < 0:
            now[path] = Version()
        elif not content.problem:
            now[path] = Version(content.text, content.encoding, _mode(path), content.modified or None)
        elif path.suffix.lower() in (".md", ".json"):
            now[path] = old.get(path, Version())
    return now


def _is_current(seen: Seen, now: Mapping[Path, Version]) -> bool:
    old = seen.versions
    return old.keys() == now.keys() and all(old[path].is_still(one) for path, one in now.items())


def _mode(path: Path) -> int | None:
    with suppress(OSError):
        return stat.S_IMODE(path.stat().st_mode)
    return None


def _is_gone(path: Path) -> bool:
    try:
        path.lstat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def own_files(location: Location) -> list[JournalFile]:
    """The oldest first."""
    key = key_of(location.path)
    return [file for file in reversed(journal_files()) if file.key == key and file.kind in OURS]


def _own_steps(location: Location, files: list[JournalFile], seen: Seen) -> dict[StepId, Operation]:
    steps: dict[StepId, Operation] = {}
    for file in files:
        if (awaited := seen.own.get(file.id)) != []:
            with suppress(Damaged):
                numbered = enumerate(read_steps_in(file, location.path))
                steps |= {(file.id, at): one for at, one in numbered if awaited is None or at in awaited}
    return steps


@contextmanager
def _quietly() -> Iterator[None]:
    try:
        yield
    except (OSError, RecallError) as error:
        logging.getLogger(__name__).debug("No versions were kept: %s", error)
