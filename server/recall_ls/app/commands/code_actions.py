"""What can be done at a place in an editor.

An offer holds an intent and no edits. It is planned when it is chosen, against the text as it is then.
"""

from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from recall_ls.app.check.checker import Checker
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.app.write.change import Change, Report
from recall_ls.app.write.preview import Paragraphs, changed_files, compared
from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import MemoryFile
from recall_ls.core.findings import Finding
from recall_ls.core.fixes import Fix
from recall_ls.core.hosts.host import Location
from recall_ls.core.markdown.document import Placed
from recall_ls.core.markdown.nodes import Entry
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.extracts import extract_at, outline_of
from recall_ls.core.memory.index import trimmed_line
from recall_ls.core.memory.listings import listings
from recall_ls.core.operations import Plan
from recall_ls.core.plans.actions import SNOOZE_DAYS, Action
from recall_ls.core.plans.anchor import Anchor, anchor, find
from recall_ls.core.plans.tagging import untagged_in
from recall_ls.core.plans.withholding import require_live
from recall_ls.core.rules.definition import Context
from recall_ls.core.rules.entries.untagged_entry import TAG_FILE, untagged_entry
from recall_ls.core.rules.registry import check_file, fixes_of
from recall_ls.core.text.wording import counted
from recall_ls.core.upkeep.entry import EntryMemory
from recall_ls.core.upkeep.memory import Memory
from recall_ls.core.upkeep.topic import TopicMemory
from recall_ls.disk.journal.recording import Label

MOST_FINDINGS = 20
"""A larger selection gets the fixes of its first findings only."""


class Offer(NamedTuple):
    title: str
    arguments: dict[str, Any]
    command: str = "fix"
    finding: Finding | None = None
    """The one that it mends."""
    preferred: bool = False


