"""The warnings and errors that a write caused: those that are on the disk now, and were not with the text before."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from recall_ls.app.check.checker import Checker, Reported
from recall_ls.app.hook.quoting import inert
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.assistants.events import Write
from recall_ls.core.files.file import MemoryFile, Role
from recall_ls.core.findings import Severity
from recall_ls.core.hosts.host import Location
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.tags import IdCounter
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.lines import split_lines
from recall_ls.core.text.wording import clipped, counted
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
_LINE_NUMBER = re.compile(r"(?:(?<=\S):|\blines? )\d+")


class _Fault(NamedTuple):
    reported: Reported
    identity: str
    """The same wherever in the file it moves."""


def report(
    workspace: Workspace, writes: Sequence[Write], start: Path, memories: Sequence[Path], conversation: Conversation
) -> str:
    caused: dict[str, Reported] = {}
    for write in writes:
        if placed := _placed(workspace, write.path, start, memories):
            caused |= _news(workspace, workspace.collection(placed[0]), write._replace(path=placed[1]), conversation)
    shown = sorted(caused, key=lambda key: caused[key].finding.severity is not Severity.ERROR)[:MOST_FINDINGS]
    conversation.add(shown)
    lines = [_line(caused[key]) for key in shown]
    lines += [f"- And {len(caused) - len(shown)} more, which `recall check` lists."] * (len(caused) > len(shown))
    return "\n".join([f"This write left {counted(len(caused), 'problem')} in memory:", *lines]) if caused else ""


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
    checked, present = tuple(map(digest, paths)), {fault.identity for fault in faults}
    conversation.drop(one for one in conversation.given if one.startswith(checked) and one not in present)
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
                yield _Fault(reported, digest(file.path) + digest(finding.code, message, secret))


def _line(reported: Reported) -> str:
    path, finding = reported
    message = clipped(mask_secrets(finding.message), _LONGEST_MESSAGE)
    if advice := _ID_ADVICE.get(finding.code):
        message = f"{message.partition('. ')[0]}. {advice}"
    place = f"{mask_secrets(str(path))}:{finding.span.line + 1}"
    return inert(f"- {place}: {finding.severity} {finding.code}: {message}")
