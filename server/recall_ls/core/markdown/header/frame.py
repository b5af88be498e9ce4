"""Where a header starts and ends, also when it is out of place or never closes."""

import re
from typing import NamedTuple

from recall_ls.core.markdown.blocks import FRONTMATTER_CLOSE
from recall_ls.core.markdown.header.fields import KEY, KNOWN_KEY
from recall_ls.core.text.lines import iter_lines

MAX_BYTES = 64 * 1024

_END = r"(?:\r\n|\r|\n)"
_BLANKS = rf"(?:[^\S\r\n]*+{_END})*+"
_COMMENTS = rf"(?:<!--(?>(?s:.*?)-->)[^\r\n]*+{_END}{_BLANKS})*+"
_OPENING = re.compile(
    rf"{_BLANKS}{_COMMENTS}(?:#{{1,6}} [^\r\n]*+{_END}{_BLANKS}{_COMMENTS}){{0,3}}(---[^\S\r\n]*+{_END})"
)


class Frame(NamedTuple):
    """Offsets of the opening line, the first field, the closing line and the body."""

    opening: int
    start: int
    end: int
    after: int

    @property
    def closed(self) -> bool:
        return self.after > self.end


def find_frame(text: str, position: int = 0) -> Frame | None:
    """The header at `position`, or below blank lines, comments or a title there."""
    opening = _OPENING.match(text, position)
    if not opening:
        return None
    start = opening.end()
    closing = FRONTMATTER_CLOSE.search(text, start)
    frame = Frame(opening.start(1), start, *(closing.span() if closing else (len(text), len(text))))
    if frame.opening == 0 and closing:
        return frame
    # Anywhere else, dashes are a rule unless fields follow.
    leading = leading_fields(text, frame)
    if frame.opening == 0:
        return leading if leading.end > start else None
    is_header = any(KNOWN_KEY.match(line) for _, line in iter_lines(text[start : leading.end]))
    return frame if closing and is_header and not has_body_inside(text, frame) else None


def leading_fields(text: str, frame: Frame) -> Frame:
    """The frame, unclosed, of the fields that stand before the first line of prose."""
    end, after_gap = frame.start, False
    lines = text[frame.start : min(frame.end, frame.start + MAX_BYTES + 1)]
    ends_field = False
    for offset, line in iter_lines(lines):
        if ends_field:
            end, ends_field = frame.start + offset, False
        if not line.strip() or line.startswith("#"):
            after_gap = True
        elif KNOWN_KEY.match(line) or line[0] in " \t" or (not after_gap and (KEY.match(line) or line[:2] == "- ")):
            after_gap, ends_field = False, True
        else:
            break
    if ends_field:
        end = frame.start + len(lines)
    return Frame(frame.opening, frame.start, end, end)


def has_body_inside(text: str, frame: Frame) -> bool:
    """Whether prose follows the fields after a gap, so that what seems to close the header is a rule in the body."""
    end = leading_fields(text, frame).end
    lines = [line for _, line in iter_lines(text[end : min(frame.end, end + MAX_BYTES)])]
    prose = (line for line in lines if line.strip() and line[0] not in " \t#" and not KEY.match(line))
    return end > frame.start and any(prose) and (not lines[0].strip() or lines[0].startswith("#"))


def is_too_large(text: str, frame: Frame) -> bool:
    size = frame.end - frame.start
    return size > MAX_BYTES or (
        size > MAX_BYTES // 4 and len(text[frame.start : frame.end].encode(errors="replace")) > MAX_BYTES
    )
