"""Whether a topic no longer holds: by its own words, or by a mark that was set on its text."""

import re
from hashlib import blake2b

from recall_ls.core.memory.file import MemoryFile
from recall_ls.core.text.lines import split_lines

OUTDATED = (
    "superseded|deprecated|obsolete|outdated|retired|archived|replaced|veraltet|überholt|obsol[eè]t[oae]|superad[oa]"
    "|substituíd[oa]|reemplazad[oa]|устарел[аои]?|застарі(?:в|ло|ла|лий)|nieaktualn[aey]|已废弃|已过时|已作废|廃止|폐기됨"
)
_THIS_FILE = (
    "this (?:file|memory|note|topic|plan|doc|document) (?:is|was|has been)(?: now)?|status"
    "|цей файл|этот файл|este arquivo está"
)
# "Deprecated APIs to avoid" is about other things, so the word must end its phrase or lead to a successor or a date.
_PHRASE_END = r"[*_\s]*+(?:$|[\]—–:：.,，(（!\d]|-\s)|[*_]*\s+(?:by|on|as of|since|por|durch|par)\b"
SAYS_SO = re.compile(
    rf"[\W_]*+(?:(?:{_THIS_FILE})[\W_]++)?(?:{OUTDATED})(?:{_PHRASE_END})"
    rf"|.*[\[(](?:{OUTDATED})(?:(?::| by | \d)[^\])]*)?(?:[\])][*_.\s]*(?:$|[—–:-])|$)",
    re.IGNORECASE,
)
"""In "v1 (deprecated) and v2", the brackets do not end their phrase, and so speak of a part."""

MAY_SAY_SO = re.compile(OUTDATED, re.IGNORECASE)

_MOVABLE = r"\[\[[^\[\]\n]*\]\]|\[[^\[\]\n]*\]\((?!\w+://)[^()\n]*\)|\]:[ \t]*(?!\w+://)\S+|\b(?:src|href)=\S+"
"""Links, which we change when a topic moves."""


def calls_itself_superseded(file: MemoryFile) -> bool:
    """By a field of its header, or at the start of its name, description, title or first line of text."""
    if calls_itself_superseded not in file.memo:
        file.memo[calls_itself_superseded] = bool(
            MAY_SAY_SO.search(file.text, 0, file.header.body_start + 2000)
        ) and _says_so(file)
    return bool(file.memo[calls_itself_superseded])


def _says_so(file: MemoryFile) -> bool:
    for field in file.header.fields:
        key, value = field.path[-1].lower().replace("-", "_"), field.text.lower()
        if key in ("superseded", "superseded_by", "supersededby", "replaced_by", "deprecated"):
            if value not in ("", "false", "no", "none", "null", "~"):
                return True
        elif key == "status" and SAYS_SO.match(value):
            return True
    first, second, *_ = [*filter(str.strip, split_lines(file.body[:2000])), "", ""]
    openings = file.header.title, file.header.description, first, second if first.startswith("#") else ""
    return any(SAYS_SO.match(text[:300]) for text in openings if text)


def fingerprint(file: MemoryFile, reference: str) -> str:
    """Of what a topic says. Its header, links and white space change without that. `reference` is the host's prefix."""
    movable = f"{_MOVABLE}|{re.escape(reference)}\\S+" if reference else _MOVABLE
    said = " ".join(re.sub(movable, "", file.body).split()) or file.header.description or ""
    return blake2b(said.encode(errors="replace"), digest_size=8).hexdigest()
