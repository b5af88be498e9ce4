"""Pull requests that memory calls open."""

import re
from collections.abc import Iterator

from recall_ls.core.memory.claims.clauses import ENDS, Clause, words
from recall_ls.core.memory.claims.values import Claim, Kind

_PULL = r"(?:prs?|mrs?|(?:pull|merge)[ -]requests?)"
_URL = r"https?://[\w.:/-]{1,200}?/(?P<repository>[\w.-]++)(?:/-)?/(?P<page>pull|merge_requests|issues)/"
_REFERENCE = (
    rf"(?:{_URL}|[#!]|(?<!\w)(?i:{_PULL}) (?=\d\d))(?P<number>[1-9]\d{{0,6}}+)(?![a-zA-Z_]|[.-]\d)"
    rf"(?:[^\[\]\n]{{0,80}}\]\({_URL.replace('?P<', '?P<linked_')}(?P=number)[^()\s]{{0,80}}\))?"
)
"""A plan calls its steps "PR 2" or "PR4", so those are no references."""

_WAITS = (
    r"(?:await(?:ing|s)|waiting (?:for|on)|pending|needs?|(?:ready|up|open) (?:for|to)|in|under|being|(?:yet )?to be)"
    r" (?:[\w'-]+ ){0,3}?(?:re-?)?(?:review(?:ed)?|merg(?:es?|ed|ing)|approval|ci)"
    r"|(?:not|\w+n't)(?: yet| been)* (?:merged|landed)|unmerged|(?:review|merge|approval) (?:is )?pending"
    r"|待合并|未合并|待审核|レビュー待ち|マージ待ち|未マージ"
)
_OPEN = (
    r"open|pending|(?:a |in )?draft|outstanding|in[ -]flight|in progress"
    r"|offen|ouverte?|en attente|abiert[oa]|abert[oa]|pendi?ente|открыт|відкритий"
)
_DONE = r"merged|landed|shipped|closed|reverted|abandoned|superseded|gemergt|fusionn?(?:ée?|ad[oa])|mesclad[oa]|已合并"
_LINK = r"(?:^|[^\w\s'/-]|\s-|\b(?:is|are|remains?|stays?|has|have|and|but|ist|est|está|sigue)\b)\s*"
_STILL = r"(?:(?:still|currently|now|both|all|also|already|been|noch|encore|toujours|ainda|aún|ещё) )*"
_ALONE = (
    r"(?=\s*(?:$|[^\w\s-]|-\s|\d)|\s(?:and|but|as of|since|on|at|in|against|with|for|to|from|until|a?wait|pending))"
)
_SAID_TO_WAIT = rf"{_LINK}{_STILL}(?:{_WAITS})(?![a-z])"
_SAID_OPEN = rf"{_LINK}{_STILL}(?:{_OPEN}){_ALONE}"
_SAID_LATER = rf"\. (?:it is|it's|status:) {_STILL}(?:{_OPEN}){_ALONE}"
_SAID_DONE = rf"(?:{_LINK}|\b(?:was|were|got|then) ){_STILL}(?:squash-)?(?:{_DONE})(?![a-z])"
_CALLED_OPEN = words(
    rf"{_OPEN}|{_WAITS}|awaiting|wait(?:s|ing)? (?:for|on)|blocked (?:on|by)|(?:^|(?<=[:\]] )|(?<=to )|(?<=and ))merge",
    rf"(?: (?:in|as|for)|(?<!in review) of)?:?(?: {_PULL})?{ENDS}",
)
_CALLED_DONE = words(
    rf"(?<!not )(?:{_DONE}|fixed|resolved|done)",
    rf"(?: [\d-]+)?(?: (?:in|via|as|by|with))?(?: draft)?(?: {_PULL})?{ENDS}",
)
_ONCE = words("once|after|when|until", rf"(?: {_PULL})?$")
_MERGES = r"(?:is |are |gets )merged|merges|lands"
_OPEN_LIST = rf"(?:{_OPEN}) {_PULL}|{_PULL}\W+(?:still )?(?:{_OPEN})"

_ASIDE = r"(?:\([^()]*\) ?)?"
_OTHERS_AFTER = rf"^(?:{_ASIDE}(?:, ?|(?:,? ?and|[+&/]) ?(?:{_PULL} )?)[#!]\d+ ?)+|\([^()]*#\d[^()]*\)"
_OTHERS_BEFORE = rf"(?:[#!]\d+ ?{_ASIDE}(?:,|,? ?and|[+&/]) ?)+$"
_NEW_SUBJECT = (
    rf"[#!]\d|\b(?:{_PULL}|issues?|when|while|if|because|that|where|so|until|once|after)\b"
    r"|[,;.:—] (?!(?:it|which|and|but|status)\b)(?:[\w'-]+ ){1,4}(?:is|are)\b"
)
_MERE_SOURCE = words("from|since|of|by|to", rf"(?: {_PULL})?$")
_NAMED = words(_PULL, ENDS)
_OF_PULLS = words(rf"{_PULL}|\w*merg\w+|review")
_NUMBERS_ANOTHER = r"\b(?!(?:and|but|on|for|by|in|once|after|when|until|merge|open|pending)$)[a-z]+$"
_ISSUE = words("issues?|bugs?|tickets?")
_ELSEWHERE = words("upstream|third-party|their|(?:other|another|separate|sibling) repo(?:sitory)?")
_OWNER_BEFORE = rf"(?:^|[\s(])(?:in )?(?:[\w.-]+/([\w.-]+)|(?:the )?([\w.-]+) repo(?:sitory)?)\W*{_PULL}$"
_OWNER_AFTER = r"^\(?in (?!review|draft|progress|flight)(?:the )?(\S+)|(\S+) repo(?:sitory)?\b"
_BRANCH = r"\b(?:feat|feature|fix|bugfix|chore|docs|refactor|claude)/|\b(?:this|the|our|same|main) repo"

