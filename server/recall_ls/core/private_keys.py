"""Where a PEM, OpenSSH or PGP private key starts and ends, however it was pasted."""

import re
from collections.abc import Iterator

_ARMOUR = r"----[- ](BEGIN|END) (?:[A-Z0-9]{1,12} ){0,3}PRIVATE KEY(?: BLOCK)?[- ]----"
_FIELD = r"(?:Proc-Type: ?\S{1,20}|DEK-Info: ?[\w,-]{1,80}|(?:Version|Comment|Charset|Hash): [^\r\n\\]{0,200})"
# All but these pieces is a gap: white space, quotes, bullets, comment marks and the like.
_PIECE = (
    rf"(?P<skip>\\+[nrt]|<br ?/?>|\^tr[0-9a-f]{{10}}|{_FIELD}|(?<!\S)(?:\+|//)(?!\S))"
    r"|(?P<base64>[A-Za-z0-9+/=]+)|\w+"
)
_LINE_ENDS = r"[ \t\"'`,.…]*(?:[\r\n]|\\+[nr]|\^tr|\Z)"
_NEW_ENTRY = r"[\r\n][-*+#]+ "
_FULL_LINE = 40
"""No word is this long, and every key's lines but the last are longer."""


def key_spans(text: str) -> Iterator[tuple[int, int]]:
    """The offsets of each key, with its BEGIN and END lines. Either may be missing, as in a part of a file."""
    if "PRIVATE KEY" not in text:
        return
    marks = list(re.finditer(_ARMOUR, text))
    done = 0
    for mark, following in zip(marks, [*marks[1:], None], strict=False):
        if mark[1] == "BEGIN":
            end = _key_end(text, mark, following)
            if end:
                yield mark.start(), end
            done = end or mark.end()
        elif done < mark.end():
            start = _key_start(text, done, mark.start())
            if start is not None:
                yield start, mark.end()
            done = mark.end()


def _key_end(text: str, begin: re.Match[str], following: re.Match[str] | None) -> int | None:
    """Where the key that `begin` opens ends, or None when it is only mentioned."""
    limit = following.start() if following else len(text)
    end = None
    closed = following is not None and following[1] == "END"
    done = begin.end()
    short = 0
    for piece in re.compile(_PIECE).finditer(text, done, limit):
        if piece["skip"]:
            continue
        if piece["base64"] and _is_material(piece[0], first=end is None):
            end, short = piece.end(), 0
        elif piece["base64"] and end and short < 2 and _is_last_line(text, done, piece):
            end, short = piece.end(), short + 1
        elif not (closed and end and limit - piece.end() < 24 and piece["base64"]):
            closed = closed and end is not None and _key_start(text, piece.end(), limit) is not None
            closed = closed and not re.compile(_NEW_ENTRY).search(text, done, limit)
            break
        done = piece.end()
    if closed and following:
        return following.end() if end or re.search("[A-Za-z0-9]{4}", text[begin.end() : limit]) else None
    return end or (begin.end() if _stands_alone(text, begin) else None)


def _key_start(text: str, start: int, end: int) -> int | None:
    """Where the key material that runs up to `end` starts, if there is any."""
    first = None
    short = 0
    for piece in re.compile(_PIECE).finditer(text, start, end):
        if piece["base64"] and _is_material(piece[0], first=first is None):
            first, short = piece.start() if first is None else first, 0
        elif not piece["skip"]:
            short += 1
            if short > 2 or not piece["base64"]:
                first = None
    return first


def _is_material(word: str, *, first: bool) -> bool:
    """Whether a word in Base64's alphabet is part of a key, and neither prose, a path nor a commit hash."""
    if first and word.startswith(("MII", "MHc", "MIG", "MC4C", "b3Bl", "lQ")):
        return True
    if len(word) >= _FULL_LINE:
        return not re.fullmatch("[0-9a-f]{40}", word) and word.count("/") * 8 < len(word)
    capitals = sum(map(str.isupper, word))
    return len(word) >= 16 and capitals * 4 >= len(word)


def _is_last_line(text: str, after: int, piece: re.Match[str]) -> bool:
    """Whether a short piece is the rest of a key: it ends its line, and starts no entry or paragraph."""
    gap = text[after : piece.start()].replace("\r\n", "\n").replace("\r", "\n")
    if gap.count("\n") > 1 or re.search(_NEW_ENTRY + "|```|~~~", gap):
        return False
    return piece[0].endswith("=") or re.compile(_LINE_ENDS).match(text, piece.end()) is not None


def _stands_alone(text: str, begin: re.Match[str]) -> bool:
    """Whether a BEGIN line is no part of a sentence: it ends its line, after nothing but marks or a label."""
    before = re.split("[\r\n]", text[max(0, begin.start() - 80) : begin.start()])[-1].rstrip(" \t>*+\"'-")
    ends_line = re.compile(r"[ \t]*(?:[\r\n]|\^tr|\Z)").match(text, begin.end())
    return ends_line is not None and (not before or before.endswith((":", "=", "：")))
