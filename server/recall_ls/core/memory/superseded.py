"""Whether a topic says of itself that it no longer holds."""

import re

from recall_ls.core.memory.file import MemoryFile
from recall_ls.core.text.lines import split_lines

_OUTDATED = (
    "superseded|deprecated|obsolete|outdated|retired|archived|replaced|veraltet|überholt|obsol[eè]t[oae]|superad[oa]"
    "|substituíd[oa]|reemplazad[oa]|устарел[аои]?|застарі(?:в|ло|ла|лий)|nieaktualn[aey]|已废弃|已过时|已作废|廃止|폐기됨"
)
_THIS_FILE = "this (?:file|memory|note|topic) (?:is|was|has been)(?: now)?|status|цей файл|этот файл|este arquivo está"
# "Deprecated APIs to avoid" is about other things, so the word must end its phrase or lead to a successor or a date.
_PHRASE_END = r"[*_\s]*+(?:$|[\]—–:：.,，(（!\d]|-\s)|[*_]*\s+(?:by|on|as of|since|por|durch|par)\b"
_SAYS_SO = re.compile(
    rf"[\W_]*+(?:(?:{_THIS_FILE})[\W_]++)?(?:{_OUTDATED})(?:{_PHRASE_END})|.*[\[(](?:{_OUTDATED})(?:[\]):]| by | \d)",
    re.IGNORECASE,
)


def calls_itself_superseded(file: MemoryFile) -> bool:
    """By a field of its header, or at the start of its name, description, title or first line of text."""
    for field in file.header.fields:
        key, value = field.path[-1].lower().replace("-", "_"), field.text.lower()
        if key in ("superseded", "superseded_by", "supersededby", "replaced_by", "deprecated"):
            if value not in ("", "false", "no", "none", "null", "~"):
                return True
        elif key == "status" and _SAYS_SO.match(value):
            return True
    first, second, *_ = [*filter(str.strip, split_lines(file.body[:2000])), "", ""]
    openings = file.header.title, file.header.description, first, second if first.startswith("#") else ""
    return any(_SAYS_SO.match(text[:300]) for text in openings if text)
