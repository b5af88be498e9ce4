"""`restore`: brings back a deleted memory or an earlier text of one, whoever changed it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from recall_ls.app.recall.policy import Policy
from recall_ls.app.reports.history import look_for_changes, unknown_change
from recall_ls.app.workspace.request import Request
from recall_ls.app.write.change import Change, Report
from recall_ls.app.write.destinations import make_folder
from recall_ls.app.write.preview import changed_files
from recall_ls.core.advice import Advice, Remedy, joined
from recall_ls.core.errors import RecallError
from recall_ls.core.hosts.host import ARCHIVE, Location
from recall_ls.core.markdown.document import parse
from recall_ls.core.markdown.header.reading import read_header
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.names import folded
from recall_ls.core.operations import CreateFile, Plan, RenameFile
from recall_ls.core.plans.restoring import Step, Wanted, memory_file, plan_restore, present_text, removed_entries
from recall_ls.core.text.ids import is_id
from recall_ls.core.text.lines import same_lines
from recall_ls.core.text.wording import clipped, counted, listed
from recall_ls.core.upkeep.entry import quoted
from recall_ls.disk.journal import reading
from recall_ls.disk.journal.files import OTHERS, OURS, journal_files, key_of
from recall_ls.disk.journal.recording import Label

_CHANGE_ID = re.compile(r"[0-9a-f]{13}")
_TITLE = "Restore "
_SHOWN_LINES = 200
_HISTORY = Advice(Remedy("history"), " lists the changes.")
_EARLIER = "To restore an earlier text of a file, name the file and then the change."


def plan(
    request: Request, ref: str, change: str | None = None, *, since: bool = False, policy: Policy | None = None
) -> Change:
    """`ref` names a memory, which comes back as it was before `change`, or else before its last one.

    Or it is the ID of a change, and all that this deleted comes back. `since` adds what other programs deleted later.
    What `policy` withholds is left out.
    """
    past = _Past(request)
    notes: list[str] = []
    if since or (change is None and _CHANGE_ID.fullmatch(ref)):
        if change:
            raise RecallError("To bring back all that was deleted since a change, give that change's ID alone.")
        wanted = _whole(request, past, past.known(ref), notes, since=since)
    else:
        choose = _entry if is_id(ref.removeprefix("^")) and any(at.records for at in past.steps) else _file
        wanted = choose(request, past, ref, change and past.known(change))
    if policy:
        wanted = {at: _without_withheld(request.read(at), some, policy, notes) for at, some in wanted.items()}

    def intent(location: Location) -> Plan:
        return plan_restore(request.writable(location), wanted[location], past.steps[location])

    def make_folders() -> None:
        for location in wanted:
            make_folder(location)

    name, label = _names(request, wanted)
    wanted = {at: some for at, some in wanted.items() if not intent(at).is_empty}
    if not wanted:
        raise RecallError(joined(["Nothing to restore.", *(notes or ["All of that is there already."])]))
    return Change(
        request.workspace,
        Label(f"{_TITLE}{label}", needs_journal=True),
        {location: partial(intent, location) for location in wanted},
        lambda _: Report(Advice(f"Restored {name}. ", Remedy("undo"), " takes that back.")),
        f"{_TITLE}{name}",
        partial(changed_files, most=_SHOWN_LINES),
        begin=make_folders,
        notes=notes,
        results={"paths": [str(path) for path in _paths(wanted)]},
    )


class _Past:
    """All steps in the request's folders, the newest first."""

    def __init__(self, request: Request) -> None:
        self.steps: dict[Location, list[Step]] = {at: [] for at in look_for_changes(request)}
        self.titles: dict[str, str] = {}
        self._damaged: dict[str, RecallError] = {}
        keys = {at: key_of(at.path) for at in self.steps}
        for file in (file for file in journal_files() if file.kind in (*OURS, *OTHERS)):
            for at in (at for at, key in keys.items() if key == file.key):
                try:
                    header, inverses = reading.read_header(file), reading.read_steps_in(file, at.path)
                except reading.Damaged as error:
                    self._damaged[file.id] = error
                    continue
                self.titles[file.id] = header.title if header else ""
                own = (one for one in inverses if at.part_of(one.path) or one.path in (at.records, at.topic_records))
                self.steps[at] += reversed([Step(file.id, file.kind in OURS, one) for one in own])

    def known(self, id_: str) -> str:
        if id_ in self._damaged:
            raise self._damaged[id_]
        if id_ not in self.titles:
            raise unknown_change(id_)
        return id_

    def nothing(self, name: str, change: str | None) -> RecallError:
        cause = f"The change {change} has" if change else "The journal has"
        return RecallError(joined([f"{cause} no earlier text of {name}.", *map(str, self._damaged.values()), _HISTORY]))


