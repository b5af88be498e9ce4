"""Finds the claims in a file. It is parsed only when there is evidence against one of them."""

import re
from collections.abc import Container, Iterator
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple, Protocol

from recall_ls.core.files.file import MemoryFile, cached
from recall_ls.core.files.kinds import Tier
from recall_ls.core.markdown.document import Chunk, Headings, memoized
from recall_ls.core.markdown.header.reading import uncut_end
from recall_ls.core.markdown.nodes import Form, Node, Prose
from recall_ls.core.memory.claims import plans, pulls, releases
from recall_ls.core.memory.claims.clauses import REACH, Clause, clause_at, plain
from recall_ls.core.memory.claims.values import Claim, Kind
from recall_ls.core.text.edits import Span


class _Reader(Protocol):
    HINTS: dict[str, str]
    """Words, with a pattern for what stands beside them. Each of its claims has one, within reach of the `SIGN`."""
    SIGN: str

    def references(self, item: str) -> Iterator[tuple[int, int]]: ...
    def claim(self, written: str, clause: Clause) -> Claim | None: ...
    def is_settled(self, clause: Clause) -> bool: ...


_READERS: dict[Kind, _Reader] = {Kind.OPEN: pulls, Kind.VERSION: releases, Kind.UNBUILT: plans}
_HINTS = [
    (word, kind, then) for kind, one in _READERS.items() for words, then in one.HINTS.items() for word in words.split()
]
_WORDS = frozenset(word.encode() for word, _, _ in _HINTS if word.encode().isalpha())
_OTHERS = {(max(word.encode()), word.encode()) for word, _, _ in _HINTS if word.encode() not in _WORDS}
_LETTERS = bytes(byte if bytes([byte]).isalpha() else 32 for byte in range(256))
_MOST_REFERENCES = 60
"""Of each kind in one item."""
_OPENS = r"(?:[-+*] |\d+[.)] |\|)"
_ITEM = re.compile(
    r"^(?:[ \t]*+(?P<fence>```|~~~)(?s:.*?)(?:^[ \t]*+(?P=fence)|\Z).*|(?P<heading>#{1,6}) .*"
    rf"|(?P<indent>[ \t>]*+)(?P<bullet>{_OPENS})?[ \t]*+\S.*"
    rf"(?:\n(?![ \t>]*+(?:{_OPENS}|#+ |```|~~~|\*\*[^*\n]+:|$)).*)*+)",
    re.MULTILINE,
)
"""A fenced block, a heading, or a paragraph, list item or table row with the lines that it wraps to."""
_STRUCK = re.compile(r"~~[^~]+~~|<!--[^<>]*-->")

_Outline = tuple[tuple[int, str], ...]
"""The leads that are in force, each with its depth."""
_Found = tuple[int, int, Claim]


class ClaimMention(NamedTuple):
    claim: Claim
    span: Span
    line: int
    """Where its node or description starts."""
    node: Node | None
    headings: Headings


@cached
def claims_of(file: MemoryFile) -> frozenset[Claim]:
    """Also some that `claim_mentions` leaves out."""
    return frozenset(claim for _, _, claim in _found(file))


def claim_mentions(file: MemoryFile, wanted: Container[Claim]) -> Iterator[ClaimMention]:
    """The first in each node, outside code and comments, of those that the file does not itself take back."""
    seen = set()
    for start, end, claim in _found(file) if any(one in wanted for one in claims_of(file)) else ():
        if claim not in wanted or claim in _settled(file):
            continue
        span = file.offsets.span(start, end)
        placed = next(file.document.nodes_between(span.line, span.line), None)
        line, node, headings = placed or (file.offsets.span(_description(file)[0]).line, None, ())
        key = line, claim.kind, claim.subject
        if key not in seen and not (isinstance(node, Prose) and node.form in (Form.CODE, Form.COMMENT)):
            seen.add(key)
            yield ClaimMention(claim, span, line, node, headings)


@memoized
def _found(file: MemoryFile) -> list[_Found]:
    """A day's log tells how things stood then, and an order in a rule holds for good."""
    if file.tier in (Tier.DAILY, Tier.ARCHIVE):
        return []
    (start, end), body = _description(file), len(file.text) - len(file.body)
    parts = [(start, _read(file.text[start:end].lstrip(">|").rjust(end - start), (), True)[0])]
    if file.is_parsed and len(file.document.sections[0].chunk.text) == body:
        outline: _Outline = ()
        for _, chunk, _ in file.document.sections[1:]:
            found, outline = _in_chunk(chunk, outline)
            parts.append((body, found))
            body += len(chunk.text)
    else:
        parts.append((body, _read(file.body, (), True)[0]))
    claims = [(at + start, at + end, claim) for at, found in parts for start, end, claim in found]
    is_rule = file.is_topic and file.header.type in ("feedback", "user")
    return [one for one in claims if not (is_rule and one[2].kind is Kind.UNBUILT)]