class Actions:
    def __init__(self, workspace: Workspace, checker: Checker) -> None:
        self._workspace = workspace
        self._checker = checker

    def fixes(self, collection: Collection, file: MemoryFile, first: int, last: int) -> list[Offer]:
        """The fixes of the findings on lines `first` to `last`, and elsewhere in the entries on those lines."""
        for line, node, _ in file.document.nodes_between(first, last) if file.gets_ids else ():
            first, last = min(first, line), max(last, line + len(node.lines) - 1)
        here = (finding for finding in self._checker.file(collection, file) if first <= finding.span.line <= last)
        context = self._checker.context(collection)
        single: dict[tuple[str, int], Offer] = {}
        bulk: dict[str, Offer] = {}
        for finding in islice(here, MOST_FINDINGS):
            for key, fix in _fixes(file, finding, context):
                arguments: dict[str, Any] = {"path": str(file.path), "key": key, **_root(collection)}
                if isinstance(fix.plan, str):
                    paths = {name: str(path) for name, path in fix.paths.items()}
                    bulk.setdefault(key, Offer(fix.title, _root(collection) | paths, fix.plan, finding))
                elif fix.preview:
                    bulk.setdefault(key, Offer(fix.title, arguments, "settle", finding, fix.preferred))
                elif fix.in_bulk:
                    bulk.setdefault(key, Offer(fix.title, arguments, finding=finding))
                else:
                    arguments |= anchor(file.text, finding.span.line)._asdict()
                    single.setdefault(
                        (key, finding.span.line), Offer(fix.title, arguments, "fix", finding, fix.preferred)
                    )
        if len({offer.title for offer in single.values()}) < len(single):
            single = {key: one._replace(title=f"{one.title} (line {key[1] + 1})") for key, one in single.items()}
        return [*single.values(), *bulk.values()]

    def upkeep(self, collection: Collection, file: MemoryFile, first: int, last: int) -> list[Offer]:
        actions = dict(_memories_at(collection, file, first, last))
        root = _root(collection)

        def name(some: list[Memory]) -> str:
            return f"this {some[0].noun}" if len(actions) == 1 else counted(len(some), some[0].noun)

        offers = []
        for action in Action:
            if some := [one for one, useful in actions.items() if action in useful]:
                title = some[0].wording(action).offer.format(some=name(some), days=counted(SNOOZE_DAYS, "day"))
                decisions = [{"id": one.id, "action": action.value} for one in some]
                offers.append(Offer(title, root | {"decisions": decisions}))
        if topics := [one for one in actions if one.whole_files]:
            offers.append(Offer(f"Forget {name(topics)}…", root | {"refs": [one.id for one in topics]}, "forget"))
        return offers

    def extraction(self, collection: Collection, file: MemoryFile, line: int) -> list[Offer]:
        try:
            require_live(collection, file, "extract from")
            first = extract_at(collection, file, line).rows.start
        except RecallError:
            return []
        outline = outline_of(file)
        part = "section" if first in outline.headings else "list item" if outline.is_item(first) else "paragraph"
        place = {"path": str(file.path), "line": first + 1, **anchor(file.text, first)._asdict()}
        return [Offer(f"Extract this {part} to a topic…", _root(collection) | place, "extract")]

    def tag_file(self, file: MemoryFile) -> list[Offer]:
        arguments = {"path": str(file.path), "key": f"{untagged_entry.code}: {TAG_FILE}"}
        return [Offer(TAG_FILE, arguments)] if file.gets_ids and untagged_in(file) else []

    def plan(self, location: Location, path: Path, key: str, at: Anchor | None) -> Change:
        """The fix that an offer named."""
        chosen = Fix("", Plan)

        def intent() -> Plan:
            nonlocal chosen
            collection = self._workspace.writable(location)
            self._checker.find_moved(collection)
            if file := collection.file_or_copy(path):
                context, line = self._checker.context(collection), find(file.text, at) if at else None
                for finding in check_file(file, context):
                    if key.startswith(finding.code) and (at is None or finding.span.line == line):
                        fix = dict(_fixes(file, finding, context)).get(key)
                        if fix and callable(fix.plan) and (fix.in_bulk or bool(fix.preview)) == (at is None):
                            chosen = fix
                            return fix.plan()
                if at is None and key.endswith(TAG_FILE):
                    return Plan()
            raise RecallError(
                f"That line of {path.name} has changed since the action was offered. Nothing was written."
            )

        title = key.partition(": ")[2].rstrip("…").replace("this copy", path.name)
        label = Label(f"Fix {key.partition(':')[0]} in {path.name}")

        def describe(plans: Mapping[Location, Plan]) -> Paragraphs:
            return [compared(chosen.preview) if chosen.preview else [], *changed_files(plans)]

        return Change(self._workspace, label, {location: intent}, lambda _: Report(chosen.done), title, describe)


def _root(collection: Collection) -> dict[str, Any]:
    """The project, where it is known, is what a change is filed under and what its remedies are for."""
    return {"root": str(collection.location.project or collection.root)}


def _memories_at(
    collection: Collection, file: MemoryFile, first: int, last: int
) -> Iterator[tuple[Memory, list[Action]]]:
    """The open topic, or else the entries or the index's topics on those lines. Each comes with its actions."""
    if (topic := TopicMemory.of(collection, file)) is not None:
        yield topic, topic.actions
    for path, lines in listings(collection).items() if file is collection.index else ():
        here = [one for one in lines if first <= one.line <= last]
        if here and (topic := TopicMemory.of(collection, collection.files[path])):
            yield topic, [*topic.actions, *[Action.TRIM] * any(trimmed_line(one.text) for one in here)]
    for line, node, headings in file.document.nodes_between(first, last) if file.gets_ids else ():
        if isinstance(node, Entry) and node.id and node.id not in collection.duplicates and not node.unsettled:
            entry = EntryMemory(collection, node.id, (file, Placed(line, node, headings)))
            yield from [(entry, entry.actions)] if entry.actions else []


def _fixes(file: MemoryFile, finding: Finding, context: Context) -> Iterator[tuple[str, Fix]]:
    """Those that can be applied, each under a key that finds it again after the text has changed."""
    return ((f"{finding.code}: {fix.title}", fix) for fix in fixes_of(finding, file, context) if not fix.obstacle)