def _whole(request: Request, past: _Past, id_: str, notes: list[str], *, since: bool) -> dict[Location, Wanted]:
    """What it deleted. Only if that is nothing are the files that it edited meant."""
    deleted: dict[Location, Wanted] = {}
    edited: dict[Location, Wanted] = {}
    stays: list[str] = []
    for at, steps in past.steps.items():
        own = [one for one in steps if one.change == id_ or (since and one.change > id_ and not one.is_ours)]
        if not own:
            continue
        folder = request.writable(at)
        files = {one.path: one for one in reversed(own) if one.is_deletion}
        entries = [(one, entry) for one in own for entry in removed_entries(folder, one)]
        if entries or any(path.suffix != ".json" for path in files):
            free = [one for one in files.values() if _is_free(folder, one, steps, notes)]
            deleted[at] = Wanted(free, entries, is_whole=True)
        edits = {one.path: one for one in own if None not in one.inverse.texts and one.path.suffix != ".json"}
        is_move = any(isinstance(one.inverse, RenameFile) for one in own)  # Its edits mend the links to the new name.
        edited[at] = Wanted([] if is_move else [*edits.values()])
        stays += (folder.name(path) for path in edits if path in folder.files and folder.files[path].is_topic)
    if not (deleted or any(one.files for one in edited.values())) or (since and not deleted):
        raise RecallError(f"Nothing to restore: the change {id_} deleted nothing. {_EARLIER}")
    if deleted and stays:
        notes.append(
            joined([f"These files were edited and not deleted, so they are not restored: {listed(stays)}.", _EARLIER])
        )
    return deleted or edited


def _is_free(folder: Collection, deletion: Step, steps: Sequence[Step], notes: list[str]) -> bool:
    """One file that cannot come back does not hold up the others. Nor does one that came back and has moved on."""
    try:
        now = present_text(folder, deletion.path)
    except RecallError as error:
        notes.append(str(error))
        return False
    if now is not None and deletion.path.suffix != ".json" and not same_lines(now, deletion.before or ""):
        notes.append(
            f"The name {folder.name(deletion.path)} now belongs to another file, so the deleted file is not restored."
        )
    return now is None and not _moved_to(deletion.path, steps)


def _file(request: Request, past: _Past, ref: str, change: str | None) -> dict[Location, Wanted]:
    location, path = _find(request, past, ref)
    folder, steps = request.writable(location), past.steps[location]
    now, name, own = present_text(folder, path), folder.name(path), list(_of_file(path, steps))
    if now is None and (to := _moved_to(path, steps)):
        advice = Advice(" ", Remedy("promote"), " brings it back.") if ARCHIVE in to.as_posix() else ""
        raise RecallError(Advice(f"{name} was not deleted: it is now {folder.name(to)}.", advice))
    if change:
        step = next((one for one in reversed(own) if one.change == change and one.before is not None), None)
    elif now is None:
        step = _last_seen(path, own)
    else:
        step = next((one for one in own if one.before is not None and not same_lines(one.before, now)), None)
        _require_unrestored(past, name, own, now)
    if step is None:
        raise past.nothing(name, change)
    return {location: Wanted([step])}


def _last_seen(path: Path, own: Sequence[Step]) -> Step | None:
    """The deletion of a file's last text. We may have missed it, if we have only seen our own writes."""
    if not own or (text := own[0].after) is None:
        return next(iter(own), None)
    deletions = (one for one in own if one.is_deletion and one.before == text)
    return next(deletions, own[0]._replace(inverse=CreateFile(path, text)))


def _without_withheld(folder: Collection, wanted: Wanted, policy: Policy, notes: list[str]) -> Wanted:
    """A preview quotes both the text that comes back and the one that it replaces."""

    def is_given(step: Step) -> bool:
        files = (memory_file(folder, step.path, step.before or ""), folder.files.get(step.path))
        obstacle = next(filter(None, (policy.obstacle(folder, file) for file in files if file)), "")
        notes.extend([f"{folder.name(step.path)} is withheld from this assistant: {obstacle}."] if obstacle else [])
        return not obstacle

    return wanted._replace(
        files=list(filter(is_given, wanted.files)), entries=[one for one in wanted.entries if is_given(one[0])]
    )


