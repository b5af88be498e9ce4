"""Quotes a file's text: as a YAML value, or as an excerpt that is shown or written elsewhere."""

import re

from recall_ls.core.markdown.header.fields import UNPRINTABLE, is_plain
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.wording import clipped

_NOT_TEXT = re.compile(r"[-+.~=<0-9].*|true|false|yes|no|on|off|y|n|null", re.IGNORECASE)
_WRAPPED = re.compile(r"""(["'])((?:(?!\1).)*+(?:(?<=\s)\1.*|(?<=\w)'\w.*)?)\1""", re.DOTALL)


def quoted(text: str) -> str:
    """`text` in double quotes. Its line ends stay, and YAML folds them as it would without quotes."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", escaped) + '"'


def as_value(text: str) -> str:
    """One line of text, with quotes only if it needs them."""
    return text if is_plain(text) and not _NOT_TEXT.fullmatch(text) else quoted(text)


def as_meant(written: str) -> str:
    """A value that YAML rejects, without the quotes around it: those of `"a "b" c"`, but not of `"a" or "b"`."""
    wrapped = _WRAPPED.fullmatch(written)
    return wrapped[2] if wrapped else written


def excerpt(text: str, width: int) -> str:
    """The start of `text` on one line. Secrets are masked first, since half of one would no longer be known for one."""
    return clipped(mask_secrets(text), width)
