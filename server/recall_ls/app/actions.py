"""What can be done at a place in an editor.

An offer holds an intent and no edits. It is planned when it is chosen, against the text as it is then.
"""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from recall_ls.app.checking import Checker
from recall_ls.app.commit import Editor, commit
from recall_ls.app.tagging import new_ids
from recall_ls.app.workspace import Home, Workspace
from recall_ls.core.errors import RecallError
from recall_ls.core.findings import Finding, Fix
from recall_ls.core.markdown.nodes import Entry
from recall_ls.core.memory.collection import MemoryFile, Store
from recall_ls.core.memory.review import status_of
from recall_ls.core.plans import FileChange, Plan
from recall_ls.core.plans.anchor import Anchor, anchor, find
from recall_ls.core.plans.repairs import Repair, archive_untagged, repairs
from recall_ls.core.plans.tagging import plan_tagging, survey, untagged_in
from recall_ls.core.plans.upkeep import SNOOZE_DAYS, Action, useful_actions
from recall_ls.core.text.ids import respelled
from recall_ls.core.text.wording import counted
from recall_ls.disk.hosts import TopicLocation

MOST_FINDINGS = 20
"""A larger selection gets the fixes of its first findings only."""

TAG_FILE = "tag-file"
_ARCHIVE_COPY = "archive-copy"
_UPKEEP_TITLES = {
    Action.KEEP: "Keep {} (mark as reviewed)",
    Action.PIN: "Pin {}",
    Action.UNPIN: "Unpin {}",
    Action.SNOOZE: f"Snooze {{}} for {SNOOZE_DAYS} days",
    Action.DEMOTE: "Demote {} to the inbox",
    Action.ARCHIVE: "Archive {}",
    Action.SUPERSEDE: "Supersede {}",
}


class Job(Enum):
    FIX = auto()
    UPKEEP = auto()
    INIT_IDS = auto()
    MIGRATE = auto()


class Offer(NamedTuple):
    title: str
    job: Job
    arguments: dict[str, Any]
    finding: Finding | None = None
    """The one that it mends."""
    preferred: bool = False


class Actions:
    def __init__(self, workspace: Workspace, checker: Checker) -> None:
        self._workspace = workspace
        self._checker = checker

    def fixes(self, home: Home, project: Path | None, path: Path, first: int, last: int) -> list[Offer]:
        """The fixes of the findings on lines `first` to `last`, and elsewhere in the entries on those lines."""
        findings = self._checker.file(home, project, path)
        if isinstance(home, TopicLocation):
            topic = self._workspace.topics(home, project, fresh=False).files.get(path)
            here = [finding for finding in findings if first <= finding.span.line <= last][:MOST_FINDINGS]
            return [offer for finding in here if topic for offer in _text_fixes(path, topic.text, finding)]
        store = self._workspace.store(home, fresh=False)
        file = store.files.get(path)
        if file is None or not file.tier.gets_ids:
            return []
        lines = {
            line + row for line, node, _ in file.document.nodes_between(first, last) for row in range(len(node.lines))
        }
        here = list(islice((finding for finding in findings if finding.span.line in lines), MOST_FINDINGS))
        one_per_line = {(finding.span.line, finding.code): finding for finding in here}.values()
        offers = [offer for finding in one_per_line for offer in _own_fixes(store, file, finding)]
        if len({offer.title for offer in offers}) < len(offers):
            offers = [o._replace(title=f"{o.title} (line {o.finding.span.line + 1})") for o in offers if o.finding]
        return [*offers, *_bulk_fixes(store, file, here)]

    def upkeep(self, root: Path, path: Path, first: int, last: int) -> list[Offer]:
        store = self._workspace.store(root, fresh=False)
        file = store.files.get(path)
        ids: dict[Action, list[str]] = {action: [] for action in Action}
        for _, node, headings in file.document.nodes_between(first, last) if file and file.tier.gets_ids else ():
            if file and isinstance(node, Entry) and node.id and node.id not in store.duplicates and not node.unsettled:
                status = status_of(node, headings, file.tier, store.records)
                for action in useful_actions(file.tier, status, store.records.get(node.id)):
                    ids[action].append(node.id)
        alone = len({id_ for some in ids.values() for id_ in some}) == 1
        return [
            Offer(
                _UPKEEP_TITLES[action].format("this entry" if alone else counted(len(some), "entry")),
                Job.UPKEEP,
                _upkeep_arguments(store, action, some),
            )
            for action, some in ids.items()
            if some
        ]

    def tag_file(self, root: Path, path: Path) -> list[Offer]:
        file = self._workspace.store(root, fresh=False).files.get(path)
        return [_tag_file(file)] if file and file.tier.gets_ids and untagged_in(file) else []

    def run(self, home: Home, project: Path | None, path: Path, key: str, at: Anchor | None, editor: Editor) -> None:
        """Does the `Job.FIX` of an offer."""

        def plan() -> Plan:
            if isinstance(home, TopicLocation):
                return self._plan_text_fix(home, project, path, key, at)
            return _plan_repair(self._workspace.writable_store(home), path, key, at)

        commit(self._workspace, home.path if isinstance(home, TopicLocation) else home, plan, editor).require_success()

    def _plan_text_fix(
        self, home: TopicLocation, project: Path | None, path: Path, key: str, at: Anchor | None
    ) -> Plan:
        folder = self._workspace.topics(home, project)
        line = find(folder.files[path].text, at) if at and path in folder.files else None
        for finding in self._checker.file(home, project, path):
            for fix in finding.fixes:
                if finding.span.line == line and _key(finding, fix) == key:
                    target = folder.files.get(fix.path)
                    return Plan((FileChange(fix.path, target.text if target else None, fix.edits, resave=fix.resave),))
        raise _outdated(path)


