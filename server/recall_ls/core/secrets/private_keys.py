"""Where a PEM, OpenSSH or PGP private key starts and ends, however it was pasted."""

import re
from collections.abc import Iterator
from itertools import islice

_ARMOUR = r"----[- ](BEGIN|END) (?:[A-Z0-9]{1,12} ){0,3}PRIVATE KEY(?: BLOCK)?[- ]----"
_FIELD = r"Proc-Type: ?[\w,]{1,20}|DEK-Info: ?[\w,-]{1,80}|(?:Version|Comment|Charset|Hash): [^\r\n\\]{0,200}"
# White space, quotes, bullets and comment marks fall between the matches.
_WORD = rf"\\[nrt]|<br ?/?>|\^tr[0-9a-f]{{10}}|{_FIELD}|(?<!\S)(?:\+|//)(?!\S)|(?P<word>[A-Za-z0-9+/=]+|\w+)"
_BASE64 = r"[A-Za-z0-9+/=]+"
_OPENING = r"MII[A-Z]|MHcC|MIG[A-Za-z]A[gE]|MC4C|b3Bl|lQ[A-Z]\wB"
"""How RSA, elliptic-curve, OpenSSH and PGP keys begin in Base64."""
_HASH = r"(?=[a-f]*\d)(?:[0-9a-f]{40}|[0-9a-f]{64})"
_LINE_END = r"[ \t\"'`,.…]*(?:[\r\n]|\\+[nr]|\^tr|\Z)"
_NEW_ENTRY = r"[\r\n][ \t]{0,16}(?:[-*+]|#{2,6}|\d{1,3}\.) "
_NEW_BLOCK = rf"{_NEW_ENTRY}|\n[ \t>]*[\r\n]|\r[ \t>]*\r|```|~~~"
_FULL_LINE = 40
"""No word is this long, and all of a key's lines but the last are longer."""
_ASIDE = 8
"""The most words of a remark between a BEGIN line and its key."""


def key_spans(text: str) -> Iterator[tuple[int, int]]:
    """The offsets of each key, with its BEGIN and END lines. Either may be missing, as in a part of a file."""
    if "PRIVATE KEY" not in text:
        return
    marks = list(re.finditer(_ARMOUR, text))
    done = 0
    for mark, following in zip(marks, [*marks[1:], None], strict=False):
        if mark[1] == "BEGIN":
            end = _key_end(text, mark, following)
            if end is not None:
                yield mark.start(), end
            done = end or mark.end()
        elif done < mark.end():
            start = _material_start(text, done, mark.start())
            if start is not None:
                yield start, mark.end()
            done = mark.end()


def _key_end(text: str, begin: re.Match[str], following: re.Match[str] | None) -> int | None:
    """Where the key that `begin` opens ends, or None when it is only mentioned."""
    limit = following.start() if following else len(text)
    end = _material_end(text, begin.end(), limit)
    if following and following[1] == "END":
        rest = text[end or begin.end() : limit]
        unbroken = not re.search(_NEW_ENTRY, rest)
        short = unbroken and len(rest) < 2 * _FULL_LINE
        if end is None:
            if _is_bare(rest):
                return following.end()
            if short:
                return None
        elif short or _is_bare(rest) or not any(_words(rest, 0, len(rest))):
            return following.end()
        if unbroken and _material_start(rest, 0, len(rest)) is not None:
            return following.end()
    return end or (begin.end() if _stands_alone(text, begin) else None)


def _material_end(text: str, start: int, limit: int) -> int | None:
    """Where the key material that follows `start` ends, if there is any."""
    words = _words(text, start, limit)
    for skipped, word in enumerate(islice(words, _ASIDE + 1)):
        adjacent = not skipped and not re.search(_NEW_ENTRY, text[start : word.start()])
        if re.match(_OPENING, word[0]) or _is_material(word[0], 16 if adjacent else _FULL_LINE):
            break
        if re.search(_NEW_ENTRY, text[start : word.start()]):
            return None
    else:
        return None
    end = word.end()
    complete = False
    for word in words:
        adjacent = not re.search(_NEW_BLOCK, text[end : word.start()])
        if not _is_material(word[0], 16 if adjacent else _FULL_LINE):
            # One short line ends a key, and in PGP a checksum follows it.
            padded = "=" in (word[0][0], word[0][-1])
            last = adjacent and not complete and re.compile(_LINE_END).match(text, word.end())
            if not (re.fullmatch(_BASE64, word[0]) and word[0].strip("=") and (padded or last)):
                break
            complete = True
        end = word.end()
    return end


def _material_start(text: str, start: int, end: int) -> int | None:
    """Where the key material that runs up to `end` starts, if there is any."""
    first = None
    short = 0
    for word in _words(text, start, end):
        if _is_material(word[0], 16):
            first, short = word.start() if first is None else first, 0
        elif (short := short + 1) > 2 or not re.compile(_LINE_END).match(text, word.end(), end):
            first = None
    return first


def _words(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    return (match for match in re.compile(_WORD).finditer(text, start, end) if match["word"])


def _is_material(word: str, shortest: int) -> bool:
    """Whether a word is a line of a key, and neither prose, a path nor a hash."""
    if len(word) < shortest or not re.fullmatch(_BASE64, word) or re.fullmatch(_HASH, word) or not word.strip("xX="):
        return False
    if len(word) >= _FULL_LINE and word.count("/") * 16 < len(word):
        return True
    return sum(map(str.isupper, word)) * 5 >= len(word)


def _is_bare(body: str) -> bool:
    """Whether a block holds something, and only Base64 words with a line to each."""
    return any(word[0].strip("xX") for word in _words(body, 0, len(body))) and all(
        re.fullmatch(_BASE64, word[0]) and re.compile(r"[ \t]*[\r\n\\]").match(body, word.end())
        for word in _words(body, 0, len(body))
    )


def _stands_alone(text: str, begin: re.Match[str]) -> bool:
    """Whether a BEGIN line is no part of a sentence: it ends its line, after nothing but marks or a label."""
    before = re.split("[\r\n]", text[max(0, begin.start() - 80) : begin.start()])[-1].rstrip(" \t>*+\"'-")
    ends_line = re.compile(r"[ \t]*(?:[\r\n]|\^tr|\Z)").match(text, begin.end())
    return ends_line is not None and (not before or before.endswith((":", "=", "：")))
