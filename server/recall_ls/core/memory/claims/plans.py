"""Files that memory says are still to be made."""

import re
from collections.abc import Iterator

from recall_ls.core.memory.claims.clauses import ENDS, Clause, words
from recall_ls.core.memory.claims.values import Claim, Kind
from recall_ls.core.memory.project_paths import paths_in

_SIGN = re.compile(r"\.[a-z]|/\w")
_CUE = re.compile(
    r"(?:create|build|write|implement|add|scaffold)\b|\[ \]|todo|yet|planned|to be |not (?:creat|buil|writ|impl)"
    "|erstelle|noch nicht|créer|pas encore|crear|criar|existe|создать|створити|创建|新建"
)

_MAKE = "create|build|write|implement|add|scaffold|erstelle|créer|crear|criar|создать|створити|创建|新建"
_MADE = "created|built|written|implemented|added"
_TASK = r"\[ \]|to-?do|to do|next(?: steps?| up)?|planned|remaining|backlog"
_TOLD_TO_MAKE = re.compile(
    r"(?:^|[:：,;|—–\]]|\s-|\b(?:todo|then|and|will|should|must|(?:needs?|have|plans?|want|going|is|still|yet) to))"
    rf"\W*(?P<verb>{_MAKE})(?: (?:a|an|the|new))*(?:(?: [\w-]+){{0,2}} (?:file|script|module|component|page|helper)"
    r"(?: (?:at|in|called|named))?[\s:(]*)?$"
)
_IS_TASK = words(_TASK)
_BARE_TASK = re.compile(r"(?:\[ \]|todo:?)$")
_TO_MAKE = words(rf"to (?:create|build|write|be (?:{_MADE}))|not yet (?:{_MADE})|planned (?:files|scripts)", r"\W*$")
_MISSING = re.compile(
    r"^(?:\([^()]*\))?\W*(?:(?:which|still|is|are|has|file|script) )*(?:(?:does not|doesn't) (?:yet exist|exist yet)"
    rf"|(?:not|isn't|hasn't) (?:yet (?:been )?(?:{_MADE})|(?:been )?(?:{_MADE})(?: yet|\)|$))"
    rf"|(?:yet |needs )?to be (?:{_MADE})|(?:todo|planned|to create)(?:$|\s*[^\w\s])|existiert noch nicht"
    r"|n'existe pas encore|(?:aún no|ainda não) existe|尚未创建)"
)
_PART_OF = words("of|in|for|to|from|on|with|by", "$")
_STANDING = words(
    r"always|never|don't|do not|not to|each|every|whenever|if|unless|copy|cp|usage|set ?up|install\w*|how[ -]to|e\.g"
    r"|examples?|conventions?|rules?|workflow|checklist|recipe|locally|your|when(?! ready)|adding|getting started|first run"
)
_PURPOSE = re.compile(r"^(?:to|before|after|for) \w")
_CHANGE = words(
    r"fix\w*|updat\w+|refactor\w*|review\w*|migrat\w+|remov\w+|delet\w+|renam\w+|split|modif\w+|change|needs"
)
_OBJECT_ENDS = re.compile(r"$|[^\w\s']|(?:that|which|to|for|with|and|so|as|from|next|containing|covering)\b|[^ -~]")
_OTHER_SENSE = {"add": ("to ", "as ", "and "), "build": ("with ", "from ", "for ", "and "), "write": ("as ", "from ")}
"""These add a file to something, compile it, or say how it is kept."""
_PER_MACHINE = re.compile(r"(?:^|/)\.env|\.local\b")
_SAID_MADE = re.compile(rf"^\W*(?:(?:is|was|has|been|now|already) )*(?:{_MADE}|done|shipped|exists)\b|✅|✓|\(done\b")
_CALLED_MADE = words(rf"(?<!not )(?<!be )(?<!yet )(?:{_MADE}|wrote|done|completed?|shipped|existing)", ENDS)
_DONE = re.compile(r"^\W*(?:\[x\]|✅|✓|(?:done|completed|shipped)\b)|\W (?:done|completed?|shipped)\W*(?:[\d-]+\W*)?$")


def may_claim(item: str, lead: str) -> bool:
    return bool(_SIGN.search(item) and (_CUE.search(item) or _CUE.search(lead)))


def references(item: str) -> Iterator[tuple[int, int]]:
    return ((start, start + len(path)) for start, path in paths_in(item) if not item.endswith("](", 0, start))


def claim(written: str, clause: Clause) -> Claim | None:
    is_missing = _MISSING.search(clause.after) and not _PART_OF.search(clause.before)
    is_planned = is_missing or _is_ordered(clause) or _is_listed(clause)
    if not is_planned or is_settled(clause) or _PER_MACHINE.search(written):
        return None
    is_task = _IS_TASK.search(f"{clause.lead} {clause.before}")
    context = clause.before if is_task else " ".join([*clause.leads, clause.earlier, clause.sentence])
    is_standing = _STANDING.search(context) or "checklist" in clause.lead or _PURPOSE.match(clause.before)
    return None if is_standing else Claim(Kind.UNBUILT, written)


def is_settled(clause: Clause) -> bool:
    is_done = any(map(_DONE.search, (clause.earlier, clause.sentence, clause.later, clause.lead)))
    return bool(is_done or _SAID_MADE.search(clause.after) or _CALLED_MADE.search(clause.before))


def _is_ordered(clause: Clause) -> bool:
    if clause.before.endswith("no") and clause.after.startswith(("yet", "exists yet")):
        return True
    told = _TOLD_TO_MAKE.search(clause.before)
    is_object = told and _OBJECT_ENDS.match(clause.after)
    return bool(told and is_object and not clause.after.startswith(_OTHER_SENSE.get(told["verb"], ())))


def _is_listed(clause: Clause) -> bool:
    """It opens a task, or an item of a list of files to make."""
    is_task = _BARE_TASK.match(clause.before) and not _CHANGE.search(f"{clause.lead} {clause.after}")
    is_item = _TO_MAKE.search(clause.before.strip("| ") or clause.lead)
    return bool((is_task or is_item) and not clause.after[:1].isalpha())