def _text_fixes(path: Path, text: str, finding: Finding) -> Iterator[Offer]:
    for fix in finding.fixes:
        arguments = _fix_arguments(path, _key(finding, fix), anchor(text, finding.span.line))
        yield Offer(fix.title, Job.FIX, arguments, finding, preferred=len(finding.fixes) == 1)


def _own_fixes(store: Store, file: MemoryFile, finding: Finding) -> Iterator[Offer]:
    line, text = finding.span.line, file.text
    for repair in _repairs_at(store, file, line):
        if repair.code == finding.code:
            arguments = _fix_arguments(file.path, repair.key, anchor(text, line))
            yield Offer(repair.title, Job.FIX, arguments, finding, repair.preferred)
    if finding.code == "duplicate-entry" and (entry := _entry_at(file, line)):
        if entry.id:
            yield Offer("Archive this copy", Job.UPKEEP, _upkeep_arguments(store, Action.ARCHIVE, [entry.id]), finding)
        else:
            yield Offer(
                "Archive this copy", Job.FIX, _fix_arguments(file.path, _ARCHIVE_COPY, anchor(text, line)), finding
            )


def _bulk_fixes(store: Store, file: MemoryFile, findings: Sequence[Finding]) -> Iterator[Offer]:
    root = {"root": str(store.root)}
    if untagged := next((finding for finding in findings if finding.code == "untagged-entry"), None):
        yield _tag_file(file)._replace(finding=untagged)
        yield Offer("Tag all entries in the store…", Job.INIT_IDS, root, untagged)
    for finding in findings:
        line, start, end = finding.span
        if finding.code == "malformed-id" and respelled(file.document.line(line)[start + 1 : end]):
            yield Offer("Migrate the store's drifted IDs…", Job.MIGRATE, root, finding)
            break


def _plan_repair(store: Store, path: Path, key: str, at: Anchor | None) -> Plan:
    file = store.files.get(path)
    if file and file.tier.gets_ids:
        if key == TAG_FILE:
            return plan_tagging(store, [path], survey(store, [file], new_ids(store)).taggings)
        if at and (line := find(file.text, at)) is not None:
            if key == _ARCHIVE_COPY and file.tier.is_live and (entry := _entry_at(file, line)) and not entry.id:
                return archive_untagged(store, file, line, entry)
            if repair := next((repair for repair in _repairs_at(store, file, line) if repair.key == key), None):
                return repair.plan(new_ids(store))
    raise _outdated(path)


def _repairs_at(store: Store, file: MemoryFile, line: int) -> Iterator[Repair]:
    for placed in file.document.nodes_between(line, line):
        yield from (repair for repair in repairs(store, file, placed) if repair.line == line)


def _entry_at(file: MemoryFile, line: int) -> Entry | None:
    starting = (node for first, node, _ in file.document.nodes_between(line, line) if first == line)
    return next((node for node in starting if isinstance(node, Entry)), None)


def _tag_file(file: MemoryFile) -> Offer:
    return Offer("Tag all entries in this file", Job.FIX, _fix_arguments(file.path, TAG_FILE, None))


def _fix_arguments(path: Path, key: str, at: Anchor | None) -> dict[str, Any]:
    return {"path": str(path), "key": key} | (at._asdict() if at else {})


def _upkeep_arguments(store: Store, action: Action, ids: list[str]) -> dict[str, Any]:
    return {"root": str(store.root), "decisions": [{"id": id_, "action": action.value} for id_ in ids]}


def _key(finding: Finding, fix: Fix) -> str:
    return f"{finding.code}: {fix.title}"


def _outdated(path: Path) -> RecallError:
    return RecallError(f"That line of {path.name} has changed since the action was offered. Nothing was written.")
