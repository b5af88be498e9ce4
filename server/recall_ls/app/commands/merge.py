"""`merge`: makes one topic of several, after a preview."""

from collections.abc import Sequence

from recall_ls.app.commands.sight import require_in_sight
from recall_ls.app.recall.policy import Policy
from recall_ls.app.workspace.request import Request
from recall_ls.app.write.backlinks import still_naming, with_backlinks
from recall_ls.app.write.change import Change, Report
from recall_ls.app.write.commit import Outcome
from recall_ls.app.write.leftovers import leftovers
from recall_ls.core.advice import joined
from recall_ls.core.errors import RecallError
from recall_ls.core.operations import Plan
from recall_ls.core.plans.merging import plan_merge
from recall_ls.core.text.wording import counted, listed
from recall_ls.core.upkeep.memory import named
from recall_ls.core.upkeep.topic import TopicMemory
from recall_ls.disk.journal.recording import Label

_STANDING = "user", "feedback"


def plan(request: Request, refs: Sequence[str], into: str, policy: Policy | None = None) -> Change:
    """Its result is the `path` of the topic that stays. With a policy, only what its model may be sent can be named."""
    target, sources = _topic(request, into), list(dict.fromkeys(_topic(request, ref) for ref in refs))
    location, paths = target.collection.location, [one.path for one in sources]
    for one in (one for one in sources if one.collection.location != location):
        raise RecallError(
            f"Cannot merge {one.path} into {target.path}: they are in different memory folders "
            f"({one.collection.location.label} and {location.label}). Only the topics of one folder can be merged."
        )
    require_in_sight(request, target.collection, [target.path, *paths], policy)

    def intent() -> Plan:
        return plan_merge(request.writable(location), paths, target.path)

    intent()
    what = f"{named(sources)} into {target.name}"

    def report(outcome: Outcome) -> Report:
        folder = request.workspace.collection(location)
        own = {target.path, *paths, location.topic_records, folder.index and folder.index.path}
        count = len({step.path for step in outcome.landed} - own)
        links = f", and changed the links in {counted(count, 'other file')}" if count else ""
        left = listed(place for path in paths for place in still_naming(folder, path))
        note = f"Text that is not a link was not changed, and may still use an old name, at {left}." if left else ""
        return Report(joined([f"Merged {what}{links}.", note]))

    return Change(
        request.workspace,
        Label(f"Merge {named(sources, for_journal=True)} into {target.label}", needs_journal=True),
        with_backlinks(request, {location: intent}, location, dict.fromkeys(paths, target.path)),
        report,
        notes=[*leftovers(request, sources), *_quieter(sources, target)],
        results={"path": target.path},
    )


def _topic(request: Request, ref: str) -> TopicMemory:
    if not isinstance(topic := request.resolve(ref), TopicMemory):
        raise RecallError(f"{topic.id} is the ID of an entry, and only topics can be merged.")
    return topic


def _quieter(sources: Sequence[TopicMemory], target: TopicMemory) -> list[str]:
    """The topic that stays keeps its state, which then holds for the others' text too."""
    folder, notes = target.collection, []
    if target.record.muted and not all(one.record.muted for one in sources):
        notes.append(f"{target.name} is muted, so the merged text will not be added to conversations automatically.")
    if folder.is_demoted(target.file) and not all(folder.is_demoted(one.file) for one in sources):
        notes.append(f"{target.name} is demoted, so the merged text will not be listed in the index.")
    kept = target.file.header.type
    if kept not in _STANDING and (rules := [one.name for one in sources if one.file.header.type in _STANDING]):
        notes.append(f"{target.name} keeps its type, so {listed(rules)} will no longer count as `user` or `feedback`.")
    return notes