def _require_unrestored(past: _Past, name: str, own: Sequence[Step], now: str) -> None:
    """The same command, run twice, must not take itself back."""
    if own and past.titles[own[0].change].startswith(_TITLE) and same_lines(own[0].after or "", now):
        message = f"{name} has been restored already. To restore a different version, give the ID of a change too."
        raise RecallError(joined([message, _HISTORY]))


def _of_file(path: Path, steps: Sequence[Step]) -> Iterator[Step]:
    """Also from before it had this name."""
    name = path
    for step in steps:
        if isinstance(step.inverse, RenameFile):
            if step.inverse.to == name:
                return  # Until then, another file had the name.
            name = step.inverse.to if step.path == name else name
        elif step.path == name:
            yield step if name == path else step._replace(inverse=replace(step.inverse, path=path))


def _moved_to(path: Path, steps: Sequence[Step]) -> Path | None:
    """If that is the last that happened to it."""
    for step in steps:
        if isinstance(step.inverse, RenameFile) and step.inverse.to == path:
            return step.path
        if step.path == path:
            break
    return None


def _find(request: Request, past: _Past, ref: str) -> tuple[Location, Path]:
    """Among the files that the journal knows. One that was deleted comes before a namesake that is there."""
    word, paths = folded(ref.replace("\\", "/")), request.paths(ref)
    ranks: dict[tuple[Location, Path], tuple[bool, ...]] = {}
    for at, steps in past.steps.items():
        texts = {one.inverse.to: "" for one in steps if isinstance(one.inverse, RenameFile)}
        texts |= {one.path: one.after or one.before or "" for one in reversed(steps) if one.path.suffix != ".json"}
        for path, text in texts.items():
            folder = request.read(at)
            key = folder.key(path)
            names = {key, key[:-3], folder.name(path), path.name, path.stem, *read_header(text).names}
            if path in paths or word in map(folded, names):
                is_there = path in folder.files or path in folder.excluded
                is_moved = not is_there and bool(_moved_to(path, steps))
                ranks[at, path] = path not in paths, is_moved, ref not in names, is_there, ARCHIVE in key
    best = [found for found, rank in ranks.items() if rank == min(ranks.values())]
    if len(best) > 1:
        choices = listed(str(path) for _, path in best)
        raise RecallError(f"`{clipped(ref, 60)}` is ambiguous. Give the path of one of these: {choices}")
    if not best:
        raise past.nothing(f"`{clipped(ref, 60)}`", None)
    return best[0]


def _entry(request: Request, past: _Past, ref: str, change: str | None) -> dict[Location, Wanted]:
    id_ = ref.removeprefix("^")
    for at in (at for at in past.steps if at.records):
        store = request.writable(at)
        now = [tag.node.lines for tag in store.tags([id_]).get(id_, ())]
        own = [one for one in past.steps[at] if any(id_ in (text or "") for text in one.inverse.texts)]
        is_restored = bool(now and own) and past.titles[own[0].change].startswith(_TITLE)
        for step in (one for one in own if one.before and one.path.suffix != ".json" and change in (None, one.change)):
            for placed in parse(step.before or "", store.settings.attribute_labels).entries():
                if placed.node.id == id_ and (change or is_restored or placed.node.lines not in now):
                    # After a run that was cut short, only its record is missing.
                    return {at: Wanted(entries=[(step, placed)], is_whole=is_restored and not change)}
    raise past.nothing(id_, change)


def _paths(wanted: Mapping[Location, Wanted]) -> list[Path]:
    steps = (step for some in wanted.values() for step in (*some.files, *(one for one, _ in some.entries)))
    return list(dict.fromkeys(step.path for step in steps))


def _names(request: Request, wanted: Mapping[Location, Wanted]) -> tuple[str, str]:
    """For the user, and for the journal, whose titles hold no words of a memory."""
    files = [request.read(at).name(one.path) for at, some in wanted.items() for one in some.files]
    files = [name for name in files if not name.endswith(".json")]
    entries = [(step, placed.node) for some in wanted.values() for step, placed in some.entries]
    if len(files) == 1 and not entries:
        return files[0], files[0]
    if len(entries) == 1 and not files:
        step, entry = entries[0]
        return quoted(entry.text, step.before or ""), entry.id or "1 entry"
    name = " and ".join(counted(len(some), noun) for some, noun in ((files, "file"), (entries, "entry")) if some)
    return name, name