SIGN = r"[#!]\d|[rt] \d\d|(?:pull|requests)/"
HINTS = {
    "open pending draft outstanding flight progress": rf"(?<!-open)[*_`]*(?:{_ALONE}|\s\W*{_PULL})",
    "awaiting awaits unmerged offen ouvert ouverte attente abierto abierta aberto aberta": "",
    "pendente pendiente открыт відкритий 待合并 未合并 待审核 待ち 未マージ": "",
    "wait waits waiting blocked": r"\s(?:for|on|by)",
    "need needs ready pending": r"\s(?:\S+\s+){0,4}(?:re-?)?(?:review|merg|approval|ci)",
    "review reviewed": r"(?<=(?:\Win|for|der|ode) review)|(?<=^in review)|(?<=(?: be|ing) reviewed)",
    "merged landed": r"(?<=(?:not|n't|n’t|yet|een| be| is|are|ets)\s......)",
    "merges lands": r"(?<=[\d)*] merges)|(?<=[\d)*] lands)",
    "merge": rf"\W*(?:{_PULL}|[#!]\d)",
}


def references(item: str) -> Iterator[tuple[int, int]]:
    return (found.span() for found in re.finditer(_REFERENCE, item))


def claim(written: str, clause: Clause) -> Claim | None:
    found = re.match(_REFERENCE, written)
    before, after = _own_words(clause)
    if not found or not _is_open(before, after, clause) or is_settled(clause):
        return None
    page, context = found["page"] or found["linked_page"], f"{clause.lead} {clause.sentence}"
    is_named = bool(page or written[0] not in "#!" or re.search(_NAMED, before))
    is_issue = re.search(_ISSUE, f"{clause.lead} {before}") or (
        re.search(_NUMBERS_ANOTHER, before) and "/" not in before
    )
    if page == "issues" or (is_issue and not is_named) or re.search(_ELSEWHERE, context):
        return None
    sign = "!" if page == "merge_requests" or written[0] in "!mM" else "#"
    owner = (
        found["repository"] or found["linked_repository"] or _owner(before, re.split(_NEW_SUBJECT, after)[0], is_named)
    )
    is_pull = is_named or re.search(_OF_PULLS, context)
    return Claim(Kind.OPEN, sign + found["number"], owner.lower(), not is_pull)


def _is_open(before: str, after: str, clause: Clause) -> bool:
    """A later sentence may say "Awaiting review" or "It is open", if nothing else has come up by then."""
    said, further = (re.split(_NEW_SUBJECT, one)[0] for one in (after, f"{after}. {clause.later}"))
    is_said = re.search(_SAID_OPEN, said) or re.search(_SAID_TO_WAIT, further) or re.search(_SAID_LATER, further)
    is_listed = re.fullmatch(rf"\W*{_PULL}?", before) and re.fullmatch(rf"\W*(?:{_OPEN}|{_WAITS})\W*", clause.lead)
    return bool(
        (is_said and not re.search(_MERE_SOURCE, before))
        or re.search(_CALLED_OPEN, before)
        or (re.search(_ONCE, before) and re.match(_MERGES, after))
        or (is_listed or re.search(_OPEN_LIST, clause.lead))
    )


def is_settled(clause: Clause) -> bool:
    before, after = _own_words(clause)
    is_done = re.search(_SAID_DONE, re.split(_NEW_SUBJECT, after)[0]) or re.search(_CALLED_DONE, before)
    return bool(is_done or re.match(_CALLED_DONE, clause.lead)) and not re.search(_ONCE, before)


def _own_words(clause: Clause) -> tuple[str, str]:
    """What is said of a list of numbers is said of each."""
    return re.sub(_OTHERS_BEFORE, "", clause.before).rstrip(), re.sub(_OTHERS_AFTER, "", clause.after)


def _owner(before: str, after: str, is_named: bool) -> str:
    found = re.search(_OWNER_BEFORE, before if is_named else f"{before} pr") or re.search(_OWNER_AFTER, after)
    name = found[found.lastindex or 0] if found and not re.search(_BRANCH, found[0]) else ""
    return name.rpartition("/")[2].strip("(),:;")
