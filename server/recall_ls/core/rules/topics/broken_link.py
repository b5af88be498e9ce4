from collections.abc import Iterator

from recall_ls.core.markdown.header.quoting import excerpt
from recall_ls.core.markdown.links import Syntax
from recall_ls.core.memory.index import as_destination
from recall_ls.core.memory.names import relative_link
from recall_ls.core.rules import Context, Finding, MemoryFile, Rewrite, Role, Severity, collection_rule
from recall_ls.core.text.edits import replace
from recall_ls.core.text.wording import is_unicode


@collection_rule("broken-link", Severity.WARNING, Role.TOPIC, Role.INDEX)
def broken_link(file: MemoryFile, context: Context) -> Iterator[Finding]:
    """A link to a memory file leads nowhere. Fix: point it at the one file that is spelled almost so."""
    folder = context.collection
    for link in folder.links(file):
        if folder.names.existing_target(file, link, context.exists):
            continue
        shown, is_wiki = excerpt(link.target, 80), link.syntax is Syntax.WIKI
        cause = f"No memory has `{shown}` as its name or file name" if is_wiki else f"`{shown}` does not exist"
        advice, fix = "Mend the link, or write that memory", None
        if (meant := folder.names.spelled_like(link.target)) and is_unicode(str(meant.relative_to(folder.root))):
            written = meant.stem if is_wiki else as_destination(relative_link(file.path, meant))
            advice, fix = (
                f"`{written}` may be what is meant",
                Rewrite(f"Link to {written}", (replace(link.span, written),)),
            )
        message = f"{cause}, so {folder.host.label} finds nothing when it follows this link. {advice}."
        yield broken_link.at(link.span, message, fix)
