"""All the findings on one file of a topic folder."""

from collections.abc import Callable, Iterator
from pathlib import Path
from weakref import WeakKeyDictionary

from recall_ls.core.findings import Finding, Fix, whole_line
from recall_ls.core.markdown.header.quoting import excerpt
from recall_ls.core.markdown.links import Link
from recall_ls.core.memory.index import MAX_LINES, MAX_UNITS, append_line, as_destination, index_line, overflow
from recall_ls.core.memory.names import relative_link
from recall_ls.core.text.edits import Span, replace
from recall_ls.core.text.lines import iter_lines, split_lines
from recall_ls.core.text.measure import TOPIC_TOKENS
from recall_ls.core.text.wording import counted, is_unicode
from recall_ls.core.topics.check_header import check_header
from recall_ls.core.topics.check_host import check_host_reads_header
from recall_ls.core.topics.folder import INDEX_NAME, Host, TopicFile, TopicFolder, is_index_name
from recall_ls.core.topics.indexing import calls_itself_superseded, obstacle

CLACKY_LISTS = 20

_own_findings: WeakKeyDictionary[TopicFile, tuple[object, list[Finding]]] = WeakKeyDictionary()
"""Those that depend on no other file, with the arguments that they were found for."""


def check_topic_file(
    folder: TopicFolder, file: TopicFile, *, exists: Callable[[Path], bool], windows: bool
) -> list[Finding]:
    """`exists` answers for link targets that are not among the folder's files."""
    if file.problem:
        return []
    is_index = folder.is_index(file)
    arguments = folder.host, is_index, file is folder.index, windows
    known = _own_findings.get(file)
    if known is None or known[0] != arguments:
        if is_index:
            found = _overflow(file) if file is folder.index else iter(())
        else:
            found = _check_topic_alone(file, folder.host, windows)
        known = _own_findings[file] = arguments, list(found)
    broken = (link for link in file.links if not folder.names.existing_target(file, link, exists))
    findings = [*known[1], *(_broken(folder, file, link) for link in broken)]
    if not is_index:
        findings += _beyond_limit(folder, file) if folder.host is Host.CLACKY else _not_in_index(folder, file)
    return findings


def _check_topic_alone(file: TopicFile, host: Host, windows: bool) -> Iterator[Finding]:
    yield from check_header(file, host)
    yield from check_host_reads_header(file, host, windows)
    if file.body_tokens > TOPIC_TOKENS:
        message = (
            f"The body has about {file.body_tokens:,} tokens. {host.label} reads it whole, and topic recall shortens "
            f"it to {TOPIC_TOKENS:,}. Split it into topics to have all of it recalled."
        )
        yield Finding("long-topic", _first_line(file), message)


def _overflow(index: TopicFile) -> Iterator[Finding]:
    if over := overflow(index.text):
        limit = f"{MAX_UNITS:,} characters" if over.by_size else f"{MAX_LINES} lines"
        size = f"{over.units:,}" if over.by_size else f"{over.total:,}"
        message = (
            f"Claude Code loads the first {limit} of the index, which has {size}. From here on it loses "
            f"{counted(over.lost, 'line')}. Keep one short line for each topic, and move the detail into topic files."
        )
        yield Finding("index-overflow", whole_line(over.line, split_lines(index.text)[over.line]), message)


def _beyond_limit(folder: TopicFolder, file: TopicFile) -> Iterator[Finding]:
    if len(folder.files) > CLACKY_LISTS and folder.newest_first[file.path] >= CLACKY_LISTS:
        message = (
            f"Clacky lists only the {CLACKY_LISTS} files last modified for its model, and this is not one of them. "
            "recall-ls still recalls it. Merge or remove topics to bring it back."
        )
        yield Finding("beyond-host-limit", _first_line(file), message)


def _not_in_index(folder: TopicFolder, file: TopicFile) -> Iterator[Finding]:
    index = folder.index
    if file.path in folder.indexed or (index and index.problem):
        return
    if index is None and any(is_index_name(path.name) for path in folder.excluded):
        return
    if calls_itself_superseded(file):
        return
    text, line = index.text if index else "", index_line(folder.path, file)
    blocked = obstacle(text, line)
    edit = None if blocked else append_line(text, line)
    path = index.path if index else folder.path / INDEX_NAME
    fixes = (Fix(f"Add a line to {INDEX_NAME}", path, (edit,), automatic=True),) if edit else ()
    cause = f"Nothing in {INDEX_NAME} leads here" if index else f"This folder has no {INDEX_NAME}"
    advice = f"It cannot get a line yet: {blocked}" if blocked else "Add its line to the index"
    message = f"{cause}, so Claude Code starts a session without knowing of this memory. {advice}."
    yield Finding("not-in-index", _first_line(file), message, fixes=fixes)


def _broken(folder: TopicFolder, file: TopicFile, link: Link) -> Finding:
    shown = excerpt(link.target, 80)
    cause = f"No memory has `{shown}` as its name or file name" if link.is_wiki else f"`{shown}` does not exist"
    advice = "Mend the link, or write that memory"
    fixes: tuple[Fix, ...] = ()
    if (meant := folder.names.spelled_like(link.target)) and is_unicode(str(meant.relative_to(folder.path))):
        written = meant.stem if link.is_wiki else as_destination(relative_link(file.path, meant))
        advice = f"`{written}` may be what is meant"
        fixes = (Fix(f"Link to {written}", file.path, (replace(link.span, written),)),)
    message = f"{cause}, so {folder.host.label} finds nothing when it follows this link. {advice}."
    return Finding("broken-link", link.span, message, fixes=fixes)


def _first_line(file: TopicFile) -> Span:
    return whole_line(0, next(iter_lines(file.text), (0, ""))[1])
