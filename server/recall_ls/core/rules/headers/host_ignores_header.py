from collections.abc import Iterator

from recall_ls.core.hosts.host import Objection
from recall_ls.core.rules import Context, Finding, MemoryFile, Rewrite, Role, Severity, file_rule
from recall_ls.core.text.lines import line_end_of


@file_rule("host-ignores-header", Severity.WARNING, Role.TOPIC)
def host_ignores_header(file: MemoryFile, context: Context) -> Iterator[Finding]:
    """The host ignores this header, or misreads one of its values.

    The page on [hosts](hosts.md) says what each one rejects.

    Fix: move the header to the top, quote the value, or save the file with LF and no BOM.
    """
    if form := context.collection.host.header:
        for span, cause, advice, fix, effect in (*_misframed(file), *form.objections(file, context.windows)):
            yield host_ignores_header.at(span, f"{cause}, so {effect or form.if_unread(file)}. {advice}.", fix)


def _misframed(file: MemoryFile) -> Iterator[Objection]:
    text, at, frame = file.text, file.offsets, file.header.frame
    if frame and frame.opening:
        above = text[: frame.opening]
        edits = [at.edit(0, frame.opening, "")]
        if above.strip():
            gap = "" if text[frame.after - 1] in "\r\n" else line_end_of(text)
            edits.append(at.edit(frame.after, frame.after, gap + above))
        fix = Rewrite("Move the header to the top", tuple(edits))
        yield Objection(
            at.line(frame.opening), "The header does not start on the first line", "Move it to the top", fix
        )
    if frame and frame.closed and text.startswith("...", frame.end):
        fix = Rewrite("Close the header with `---`", (at.edit(frame.end, frame.end + 3, "---"),))
        yield Objection(at.line(frame.end), "The header closes with `...`", "Write `---`", fix)
