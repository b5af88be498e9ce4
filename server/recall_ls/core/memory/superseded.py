"""Whether a topic no longer holds: by its own words, or by a mark that was set on its text."""

import re
from hashlib import blake2b

from recall_ls.core.files.file import MemoryFile, cached
from recall_ls.core.markdown.document import memoized
from recall_ls.core.text.lazy import lazy
from recall_ls.core.text.lines import split_lines

PLAIN = (
    "superseded|obsolete|outdated|veraltet|überholt|obsol[eè]t[oae]|superad[oa]|устарел[аои]?|застарі(?:в|ло|ла|лий)"
    "|nieaktualn[aey]|已废弃|已过时|已作废|폐기됨"
)
"""Words that seldom open a text unless they speak of it."""
VAGUE = "deprecated|retired|archived|replaced|substituíd[oa]|reemplazad[oa]|廃止"
"""These also report events, as in "Replaced 3 cron jobs" or "Retired, lives in Leeds"."""
DATE = r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d\d"
_THIS_FILE = (
    "this (?:file|memory|note|topic|plan|doc|document) (?:is|was|has been)(?: now)?|status"
    "|цей файл|этот файл|este arquivo está"
)
_SURE = rf"(?:{PLAIN}|(?-i:{VAGUE.upper()})|(?:{_THIS_FILE})[\W_]++(?:{PLAIN}|{VAGUE}))"
# "Deprecated APIs to avoid" is about other things, so the word must end its phrase or lead to a successor or a date.
_SUCCESSOR = rf"[*_\s]*+(?:[.!]?[*_\s]*$|[\])]|\(?(?:{DATE}))|[*_]*\s+(?:by|as of|por|durch|par)\b|\W+see\b"
_PHRASE_END = rf"{_SUCCESSOR}|[*_\s]*+(?:[—–:：.,，(（!]|-\s|\d{{4}}-\d\d\b)|[*_]*\s+(?:on|since)\b"
OPENS_SO = lazy(rf"[\W_]*+(?:{_SURE}(?:{_PHRASE_END})|(?:{VAGUE})(?:{_SUCCESSOR}))", re.IGNORECASE)
_ASIDE = r"(?:(?:[:,;]| [—–-] | by | \d)[^\])]*)?(?:[\])][*_.\s]*(?:$|[—–:-])|$)"
"""In "v1 (obsolete) and v2", the brackets do not end their phrase, and so speak of a part."""
SAYS_SO = lazy(rf"{OPENS_SO.pattern}|[^;]*[\[(](?:{PLAIN}|{VAGUE}){_ASIDE}", re.IGNORECASE)
_STEMS = [word.partition("[")[0] for word in re.sub(r"\(.*?\)", "", f"{PLAIN}|{VAGUE}|supersedes").split("|")]

_MOVABLE = r"\[\[[^\[\]\n]*\]\]|\[[^\[\]\n]*\.\w+[`*]*(?=\]\()"
_MOVABLE += r"|\]\((?!\w+://)[^()\n]*\)|\]:[ \t]*(?!\w+://)\S+|\b(?:src|href)=\S+"
"""What we change when a topic moves: the targets of links, and labels that are file names."""


def may_say_so(text: str) -> bool:
    """Rules most texts out, in a fraction of the time that the patterns take."""
    return any(map(text.lower().__contains__, _STEMS))


@cached
def calls_itself_superseded(file: MemoryFile) -> bool:
    """By a field of its header, or at the start of its name, description, title or first line of text."""
    if not may_say_so(file.text[: file.header.body_start + 2000]):
        return False
    for field in file.header.fields:
        key, value = field.path[-1].lower().replace("-", "_"), field.text.lower()
        if key in ("superseded", "superseded_by", "supersededby", "replaced_by", "deprecated"):
            if value not in ("", "false", "no", "none", "null", "~"):
                return True
        elif key == "status" and SAYS_SO.match(f"status: {value}"):
            return True
    first, second, *_ = [*filter(str.strip, split_lines(file.body[:2000])), "", ""]
    openings = file.header.title, file.header.description, first, second if first.startswith("#") else ""
    return any(SAYS_SO.match(text[:300]) for text in openings if text)


@memoized
def fingerprint(file: MemoryFile, reference: str) -> str:
    """Of what a topic says. Its name, links, quotes and white space change without that.

    `reference` is the host's prefix for a link.
    """
    movable = f"{_MOVABLE}|{re.escape(reference)}\\S+" if reference else _MOVABLE
    description = (file.header.description or "").partition(" #")[0]  # Without quotes, the value ends there.
    said = " ".join([*re.findall(r"\w+", re.sub(movable, "", description)), *re.sub(movable, "", file.body).split()])
    return blake2b(said.encode(errors="replace"), digest_size=8).hexdigest()
