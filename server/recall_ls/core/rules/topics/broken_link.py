from collections.abc import Iterator
from functools import partial
from pathlib import Path

from recall_ls.core.fixes import editing
from recall_ls.core.hosts.host import ARCHIVE
from recall_ls.core.markdown.header.quoting import excerpt
from recall_ls.core.markdown.links import Link, Syntax
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.index import as_destination
from recall_ls.core.memory.listings import opens_item
from recall_ls.core.memory.names import relative_link
from recall_ls.core.rules import Context, Finding, Fix, MemoryFile, Role, Severity, Site, collection_rule
from recall_ls.core.text.edits import remove_lines, replace
from recall_ls.core.text.lines import split_lines
from recall_ls.core.text.wording import is_unicode


@collection_rule("broken-link", Severity.WARNING, Role.TOPIC, Role.INDEX, Role.NOTES)
def broken_link(file: MemoryFile, context: Context) -> Iterator[Finding]:
    """A link to a memory file leads nowhere.

    Only relative links to `.md` files, wiki links and Serena's `mem:` references are checked. A dead link in an index
    is always a warning. These are only information: a `[[link]]` to an unwritten topic (which Claude Code encourages),
    a link out of the project, a file name in the index's prose, and a Markdown link in Serena's or Qwen Code's memory.

    Fix: point the link at a file with a similar name, or remove the index line.
    """
    folder = context.collection
    _, links, targets, _ = folder.followed(file)
    for link, target in zip(links, targets, strict=True):
        may_be_archived = not target or link.syntax is Syntax.WIKI or ARCHIVE in link.target
        if may_be_archived and file.role is Role.INDEX and _lists_archived(folder, file, link, target):
            message = f"`{excerpt(link.target, 80)}` is in the archive. Remove this line, or promote that topic."
            yield broken_link.at(link.span, message, _removal)
        elif not target and not folder.names.existing_target(file, link, folder.exists):
            shown, meant = (
                excerpt(link.target, 80),
                _written(folder, file, link, folder.names.spelled_like(link.target)),
            )
            cause = f"`{shown}` does not exist" if link.syntax is Syntax.PATH else f"No memory is called `{shown}`"
            advice = f"`{meant[0]}` may be what is meant" if meant else "Mend the link, or write that memory"
            message = f"{cause}, so {folder.host.label} finds nothing when it follows this link. {advice}."
            yield broken_link.at(link.span, message, _fixes)._replace(severity=_severity(folder, file, link))
    for name in lost_names(folder, file) if context.tree.markdown is not None else ():
        if name.target.rpartition("/")[2].lower() not in (context.tree.markdown or ()):
            message = f"Neither this folder nor the project has `{excerpt(name.target, 80)}`. Mend or remove the name."
            yield broken_link.at(name.span, message)._replace(severity=Severity.INFORMATION)


def _lists_archived(folder: Collection, index: MemoryFile, link: Link, target: Path | None) -> bool:
    """As when an assistant writes its old index back."""
    if link.syntax is Syntax.PATH and not target and not folder.names.existing_target(index, link, folder.exists):
        target = folder.names.archived_from(folder.names.targets(index, link)[0])
    file = folder.files.get(target) if target else None
    return bool(file and file.is_archived_topic) and opens_item(index, link)


def _removal(site: Site) -> Iterator[Fix]:
    """With the lines that continue it, unless they list more."""
    file, folder, first = site.file, site.context.collection, site.span.line
    lines = split_lines(file.text)
    depth = len(lines[first]) - len(lines[first].lstrip())
    last = next(row for row, line in enumerate([*lines[first + 1 :], ""], first) if not line[: depth + 1].isspace())
    _, links, targets, _ = folder.followed(file)
    if not any(
        to and first <= one.span.line <= last and one.span != site.span for one, to in zip(links, targets, strict=True)
    ):
        yield Fix(
            "Remove this line", partial(editing, file, remove_lines(file.text, first, last)), True, automatic=True
        )


def lost_names(folder: Collection, file: MemoryFile) -> list[Link]:
    """The files that the index names in prose, and that the folder does not have."""
    if file is not folder.index:
        return []
    named = (one for one in folder.mentions(file) if one.syntax is Syntax.FILE_NAME and "YYYY" not in one.target)
    links: dict[int, list[range]] = {}
    for link in file.links:
        links.setdefault(link.span.line, []).append(range(*link.columns))
    unlinked = (name for name in named if not any(name.span.start in one for one in links.get(name.span.line, ())))
    return [name for name in unlinked if not folder.names.wiki_target(name.target.rpartition("/")[2])]


def _severity(folder: Collection, file: MemoryFile, link: Link) -> Severity:
    if file.role is Role.INDEX:
        return Severity.WARNING
    # What lies outside the project may well exist on its owner's machine.
    homes = folder.root, folder.location.project or folder.root
    is_outside = any(not any(map(path.is_relative_to, homes)) for path in folder.names.targets(file, link)[:1])
    return Severity.INFORMATION if is_outside else folder.host.links[link.syntax]


def _written(folder: Collection, file: MemoryFile, link: Link, paths: list[Path]) -> list[str]:
    """How such a link names each of those files."""

    def name_of(path: Path) -> str:
        if link.syntax is Syntax.PATH:
            return as_destination(relative_link(file.path, path))
        is_clear = link.syntax is Syntax.WIKI and folder.names.wiki_target(path.stem) == path
        return path.stem if is_clear else path.relative_to(folder.root).as_posix()[:-3]

    paths = [path for path in paths if file.role is not Role.INDEX or not folder.files[path].is_archived_topic]
    return [name for path in paths if path != file.path and is_unicode(name := name_of(path))]


def _fixes(site: Site) -> Iterator[Fix]:
    file, span, folder = site.file, site.span, site.context.collection
    links = folder.links(file)
    link = next(link for link in links if link.span == span)
    close = folder.names.spelled_like(link.target)
    # If the index lists the candidate elsewhere, or the link leaves the folder, it may well mean another file.
    others = (path for other in links for path in folder.names.targets(file, other))
    is_listed = file.role is Role.INDEX and bool(close) and close[0] in others
    is_sure = len(close) == 1 and not is_listed and "/" not in link.target.removeprefix("./")
    for name in _written(folder, file, link, close or folder.names.misspelled_as(link.target))[:5]:
        yield Fix(f"Link to {name}", partial(editing, file, replace(span, name)), is_sure, automatic=is_sure)
    if file.role is Role.INDEX and sum(other.span.line == span.line for other in links) == 1:
        yield Fix("Remove this line", partial(editing, file, remove_lines(file.text, span.line, span.line)))
