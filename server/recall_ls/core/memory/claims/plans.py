"""Files that memory says are still to be made."""

import re
from collections.abc import Iterator

from recall_ls.core.memory.claims.clauses import ENDS, Clause, words
from recall_ls.core.memory.claims.values import Claim, Kind
from recall_ls.core.text.paths import paths_in

_MAKE = "create|build|write|implement|add|scaffold|erstelle|créer|crear|criar|создать|створити|创建|新建"
_MADE = "created|built|written|implemented|added"
_NOUN = "file|script|module|component|page|helper|migration|doc"
_TASK = r"\[ \]|to-?do|to do|next(?: steps?| up)?|planned|remaining|backlog"
_WILL = (
    r"(?:(?:i|we|we'll|then|and|still|also|next|todo|step is|will|should|must|needs?|have|plan|want|going|yet|to) )*"
)
_TOLD_TO_MAKE = (
    rf"(?:^|[:：,;|—–\]]|\s-)\W*(?!to ){_WILL}(?P<verb>{_MAKE})(?: (?:a|an|the|new))*"
    rf"(?:(?: [\w-]+){{0,2}} (?:{_NOUN})(?: (?:at|in|called|named))?[\s:(]*)?$"
)
_NOT_MADE = rf"(?:not yet|haven't|have not)(?: yet)? (?:{_MADE}):?$"
_NONE_YET = r"\bno\|(?:exists )?yet"
_IS_TASK = words(_TASK)
_BARE_TASK = r"(?:\[ \]|todo:?)$"
_TO_MAKE = words(rf"to (?:create|build|write|be (?:{_MADE}))|not yet (?:{_MADE})|planned (?:files|scripts)", r"\W*$")
_MISSING = (
    r"^(?:\([^()]*\))?\W*(?:(?:which|still|is|are|has|file|script) )*(?:(?:does not|doesn't) (?:yet exist|exist yet)"
    rf"|(?:not|isn't|hasn't) (?:yet (?:been )?(?:{_MADE})|(?:been )?(?:{_MADE})(?: yet|\)|$))"
    rf"|(?:yet |needs )?to be (?:{_MADE})|(?:todo|planned|to create)(?:$|\s*[^\w\s])|existiert noch nicht"
    r"|n'existe pas encore|(?:aún no|ainda não) existe|尚未创建)"
)
_PART_OF = words("of|in|for|to|from|on|with|by", "$")
_STANDING = words(
    r"always|never|don't|do not|not to|each|every|whenever|if|unless|copy|cp|usage|set ?up|install\w*|how[ -]to|e\.g"
    r"|examples?|conventions?|rules?|workflow|recipe|locally|your|when(?! ready)|adding|getting started|first run"
)
_PURPOSE = r"^(?:to|before|after|for) \w"
_CHANGE = words(r"(?:fix|updat|refactor|review|migrat|remov|delet|renam|split|modif|chang|need|convert|audit)\w*")
_OBJECT_ENDS = r"$|[^\w\s']|(?:that|which|to|for|with|and|so|as|from|when|once|next|containing|covering)\b|[^ -~]"
_OTHER_SENSE = {"add": ("to ", "as ", "and "), "build": ("with ", "from ", "for ", "and "), "write": ("as ", "from ")}
"""These add a file to something, compile it, or say how it is kept."""
_PER_MACHINE = r"(?:^|/)\.env|\.local\b"
_SAID_MADE = rf"^\W*(?:(?:is|was|has|been|now|already) )*(?:{_MADE}|done|shipped|exists)\b|✅|✓|\(done\b"
_CALLED_MADE = words(rf"(?<!not )(?<!n't )(?<!be )(?<!yet )(?:{_MADE}|wrote|done|completed?|shipped|existing)", ENDS)
_DONE = r"^\W*(?:\[x\]|✅|✓|(?:done|completed|shipped)\b)|\W (?:done|completed?|shipped)\W*(?:[\d-]+\W*)?$"

SIGN = r"\.[a-z]|/\w"
_PATH_NEXT = (
    rf"(?![./_-])\W{{0,6}}(?:(?:an?|the|new)\s\W?){{0,2}}(?:[\w/-]{{0,200}}+\.\w|\w+/|(?:\S+\s){{0,2}}(?:{_NOUN}))"
)
HINTS = {
    _MAKE.replace("|", " "): rf"{_PATH_NEXT}|(?<=to .....)\W*$|(?<=to create)(?! \w)",
    _MADE.replace("|", " "): "|".join(rf"(?<=(?:not|n't|yet|een| be) {word})" for word in _MADE.split("|")),
    "todo planned": r"\s?[^\w\s.,-]| files| scripts",
    "yet": r"(?<=exist yet)|(?<=exists yet)|(?<=[`*] yet)|(?<=\.\w\w yet)|(?<=\.\w\w\w yet)| exist",
    "existiert existe 尚未创建 [": r"(?<!\[)| \]",
}


def references(item: str) -> Iterator[tuple[int, int]]:
    return ((start, start + len(path)) for start, path in paths_in(item) if not item.endswith("](", 0, start))


def claim(written: str, clause: Clause) -> Claim | None:
    is_missing = re.search(_MISSING, clause.after) and not re.search(_PART_OF, clause.before)
    is_denied = re.search(_NOT_MADE, clause.before) or re.search(_NONE_YET, f"{clause.before}|{clause.after}")
    is_planned = is_missing or is_denied or _is_ordered(clause) or _is_listed(clause)
    if not is_planned or is_settled(clause) or re.search(_PER_MACHINE, written):
        return None
    is_task = re.search(_IS_TASK, f"{clause.lead} {clause.before}")
    context = clause.before if is_task else " ".join([*clause.leads, clause.earlier, clause.sentence])
    is_standing = re.search(_STANDING, context) or "checklist" in clause.lead or re.match(_PURPOSE, clause.before)
    return None if is_standing else Claim(Kind.UNBUILT, written)


def is_settled(clause: Clause) -> bool:
    is_done = any(re.search(_DONE, one) for one in (clause.earlier, clause.sentence, clause.later, clause.lead))
    return bool(is_done or re.search(_SAID_MADE, clause.after) or re.search(_CALLED_MADE, clause.before))


def _is_ordered(clause: Clause) -> bool:
    told = re.search(_TOLD_TO_MAKE, clause.before)
    is_object = told and re.match(_OBJECT_ENDS, clause.after)
    return bool(told and is_object and not clause.after.startswith(_OTHER_SENSE.get(told["verb"], ())))


def _is_listed(clause: Clause) -> bool:
    """It opens a task, or an item of a list of files to make."""
    is_task = re.match(_BARE_TASK, clause.before) and not re.search(_CHANGE, f"{clause.lead} {clause.after}")
    is_item = re.search(_TO_MAKE, clause.before if clause.before.endswith(":") else clause.lead * (not clause.before))
    return bool((is_task or is_item) and not clause.after[:1].isalpha())
