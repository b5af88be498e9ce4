"""What is said of a write to memory: the warnings and errors that it caused, and that a topic has no triggers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from recall_ls.app.check.checker import Checker, Reported
from recall_ls.app.hook.quoting import inert
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.assistants.events import Write
from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.kinds import Role, Status
from recall_ls.core.findings import Severity
from recall_ls.core.hosts.host import Location
from recall_ls.core.markdown.header.triggers import trigger_keys
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.review import topic_status
from recall_ls.core.memory.tags import IdCounter
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.lines import split_lines
from recall_ls.core.text.wording import clipped, counted, listed
from recall_ls.disk.conversations import Conversation, digest
from recall_ls.disk.paths import real

MOST_FINDINGS = 8

_LONGEST_MESSAGE = 500
_ASK_FOR_AN_ID = ("untagged-entry", "multi-line-entry", "missing-metadata")
_NO_NEW_ID = "Never make up an ID: an entry needs none from you."
_ID_ADVICE = {
    "duplicate-id": f"Remove the ID from the new entry, or the entry if it is a copy. {_NO_NEW_ID}",
    "malformed-id": f"Restore the ID as it was, or remove it. If it is text, put it in backticks. {_NO_NEW_ID}",
    "misplaced-id": f"Move it to the end, or put it in backticks if it refers to another entry. {_NO_NEW_ID}",
}
"""In place of the advice for people, who have a quick fix that makes IDs."""
_ON_SIZE = ("index-overflow", "index-near-limit", "over-budget")
"""Their figures change with each edit. One that was there already is news only if the file has grown."""
_ASK_FOR_TRIGGERS = (
    "this memory has no `triggers`, so it may not come back when it is needed. Unless it always holds or is finished "
    "work, add to its header a few that come just before the mistake, as literal text, such as "
    '`triggers: {paths: ["deploy/**"], commands: ["git push"], errors: ["no space left"], words: [ship]}`. '
    "`guards` lists commands that must never be run unwarned."
)
_LINE_NUMBER = re.compile(r"(?:(?<=\S):|\blines? )\d+")


class _Fault(NamedTuple):
    reported: Reported
    identity: str
    """The same wherever in the file it moves."""


def report(
    workspace: Workspace, writes: Sequence[Write], start: Path, memories: Sequence[Path], conversation: Conversation
) -> str:
    caused: dict[str, Reported] = {}
    asks: list[str] = []
    for write in writes:
        if placed := _placed(workspace, write.path, start, memories):
            collection, path = workspace.collection(placed[0]), placed[1]
            caused |= _news(workspace, collection, write._replace(path=path), conversation)
            if _lacks_triggers(collection, path) and (key := digest("asked", path)) not in conversation.given:
                conversation.add([key])
                asks.append(inert(mask_secrets(path.name)))
    shown = sorted(caused, key=lambda key: caused[key].finding.severity is not Severity.ERROR)[:MOST_FINDINGS]
    for key in shown:
        conversation.add([key], digest("faults", caused[key].path))
    lines = [_line(caused[key]) for key in shown]
    lines += [f"- And {len(caused) - len(shown)} more, which `recall check` lists."] * (len(caused) > len(shown))
    lines = [f"This write left {counted(len(caused), 'problem')} in memory:", *lines] if caused else []
    return "\n".join([*lines, *([f"{listed(asks)}: {_ASK_FOR_TRIGGERS}"] if asks else [])])


def _lacks_triggers(collection: Collection, path: Path) -> bool:
    """What is known of the user holds at all times, so no moment calls for it."""
    file = collection.files.get(path)
    if not (file and collection.host.header and file.role is Role.TOPIC and file.body.strip()):
        return False
    is_live = topic_status(collection, file) is Status.ACTIVE
    return is_live and file.header.type.lower() != "user" and not trigger_keys(file.header)


def _placed(workspace: Workspace, path: Path, start: Path, memories: Sequence[Path]) -> tuple[Location, Path] | None:
    """The collection of a file, and its name there, which a link can make another."""
    discovery = workspace.discovery(memories)
    scope = discovery.scope(start)
    target = real(path)
    linked = (
        one.path / target.relative_to(top) for one in scope.locations if (top := real(one.path)) in target.parents
    )
    for name in (path, target, *linked):
        if owner := discovery.owner_in(scope, name):
            return owner, name
    return None


def _news(workspace: Workspace, now: Collection, write: Write, conversation: Conversation) -> dict[str, Reported]:
    file = now.files.get(write.path) or next((one for one in now.side_files if one.path == write.path), None)
    if file is None:
        return {}
    text = write.text_before(file.text) if write.path in now.files else None
    paths = [write.path]
    if text is not None:  # An index can strand any topic, and a topic can break the index's links by its name.
        paths += [*now.files] if file.role is Role.INDEX else [now.index.path] if now.index else []
    checker = Checker(workspace)
    checker.update(now)
    faults = list(_faults(checker, now, paths))
    before = [] if text is None else list(_faults(checker, _with_text(now, file, text), paths))
    known = Counter(fault.identity for fault in before)
    has_grown = len(file.text.replace("\r\n", "\n")) > len((text or "").replace("\r\n", "\n"))
    settled = {one.finding.code for one, _ in before if one.finding.code in _ON_SIZE and not has_grown}

    # A fault that was mended is news if it comes back.
    conversation.drop({digest("faults", path) for path in paths}, but={fault.identity for fault in faults})
    news = {}
    for reported, identity in faults:
        known[identity] -= 1
        if known[identity] < 0 and reported.finding.code not in settled and identity not in conversation.given:
            news[identity] = reported
    return news


def _with_text(collection: Collection, file: MemoryFile, text: str) -> Collection:
    earlier, ids = file.revised(file.content._replace(text=text, problem=None)), IdCounter()
    for one in collection.id_files:
        ids.replace(None, (earlier if one is file else one).document)
    return collection.revised([earlier], ids.duplicates)


def _faults(checker: Checker, collection: Collection, paths: Sequence[Path]) -> Iterator[_Fault]:
    files = {**collection.files, **{file.path: file for file in collection.side_files}}
    for file in (files[path] for path in dict.fromkeys(paths)):
        for finding in checker.file(collection, file):
            if (reported := Reported(file.path, finding)).fails and finding.code not in _ASK_FOR_AN_ID:
                # Only two secrets can differ with the same message.
                line, first, last = finding.span
                secret = split_lines(file.text)[line][first:last] if finding.code == "secret" else ""
                message = _LINE_NUMBER.sub("", finding.message)
                yield _Fault(reported, digest(file.path, finding.code, message, secret))


def _line(reported: Reported) -> str:
    path, finding = reported
    message = clipped(mask_secrets(finding.message), _LONGEST_MESSAGE)
    if advice := _ID_ADVICE.get(finding.code):
        message = f"{message.partition('. ')[0]}. {advice}"
    place = f"{mask_secrets(str(path))}:{finding.span.line + 1}"
    return inert(f"- {place}: {finding.severity} {finding.code}: {message}")
