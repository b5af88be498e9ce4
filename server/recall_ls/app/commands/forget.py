"""`forget`: removes memories after a preview, and on request every copy that we hold."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from recall_ls.app.commands.upkeep import named
from recall_ls.app.workspace.request import Ref, Request, Unknown
from recall_ls.app.workspace.workspace import Look, Workspace
from recall_ls.app.write.change import Change
from recall_ls.app.write.commit import Label
from recall_ls.app.write.leftovers import leftovers
from recall_ls.app.write.preview import Proposal
from recall_ls.core.errors import RecallError
from recall_ls.core.hosts.host import Location
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.listings import links_from, links_to, listings
from recall_ls.core.memory.moved import lost_entries
from recall_ls.core.memory.names import folded
from recall_ls.core.operations import Plan
from recall_ls.core.plans.erasing import Erasure, body_lines
from recall_ls.core.plans.forgetting import plan_forgetting_entries
from recall_ls.core.plans.topics import plan_forgetting_topics, readable
from recall_ls.core.text.ids import mentioned_ids
from recall_ls.core.text.lines import split_lines
from recall_ls.disk.journal.purging import purge
from recall_ls.disk.journal.reading import moved_lately
from recall_ls.disk.lock import locked
from recall_ls.disk.user_folders import cache_folder

_WAY_BACK = "`recall undo` takes that back."
_PURGING_LATE = (
    " If you forgot it earlier, the journal has a copy: take that back with `recall undo`, and purge it then."
    " If you deleted the file yourself, put it back first, or delete the journal."
)
_PURGE_NOTE = (
    "This cannot be undone. This text is taken out of the journal, and the cached vectors go. "
    "Copies in git, in backups or in an assistant's transcripts stay."
)


def propose_forgetting(refs: Request, spelled: Sequence[str], *, for_good: bool = False) -> Proposal:
    try:
        workspace, chosen = refs.workspace, list(dict.fromkeys(map(refs.resolve, spelled)))
    except Unknown as error:
        raise RecallError(f"{error}{_PURGING_LATE if for_good else ''}") from None
    groups = {ref.location: [one for one in chosen if one.location == ref.location] for ref in chosen}
    intents = {location: partial(_plan, refs, location, some, for_good=for_good) for location, some in groups.items()}

    def remove_copies() -> None:
        """First, since a run that is cut short can be repeated only while the memory is there."""
        from recall_ls.search.embedding.cache import clear_vectors  # It loads NumPy.

        for location, some in groups.items():
            with locked(location.path):
                purge(_erasure(refs.writable(location), some))
        clear_vectors(cache_folder())

    if for_good:  # A file's name may tell what it said.
        title = f"Forget {len(chosen)} {'memory' if len(chosen) == 1 else 'memories'} for good"
        label, done = Label(title, is_final=True), f"Forgot {named(chosen)} for good."
    else:
        label, done = Label(f"Forget {named(chosen)}", needs_journal=True), f"Forgot {named(chosen)}. {_WAY_BACK}"
    linking = [f"  {line}" for at, intent in intents.items() for line in _linking(workspace, at, intent(), groups[at])]
    for location in refs.scope.locations:
        outside = {ref.target for ref in chosen if isinstance(ref.target, Path) and ref.location != location}
        links = links_from(workspace.collection(location), outside) if outside else ()
        linking += (f"  {file.path}:{link.span.line + 1}" for file, link, _ in links)
    notes = leftovers(refs, chosen, is_purge=for_good)
    return Change(workspace, label, intents, lambda: done, remove_copies if for_good else None, notes).proposal(
        "forget",
        ["These link to what is forgotten, and stay as they are:", *linking] if linking else [],
        [_PURGE_NOTE] if for_good else [],
    )


def _plan(refs: Request, location: Location, chosen: list[Ref], *, for_good: bool) -> Plan:
    collection = refs.writable(location)
    if topics := [ref.target for ref in chosen if isinstance(ref.target, Path)]:
        # A later topic of that name has lost nothing. A purge leaves no word of it, and needs no release.
        moved = (one.key for one in moved_lately(location.path) if one.path in topics and not for_good)
        return plan_forgetting_topics(collection, topics)._replace(releases=tuple(moved))
    lost = lost_entries(collection, moved_lately(location.path))
    return plan_forgetting_entries(collection, (str(ref.target) for ref in chosen), (one.key for one in lost))


def _linking(workspace: Workspace, location: Location, plan: Plan, refs: list[Ref]) -> Iterator[str]:
    collection, targets = workspace.collection(location, Look.NOTHING), {ref.target for ref in refs}
    left = {change.path: set(split_lines(change.texts[1] or "")) for change in plan.changes}
    topics = {target for target in targets if isinstance(target, Path)}
    places = [(file, link.span.line) for file, link, _ in links_to(collection, topics)]
    for file in (file for file in collection.files.values() if not topics and targets & mentioned_ids(file.text)):
        places += ((file, at) for at, line in enumerate(split_lines(file.text)) if targets & mentioned_ids(line))
    for file, line in dict.fromkeys(places):
        if file.path not in left or file.document.line(line) in left[file.path]:
            yield f"{collection.name(file.path)}:{line + 1}"


def _erasure(collection: Collection, refs: list[Ref]) -> Erasure:
    topics = [readable(collection, ref.target) for ref in refs if isinstance(ref.target, Path)]
    ids, listed = [ref.target for ref in refs if isinstance(ref.target, str)], listings(collection)
    lines = [one.text or one.cut for file in topics for one in listed.get(file.path, ())]
    nodes = [tag.node for some in collection.tags(ids).values() for tag in some]
    nodes += (one.entry for one in moved_lately(collection.root) if one.key in ids)
    return Erasure(
        collection.root,
        collection.host.index,
        {file.path for file in topics},
        {line for file in topics for line in body_lines(file.text)},
        {folded(name) for file in topics for name in (file.path.stem, *file.header.names)},
        {text.partition("\n")[0].strip() for text in (*lines, *map(collection.kept_line, topics))} - {""},
        {*ids, *(tag.word for node in nodes for tag in node.tags)},
        {node.text for node in nodes},
    )
