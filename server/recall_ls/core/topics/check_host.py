"""Findings on a header that we can read and its host cannot."""

import re
from collections.abc import Iterator

from recall_ls.core.findings import Finding, Fix, Resave
from recall_ls.core.markdown.header.frame import Frame
from recall_ls.core.markdown.header.reading import uncut_end
from recall_ls.core.text.edits import Span
from recall_ls.core.text.lines import line_end_of
from recall_ls.core.text.offsets import Offsets
from recall_ls.core.topics.check_header import UNREAD, quote_fix
from recall_ls.core.topics.folder import Host, TopicFile

# Clacky uses Ruby's `YAML.safe_load`, which raises on a value that it would make a Date, a Time or a Symbol of.
_DATE = re.compile(
    r"\d{4}-(?:1[0-2]|0?\d)-(?:3[01]|[0-2]?\d)"
    r"|-?\d{4}-\d\d?-\d\d?(?:[Tt]|\s+)\d\d?:\d\d:\d\d(?:\.\d*)?(?:\s*(?:Z|[-+]\d\d?:?(?:\d\d)?))?",
    re.ASCII,
)
_SYMBOL = re.compile(r":.+")

_Cause = tuple[Span, str, str, Fix]
"""Where, what the host stumbles on, what to do, and the fix."""


def check_host_reads_header(file: TopicFile, host: Host, windows: bool) -> Iterator[Finding]:
    frame = file.header.frame
    if frame is None:
        return
    at = Offsets(file.text, frame.after)
    causes = list(_misframed(file, frame, at))
    if host is Host.CLACKY:
        causes += _unreadable_to_clacky(file, frame, at, windows)
    for span, cause, advice, fix in causes:
        yield Finding("host-ignores-header", span, f"{cause}, so {UNREAD[host]}. {advice}.", fixes=(fix,))


def _misframed(file: TopicFile, frame: Frame, at: Offsets) -> Iterator[_Cause]:
    text = file.text
    if frame.opening:
        above = text[: frame.opening]
        edits = [at.edit(0, frame.opening, "")]
        if above.strip():
            gap = "" if text[frame.after - 1] in "\r\n" else line_end_of(text)
            edits.append(at.edit(frame.after, frame.after, gap + above))
        fix = Fix("Move the header to the top", file.path, tuple(edits))
        yield at.line(frame.opening), "The header does not start on the first line", "Move it to the top", fix
    if frame.closed and text.startswith("...", frame.end):
        fix = Fix("Close the header with `---`", file.path, (at.edit(frame.end, frame.end + 3, "---"),))
        yield at.line(frame.end), "The header closes with `...`", "Write `---`", fix


def _unreadable_to_clacky(file: TopicFile, frame: Frame, at: Offsets, windows: bool) -> Iterator[_Cause]:
    text = file.text
    if file.encoding != "utf-8":
        cause = "The file starts with a byte order mark (BOM)" if "8" in file.encoding else "The file is UTF-16"
        fix = Fix("Save as UTF-8 without a BOM", file.path, (), resave=Resave.UTF_8)
        yield at.line(frame.opening), cause, fix.title, fix
    lines = text[frame.opening : frame.end]
    if "\r" in (lines.replace("\r\n", "") if windows else lines):
        fix = Fix("Save with LF line ends", file.path, (), resave=Resave.LF)
        yield at.line(frame.opening), f"The header has {'CRLF' if chr(10) in lines else 'CR'} line ends", fix.title, fix
    opening = text[frame.opening : frame.start].rstrip("\r\n")
    if opening != "---":
        fix = Fix("Remove the white space", file.path, (at.edit(frame.opening + 3, frame.opening + len(opening), ""),))
        yield at.line(frame.opening), "White space follows the opening `---`", "Remove it", fix
    for field in file.header.fields:
        kind = "date" if _DATE.fullmatch(field.text) else "symbol" if _SYMBOL.fullmatch(field.text) else None
        if kind and field.plain and text[field.start] not in "!&" and not uncut_end(text, field):
            fix = quote_fix(file, field.start, field.end, at)
            yield at.span(field.start, field.end), f"This value is an unquoted {kind}", "Put it in quotes", fix
