from collections.abc import Iterator
from functools import partial

from recall_ls.core.files.records import RecordChange
from recall_ls.core.fixes import editing
from recall_ls.core.markdown.nodes import Mark
from recall_ls.core.operations import Plan
from recall_ls.core.rules import Chunk, Finding, Fix, Records, Severity, Site, chunk_rule
from recall_ls.core.rules.entries.untagged_entry import tag_entry
from recall_ls.core.text.edits import Span, insert, replace

KEEP_AS_REFERENCE = "Add an ID, and keep this one as a reference"
_MESSAGE = (
    "An ID must be last on its line. Move it to the end or, if it refers to another entry, give this one its own."
)


@chunk_rule("misplaced-id", Severity.WARNING)
def misplaced_id(chunk: Chunk, _: Records) -> list[Finding]:
    """An entry's ID is not at the end of its line.

    Tagging skips the entry, because a second ID would orphan the first one's record.

    Fix: move the ID, or add a new one and keep this one as a reference.
    """
    return [
        misplaced_id.at(mark.span(row), _MESSAGE, _fixes) for row, entry in chunk.entries for mark in entry.misplaced
    ]


def _fixes(site: Site) -> Iterator[Fix]:
    (line, entry), number = site.entry, site.span.line
    owned = site.context.collection.tags(mark.word for mark in entry.misplaced)
    movable = [mark for mark in entry.misplaced if line + mark.row == number and mark.word not in owned]
    for mark in movable:
        title = f"Move {'the ID' if len(entry.misplaced) == 1 else mark.word} to the end"
        yield Fix(title, partial(_move, site, mark), preferred=len(movable) == 1)
    if not entry.malformed:
        yield Fix(KEEP_AS_REFERENCE, partial(tag_entry, site), preferred=not movable)


def _move(site: Site, mark: Mark) -> Plan:
    file, number = site.file, site.span.line
    text = file.document.line(number)
    # The white space before the ID goes with it, unless that is the bullet's own or the line's indent.
    opens_line = text[: mark.start].strip() in ("", "-")
    start, end = (mark.start, mark.end + text[mark.end].isspace()) if opens_line else (mark.start - 1, mark.end)
    edits = replace(Span(number, start, end), ""), insert(number, len(text), f" ^{mark.word}")
    return editing(file, *edits).recording(
        site.context.collection.location.records, [RecordChange(mark.word, file.tier)]
    )
