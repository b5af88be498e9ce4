"""What keeps a host from finding a header if it looks for `---` and a line feed at the very start of the file."""

from collections.abc import Iterator

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.fixes import Resave, Rewrite
from recall_ls.core.hosts.host import Objection


def inexact_opening(file: MemoryFile, *, takes_crlf: bool) -> Iterator[Objection]:
    text, at, frame = file.text, file.offsets, file.header.frame
    if frame is None:
        return
    if (encoding := file.content.encoding) != "utf-8":
        cause = "The file starts with a byte order mark (BOM)" if "8" in encoding else "The file is UTF-16"
        fix = Rewrite("Save as UTF-8 without a BOM", resave=Resave.UTF_8)
        yield Objection(at.line(frame.opening), cause, fix.title, fix)
    lines = text[frame.opening : frame.end]
    if "\r" in (lines.replace("\r\n", "") if takes_crlf else lines):
        fix = Rewrite("Save with LF line ends", resave=Resave.LF)
        yield Objection(
            at.line(frame.opening), f"The header has {'CRLF' if chr(10) in lines else 'CR'} line ends", fix.title, fix
        )
    opening = text[frame.opening : frame.start].rstrip("\r\n")
    if opening != "---":
        fix = Rewrite("Remove the white space", (at.edit(frame.opening + 3, frame.opening + len(opening), ""),))
        yield Objection(at.line(frame.opening), "White space follows the opening `---`", "Remove it", fix)
