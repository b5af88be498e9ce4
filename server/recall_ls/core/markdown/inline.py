"""Code spans and comments within a run of text."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator

_OPENER = re.compile(r"`+|<!--")
_BACKTICKS = re.compile(r"`+")
_FILLER = "\0"


def mask_literals(text: str) -> str:
    """`text` with its code spans and comments blotted out, so that a search skips them and columns still hold."""
    return _replace(text, ((start, end, _FILLER * (end - start)) for start, end in _literals(text)))


def strip_comments(text: str) -> str:
    if "<!--" not in text:
        return text
    return _replace(text, ((start, end, "") for start, end in _literals(text) if text[start] == "<"))


def blank_comments(text: str) -> str:
    """With spaces in place of its comments, so that lines and columns still hold."""
    comments = ((start, end) for start, end in _literals(text) if text[start] == "<") if "<!--" in text else ()
    return _replace(text, ((start, end, re.sub(".", " ", text[start:end])) for start, end in comments))


def _literals(text: str) -> Iterator[tuple[int, int]]:
    """The spans of code and comments, in one pass however many of them never close."""
    runs: defaultdict[int, deque[int]] = defaultdict(deque)
    for run in _BACKTICKS.finditer(text):
        runs[len(run[0])].append(run.end())
    last_comment_end = text.rfind("-->")
    position = 0
    while opener := _OPENER.search(text, position):
        start, position = opener.span()
        if opener[0] == "<!--":
            if last_comment_end >= start + 2:
                position = text.index("-->", start + 2) + 3
                yield start, position
            continue
        ends = runs[position - start]
        while ends and ends[0] <= position:
            ends.popleft()
        if ends:
            position = ends[0]
            yield start, position


def _replace(text: str, spans: Iterator[tuple[int, int, str]]) -> str:
    parts: list[str] = []
    position = 0
    for start, end, replacement in spans:
        parts += text[position:start], replacement
        position = end
    return "".join([*parts, text[position:]])
