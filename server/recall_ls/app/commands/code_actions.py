"""What can be done at a place in an editor.

An offer holds an intent and no edits. It is planned when it is chosen, against the text as it is then.
"""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from recall_ls.app.check.checker import Checker
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.app.write.commit import Editor, Label, commit
from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import MemoryFile, Tier
from recall_ls.core.findings import Finding
from recall_ls.core.fixes import Fix
from recall_ls.core.hosts.host import Location
from recall_ls.core.markdown.nodes import Entry
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.index import trimmed_line
from recall_ls.core.memory.listings import listings
from recall_ls.core.memory.review import status_of
from recall_ls.core.operations import Plan
from recall_ls.core.plans.anchor import Anchor, anchor, find
from recall_ls.core.plans.moves import destination
from recall_ls.core.plans.tagging import untagged_in
from recall_ls.core.plans.topics import useful_topic_actions
from recall_ls.core.plans.upkeep import SNOOZE_DAYS, Action, useful_actions
from recall_ls.core.rules.definition import Context
from recall_ls.core.rules.entries.untagged_entry import TAG_FILE, untagged_entry
from recall_ls.core.rules.registry import check_file, fixes_of
from recall_ls.core.text.wording import counted

MOST_FINDINGS = 20
"""A larger selection gets the fixes of its first findings only."""

_UPKEEP_TITLES = {
    Action.KEEP: "Keep {} (mark as reviewed)",
    Action.PIN: "Pin {}",
    Action.UNPIN: "Unpin {}",
    Action.SNOOZE: f"Snooze {{}} for {SNOOZE_DAYS} days",
    Action.DEMOTE: "Demote {} to the inbox",
    Action.ARCHIVE: "Archive {}",
    Action.SUPERSEDE: "Supersede {}",
    Action.PROMOTE: "Promote {} to working memory",
}
_TOPIC_TITLES = _UPKEEP_TITLES | {
    Action.DEMOTE: "Demote {} (take it out of the index)",
    Action.PROMOTE: "Promote {} (bring it back)",
    Action.TRIM: "Shorten the index line of {}",
}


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
                arguments: dict[str, Any] = {"path": str(file.path), "key": key}
                if isinstance(fix.plan, str):
                    bulk.setdefault(key, Offer(fix.title, {"root": str(collection.root)}, fix.plan, finding))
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
        if collection.host.has_topics:
            return _topic_upkeep(collection, file, first, last)
        is_inbox = file is destination(collection, Tier.REGISTER)[1]
        ids: dict[Action, list[str]] = {action: [] for action in Action}
        for _, node, headings in file.document.nodes_between(first, last) if file.gets_ids else ():
            if isinstance(node, Entry) and node.id and node.id not in collection.duplicates and not node.unsettled:
                status = status_of(node, headings, file.tier, collection.records)
                useful = useful_actions(file.tier, status, collection.records.get(node.id))
                for action in {*useful, Action.PROMOTE} if is_inbox else useful:
                    ids[action].append(node.id)
        alone = len({id_ for some in ids.values() for id_ in some}) == 1
        return [
            Offer(
                _UPKEEP_TITLES[action].format("this entry" if alone else counted(len(some), "entry")),
                {"root": str(collection.root), "decisions": [{"id": id_, "action": action.value} for id_ in some]},
            )
            for action, some in ids.items()
            if some
        ]

    def tag_file(self, file: MemoryFile) -> list[Offer]:
        arguments = {"path": str(file.path), "key": f"{untagged_entry.code}: {TAG_FILE}"}
        return [Offer(TAG_FILE, arguments)] if file.gets_ids and untagged_in(file) else []

    def run(self, location: Location, path: Path, key: str, at: Anchor | None, editor: Editor) -> str:
        """Applies the fix that an offer named, and returns what there is to tell."""
        done = ""

        def plan() -> Plan:
            nonlocal done
            collection = self._workspace.writable(location)
            self._checker.find_moved(collection)
            if file := collection.files.get(path):
                context, line = self._checker.context(collection), find(file.text, at) if at else None
                for finding in check_file(file, context):
                    if key.startswith(finding.code) and (at is None or finding.span.line == line):
                        fix = dict(_fixes(file, finding, context)).get(key)
                        if fix and callable(fix.plan) and fix.in_bulk == (at is None):
                            done = fix.done
                            return fix.plan()
                if at is None and key.endswith(TAG_FILE):
                    return Plan()
            raise RecallError(
                f"That line of {path.name} has changed since the action was offered. Nothing was written."
            )

        commit(
            self._workspace, location, Label(f"Fix {key.partition(':')[0]} in {path.name}"), plan, editor
        ).require_success()
        return done


def _topic_upkeep(folder: Collection, file: MemoryFile, first: int, last: int) -> list[Offer]:
    """In a topic they are for that topic, and in the index for those of the chosen lines."""
    actions = {file.path: useful_topic_actions(folder, file)}
    if file is folder.index:
        listed = {path: one for path, some in listings(folder).items() for one in some if first <= one.line <= last}
        actions = {path: useful_topic_actions(folder, folder.files[path]) for path in listed}
        for path in (path for path, listing in listed.items() if actions[path] and trimmed_line(listing.text)):
            actions[path].append(Action.TRIM)
    topics = [path for path, some in actions.items() if some]

    def name(paths: list[Path]) -> str:
        return "this topic" if len(topics) == 1 else counted(len(paths), "topic")

    # The project, where it is known, is what the change is filed under.
    root = {"root": str(folder.location.project or folder.root)}
    offers = [
        Offer(
            _TOPIC_TITLES[action].format(name(paths)),
            root | {"decisions": [{"id": str(path), "action": action.value} for path in paths]},
        )
        for action in Action
        if (paths := [path for path in topics if action in actions[path]])
    ]
    forget = Offer(f"Forget {name(topics)}…", root | {"refs": list(map(str, topics))}, "forget")
    return [*offers, forget] if topics else []


def _fixes(file: MemoryFile, finding: Finding, context: Context) -> Iterator[tuple[str, Fix]]:
    """Those that can be applied, each under a key that finds it again after the text has changed."""
    return ((f"{finding.code}: {fix.title}", fix) for fix in fixes_of(finding, file, context) if not fix.obstacle)