def _description(file: MemoryFile) -> tuple[int, int]:
    field = file.header.field("description") if file.is_topic else None
    return (field.start, uncut_end(file.text, field) or field.end) if field else (0, 0)


@memoized
def _in_chunk(chunk: Chunk, outline: _Outline) -> tuple[list[_Found], _Outline]:
    return _read(chunk.text, outline)


def _read(text: str, outline: _Outline, is_whole: bool = False) -> tuple[list[_Found], _Outline]:
    """A reader sees only the items that have one of its hints, or whose lead has."""
    found, hints = [], _hints(text)
    for offset, item, above, outline in _items(text, outline) if hints or not is_whole else ():  # noqa: B007, B020
        kinds = _hinted(above[-1][1]) if above else set()
        while hints and hints[-1][0] < offset + len(item):
            kinds = kinds | {hints.pop()[1]}
        for reader in (_READERS[kind] for kind in sorted(kinds)) if kinds else ():
            for start, end in islice(reader.references(item), _MOST_REFERENCES):
                if claim := reader.claim(item[start:end], _clause(item, start, end, above)):
                    found.append((offset + start, offset + end, claim))
    return found, outline


def _hints(text: str, is_lead: bool = False) -> list[tuple[int, Kind]]:
    """The quick test: the hints, by the words that the text has at all. The last comes first."""
    lower = text.replace("İ", "I").lower()  # The one letter that would grow longer.
    raw, found = lower.encode(errors="replace"), []
    others = [word for rare, word in _OTHERS if rare in raw and word in raw]
    for word in [*_WORDS.intersection(raw.translate(_LETTERS).split()), *others]:
        for kind, hint in _patterns(word.decode()):
            for one in hint.finditer(lower):
                if is_lead or re.search(_READERS[kind].SIGN, lower[max(0, one.start() - REACH) : one.end() + REACH]):
                    found.append((one.start(), kind))
    return sorted(found, reverse=True)


@lru_cache(maxsize=256)
def _hinted(lead: str) -> set[Kind]:
    return {kind for _, kind in _hints(lead, True)}


@cache
def _patterns(word: str) -> list[tuple[Kind, re.Pattern[str]]]:
    """The word comes first, which makes the search fast. At the edge of a line it counts whatever stands beside it."""
    start = re.escape(word)
    if word.encode() in _WORDS:
        start = rf"{word}(?<![a-z]{word})(?![a-z])"
    edge = rf"(?<![^\r\n]{re.escape(word)})|(?<=  {re.escape(word)})|\W{{0,3}}(?![^\r\n])"
    return [(kind, re.compile(f"{start}(?:{edge}|{then})")) for one, kind, then in _HINTS if one == word]


@memoized
def _settled(file: MemoryFile) -> set[Claim]:
    """Notes grow at their end, so "open" is often followed by "merged"."""
    claims, settled = {(one.kind, one.subject.lstrip("#!")) for one in claims_of(file)}, set()
    subjects = re.compile("|".join(re.escape(subject) for _, subject in claims))
    for _, item, above, _ in _items(file.text, ()):
        for kind in _READERS if subjects.search(item) else ():
            for start, end in islice(_READERS[kind].references(item), _MOST_REFERENCES):
                written = item[start:end]
                subject = re.findall(r"\d+", written)[-1] if kind is Kind.OPEN else written
                key = kind, subject.removeprefix("v") if kind is Kind.VERSION else subject
                if key in claims and _READERS[kind].is_settled(_clause(item, start, end, above)):
                    settled.add(key)
    return {one for one in claims_of(file) if (one.kind, one.subject.lstrip("#!")) in settled}


def _clause(item: str, start: int, end: int, above: _Outline) -> Clause:
    return clause_at(item, start, end, tuple(plain(lead) for _, lead in above))


def _items(text: str, outline: _Outline) -> Iterator[tuple[int, str, _Outline, _Outline]]:
    """Each with its offset, and the outline above and below it. Whatever is replaced keeps its length."""
    text = text.replace("\r\n", " \n").replace("\r", "\n")
    for found in _ITEM.finditer(text):
        if found["fence"]:
            continue
        item, heading, bullet = found[0], found["heading"], found["bullet"]
        item = _STRUCK.sub(lambda one: " " * len(one[0]), item) if "~~" in item or "<!--" in item else item
        depth = len(heading) - 8 if heading else len(found["indent"]) if bullet or found["indent"] else -1
        while outline and outline[-1][0] >= depth:
            outline = outline[:-1]
        above, ending = outline, item.rstrip()
        is_header = bullet == "|" and text.startswith(("|-", "| -", "|:", "| :"), found.end() + 1)
        if heading or is_header or (ending.endswith((":", "**")) and len(item) < REACH):
            outline = (*outline[-8:], (-1 if is_header else depth, ending.lower()))
        yield found.start(), item, above, outline
