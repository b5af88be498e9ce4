"""Tells what a person asks from what they pasted with it: logs, tracebacks and code."""

import re
from typing import NamedTuple

from recall_ls.core.markdown.blocks import BlockScanner, LineKind
from recall_ls.core.text.lines import split_lines

_LONGEST_PART = 2000
_LONGEST_PROMPT = 100_000
_PLAIN_WORD = re.compile(r"[\"'(«“¿¡]?[^\W\d_]+(?:['’-][^\W\d_]+)*[\"')»”]?[.,;:!?…]*|.*[^\0-\u08ff\u2000-\u2bff].*")
_MACHINE_LINE = re.compile(
    r"(?:\t| {2,})(?![-*\d] ?)|[$>#\[{}+<] ?|\d\d[\d:/-]{3}|[A-Z]{4,}\b|(?i:[\w.]*(?:error|exception|warning|fatal):)"
    r"|Traceback |.*[{;]\s*$"
)
_PLAIN_SHARE = 0.65


class Prompt(NamedTuple):
    request: str
    pasted: str


def split_prompt(text: str) -> Prompt:
    """A prompt of one line, or with no prose, is all request. Of a very long part, the start and the end are kept."""
    lines = split_lines(ends(text, _LONGEST_PROMPT).strip())
    scanner = BlockScanner()
    request: list[str] = []
    pasted: list[str] = []
    for line in lines:
        if (kind := scanner.feed(line)) is not LineKind.BLANK:
            (request if kind is not LineKind.FENCE and _is_prose(line) else pasted).append(line)
    if not request:
        request, pasted = pasted, []
    return Prompt(*(ends("\n".join(part), _LONGEST_PART) for part in (request, pasted)))


def _is_prose(line: str) -> bool:
    words = [word for word in line[:_LONGEST_PART].split() if len(word) > 1 and not word.startswith("`")]
    plain = sum(len(word) for word in words if _PLAIN_WORD.fullmatch(word))
    return not _MACHINE_LINE.match(line[:_LONGEST_PART]) and plain >= _PLAIN_SHARE * sum(map(len, words))


def ends(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length // 2]}\n{text[-length // 2 :]}"
