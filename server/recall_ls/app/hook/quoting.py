"""Memory as text that cannot pass for the host's own."""

import re

from recall_ls.core.text.lines import split_lines
from recall_ls.core.text.wording import one_line

_TAG_OPENER = re.compile(r"<(?! ?[\d=])")


def inert(text: object) -> str:
    """On one line, and with no tag: hosts wrap a hook's text in tags, and mark their own messages with them."""
    return _TAG_OPENER.sub("&lt;", one_line(text)).encode(errors="backslashreplace").decode()


def quoted(text: str) -> str:
    """No line of it can start a turn, or another memory."""
    return "\n".join(f"> {inert(line)}" for line in split_lines(text) if line.strip())
