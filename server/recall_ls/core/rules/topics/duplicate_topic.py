from collections.abc import Iterator
from functools import partial
from pathlib import Path

from recall_ls.core.findings import Place
from recall_ls.core.fixes import editing
from recall_ls.core.markdown.links import Link
from recall_ls.core.memory.listings import opens_item
from recall_ls.core.rules import Context, Finding, Fix, MemoryFile, Role, Severity, Site, collection_rule
from recall_ls.core.text.edits import remove_lines


@collection_rule("duplicate-topic", Severity.INFORMATION, Role.TOPIC, Role.INDEX)
def duplicate_topic(file: MemoryFile, context: Context) -> Iterator[Finding]:
    """A topic is nearly a copy of another, or the index lists it twice.

    Two bodies are copies if they share 80% of their three-word sequences.

    Fix: remove the second index line.
    """
    folder = context.collection
    if file.role is Role.INDEX:
        yield from _listed_twice(file, context)
    elif (path := context.copies.get(file.path)) and (original := folder.files.get(path)):
        message = f"This is nearly word for word the same as {folder.name(path)}. Merge them, or archive this one."
        yield duplicate_topic.at(file.offsets.line(0), message, None, (Place(path, original.offsets.line(0)),))


def _listed_twice(index: MemoryFile, context: Context) -> Iterator[Finding]:
    """Only a link that opens an item lists a topic. Others refer to it."""
    folder = context.collection
    _, links, targets, _ = folder.followed(index)
    found = list(filter(None, targets))
    if len(set(found)) == len(found) or index.conflicts:
        return
    by_target: dict[tuple[Path, str], list[Link]] = {}
    for link, path in zip(links, targets, strict=True):
        if path:
            by_target.setdefault((path, link.fragment), []).append(link)
    for (path, _), alike in by_target.items():
        if len(alike) > 1 and path in folder.files:
            spans = [link.span for link in alike if opens_item(index, link)]
            for span in spans[1:]:
                message = f"Line {spans[0].line + 1} lists {folder.name(path)} already. Keep one line for it."
                yield duplicate_topic.at(span, message, _fixes, (Place(index.path, spans[0]),))


def _fixes(site: Site) -> Iterator[Fix]:
    """The line may say what the first does not, so a person decides."""
    file, line = site.file, site.span.line
    if sum(link.span.line == line for link in file.links) == 1:
        yield Fix("Remove this line", partial(editing, file, remove_lines(file.text, line, line)))
