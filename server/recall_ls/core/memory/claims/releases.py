"""Versions that memory gives as the project's current one."""

import re
from collections.abc import Iterator

from recall_ls.core.memory.claims.clauses import ENDS, Clause, words
from recall_ls.core.memory.claims.values import Claim, Kind

_VERSION = r"(?<![\w.^~/@=<>-])v?(\d{1,9}(?:\.\d{1,9}){1,2}+)(-?(?:a|b|rc|dev|alpha|beta|pre)[\d.]{0,9}\d)?"
_WHOLE = rf"{_VERSION}(?![\w+%]|[.-]\w)"

_NOUN = "version|release|versi[óo]ne?|versão|версия|версія|版本|バージョン"
_NOW = r"current(?:ly)?|latest|now|aktuelle|actuelle|actual|atual|текущая|поточна|当前|現在の"
_GIVEN = words(
    rf"(?:{_NOW})(?: [\w-]+){{0,2}}? ?(?:{_NOUN})(?: (?:of|on) [\w @/.-]+?)?|(?:{_NOUN}) (?:is )?(?:{_NOW})"
    rf"|(?:currently|now|is|are|we're) (?:at|on)(?: version)?|version(?= is|\s*[=|])|(?:{_NOUN})(?=\s*[:：])"
    rf"|(?:current|latest)(?=:)|currently",
    rf"(?: ?\([^()]*\))?(?: (?:is|ist|est|es|é))?{ENDS}",
)
_CALLED_CURRENT = r"\((?:current|latest)\)|is (?:the |our )?(?:current|latest)(?: version| release|$|\W )"
_OURS = (
    rf"{_NOUN}|{_NOW}|the|our|its|this|we(?:'re)?|is|are|at|on|of|as|in|and|la|die|a|ist|est|es|é|[\d-]+|project|app"
    r"|application|package|crate|library|repo|stable|released|published|shipped|npm|pypi|package\.json|\w+\.toml"
)
_OWN_WORD = rf"{_OURS}|(?:{_NOW})(?:{_NOUN})"
_GENERAL = words(
    rf"{_NOUN}|{_NOW}|project|status|state|overview|summary|about|memory|notes|facts|context|info\w*|releases|versioning"
    r"|identity|basics|general|key|quick|build|deploy\w*|publish\w*|package|app|field|item"
)
_NOT_NOW = words(
    r"min(?:imum)?|max(?:imum)?|at least|or (?:later|newer|higher|above)|requir\w+|pinned|dependenc\w+|deps|was|were"
    r"|e\.g|example|if|next|previous|upstream|schema|protocol|prod(?:uction)?|staging|installed"
)
_RUNS_AHEAD = words("ahead|unreleased|unpublished|not yet (?:released|published)")
"""The writer knows that the manifest has a later version than the last release."""
_MADE_UP = r"\(?(?:hypothetical|planned|proposed|target|example)\b"
_LOG = r"^\W*(?:\d{4}-\d\d|[a-z]{3,9} \d\d?,? \d{4}|(?:session|change ?log|history|log)\b)|(?:history|log)$"

SIGN = r"\.\d"
HINTS = {
    "version versión versione versão версия версія 版本 バージョン": "",
    "current currently latest": r"\W{0,3}(?:[:).,]|v?\d)|(?: [\w-]+){0,2} release",
    "release": r"\W{1,9}v?\d+\.\d",
    "at on": r"(?<=(?:is|re|ly|ow) ..)\W{1,9}v?\d+\.\d",
}


def references(item: str) -> Iterator[tuple[int, int]]:
    return (found.span() for found in re.finditer(_WHOLE, item))


def claim(written: str, clause: Clause) -> Claim | None:
    given = re.search(_GIVEN, clause.before)
    if not (given or re.match(_CALLED_CURRENT, clause.after)):
        return None
    is_version = written.startswith("v") or written.count(".") > 1 or re.search(_NOUN, clause.sentence)
    is_history = any(re.search(_LOG, one) for one in (clause.earlier or clause.before, *clause.leads))
    # "Wheel, now at v1.2" is about Wheel, but a longer lead-in describes the project.
    *ahead, own = re.split(r"[,;—]", clause.before)
    own = f"{ahead[-1]} {own}" if ahead and len(ahead[-1].split()) < 4 else own
    if (
        not is_version
        or is_history
        or re.match(_MADE_UP, clause.after)
        or re.search(_RUNS_AHEAD, f"{clause.earlier} {clause.sentence} {clause.later}")
        or re.search(_NOT_NOW, f"{clause.lead} {own} {re.split('[,;(—]', clause.after)[0]}")
    ):
        return None
    owner = _names(own) or ("" if re.search(_GENERAL, clause.lead) else _names(clause.lead))
    return Claim(Kind.VERSION, written.removeprefix("v"), owner)


def is_settled(clause: Clause) -> bool:
    """As in "bumped from 1.2.0" or "1.2.0 → 1.3.0"."""
    return clause.before.endswith(" from") or bool(re.match(r"(?:→|->) ?v?\d", clause.after))


def is_later(version: str, than: str) -> bool:
    """`1.2` stands for each `1.2.x`. A version in the making does not outdate the last release."""
    new, old = re.fullmatch(_WHOLE, version), re.fullmatch(_WHOLE, than)
    if not new or not old or (new[2] and not old[2]):
        return False
    length = old[1].count(".") + 1
    return _order(new, length) > _order(old, length)


def _order(version: re.Match[str], length: int) -> tuple[list[int], bool, str, list[int]]:
    numbers, stage = [*map(int, version[1].split(".")), 0, 0][:length], version[2] or ""
    return numbers, not stage, stage.lstrip("-")[:1], [*map(int, re.findall(r"\d+", stage))]


def _names(text: str) -> str:
    found = re.findall(r"\w(?:[\w.'-]*\w)?", text.replace("'s", ""))
    return " ".join(word for word in found if not re.fullmatch(_OWN_WORD, word))
