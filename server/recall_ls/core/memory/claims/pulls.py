"""Pull requests that memory calls open."""

import re
from collections.abc import Iterator

from recall_ls.core.memory.claims.clauses import ENDS, Clause, words
from recall_ls.core.memory.claims.values import Claim, Kind

_PULL = r"(?:prs?|mrs?|(?:pull|merge)[ -]requests?)"
_URL = r"https?://[\w.:/-]{1,200}?/(?P<repository>[\w.-]++)(?:/-)?/(?P<page>pull|merge_requests|issues)/"
_REFERENCE = re.compile(
    rf"(?:{_URL}|[#!]|(?<!\w)(?i:{_PULL}) (?=\d\d))(?P<number>[1-9]\d{{0,6}}+)(?![a-zA-Z_]|[.-]\d)"
    rf"(?:[^\[\]\n]{{0,80}}\]\({_URL.replace('?P<', '?P<linked_')}(?P=number)[^()\s]{{0,80}}\))?"
)
"""A plan calls its steps "PR 2" or "PR4", so those are no references."""
_SIGN = re.compile(r"[1-9](?:(?<=[#!/r].)|(?<=[rt][ -].))")
_CUE = re.compile(
    "open|pend|wait|merge(?!d)|merging|(?:not|n't|yet|been|be|is|are|gets) merged|unmerged|review|approval|draft|land"
    "|blocked|flight|outstanding|progress|offen|ouvert|attente|abi?ert|откры|відкри|待|未"
)

_WAITS = (
    r"(?:awaiting|awaits|waiting (?:for|on)|pending|needs?|ready (?:for|to)|up for|open for|in|under|(?:yet )?to be)"
    r" (?:[\w'-]+ ){0,3}?(?:re-?)?(?:review(?:ed)?|merg(?:es?|ed|ing)|approval)"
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
_ALONE = r"(?=\s*(?:$|[^\w\s-]|-\s|\d)|\s(?:and|but|as of|since|on|at|in|against|with|for|from|until|a?wait|pending))"
_SAID_TO_WAIT = re.compile(rf"{_LINK}{_STILL}(?:{_WAITS})(?![a-z])")
_SAID_OPEN = re.compile(rf"{_LINK}{_STILL}(?:{_OPEN}){_ALONE}")
_SAID_DONE = re.compile(rf"(?:{_LINK}|\b(?:was|were|got|then) ){_STILL}(?:squash-)?(?:{_DONE})(?![a-z])")
_CALLED_OPEN = words(
    rf"{_OPEN}|{_WAITS}|awaiting|wait(?:s|ing)? (?:for|on)|blocked (?:on|by)|(?:^|(?<=[:\]] )|(?<=to )|(?<=and ))merge",
    rf"(?: (?:in|as|of))?:?(?: {_PULL})?{ENDS}",
)
_CALLED_DONE = words(
    rf"(?<!not )(?:{_DONE}|fixed|resolved|done)",
    rf"(?: [\d-]+)?(?: (?:in|via|as|by|with))?(?: draft)?(?: {_PULL})?{ENDS}",
)
_ONCE = words("once|after|when|until", rf"(?: {_PULL})?$")
_MERGES = re.compile(r"(?:is |are |gets )merged|merges|lands")
_OPEN_LIST = re.compile(rf"(?:{_OPEN}) {_PULL}|{_PULL}\W+(?:still )?(?:{_OPEN})|^\W*(?:{_WAITS})\W*$")

_ASIDE = r"(?:\([^()]*\) ?)?"
_OTHERS_AFTER = re.compile(rf"^(?:{_ASIDE}(?:, ?|(?:,? ?and|[+&/]) ?(?:{_PULL} )?)[#!]\d+ ?)+")
_OTHERS_BEFORE = re.compile(rf"(?:[#!]\d+ ?{_ASIDE}(?:,|,? ?and|[+&/]) ?)+$")
_NEW_SUBJECT = re.compile(rf"[#!]\d|\b(?:{_PULL}|issues?|when|while|if|because|that|where|so|until|once|after)\b")
_NAMED = words(_PULL, ENDS)
_OF_PULLS = words(rf"{_PULL}|\w*merg\w+|review")
_NUMBERS_ANOTHER = re.compile(r"\b(?!(?:and|but|on|for|by|in|once|after|when|until|merge|open|pending)$)[a-z]+$")
_ISSUE = words("issues?|bugs?|tickets?")
_ELSEWHERE = words("upstream|third-party|their|(?:other|another|separate|sibling) repo(?:sitory)?")
_OWNER_BEFORE = re.compile(rf"(?:^|[\s(])(?:in )?(?:[\w.-]+/([\w.-]+)|(?:the )?([\w.-]+) repo(?:sitory)?)\W*{_PULL}$")
_OWNER_AFTER = re.compile(r"^\(?in (?!review|draft|progress|flight)(?:the )?(\S+)|(\S+) repo(?:sitory)?\b")
_BRANCH = re.compile(r"\b(?:feat|feature|fix|bugfix|chore|docs|refactor|claude)/|\b(?:this|the|our|same|main) repo")


def may_claim(item: str, lead: str) -> bool:
    return bool(_SIGN.search(item) and (_CUE.search(item) or _CUE.search(lead)))


def references(item: str) -> Iterator[tuple[int, int]]:
    return (found.span() for found in _REFERENCE.finditer(item))


def claim(written: str, clause: Clause) -> Claim | None:
    found = _REFERENCE.match(written)
    before, after = _own_words(clause)
    if not found or is_settled(clause) or _ELSEWHERE.search(f"{clause.lead} {clause.sentence}"):
        return None
    page, said = found["page"] or found["linked_page"], _NEW_SUBJECT.split(after)[0]
    # A later sentence may say "Awaiting review", if nothing else has come up by then.
    further = _NEW_SUBJECT.split(f"{after}. {clause.later}")[0]
    is_open = _SAID_OPEN.search(said) or _SAID_TO_WAIT.search(further) or _CALLED_OPEN.search(before)
    if not (is_open or _OPEN_LIST.search(clause.lead) or (_ONCE.search(before) and _MERGES.match(after))):
        return None
    is_named = bool(page or written[0] not in "#!" or _NAMED.search(before))
    is_issue = _ISSUE.search(f"{clause.lead} {before}") or (_NUMBERS_ANOTHER.search(before) and "/" not in before)
    if page == "issues" or (is_issue and not is_named):
        return None
    sign = "!" if page == "merge_requests" or written[0] in "!mM" else "#"
    owner = found["repository"] or found["linked_repository"] or _owner(before, said, is_named)
    is_pull = is_named or _OF_PULLS.search(f"{clause.lead} {clause.sentence}")
    return Claim(Kind.OPEN, sign + found["number"], owner.lower(), not is_pull)


def is_settled(clause: Clause) -> bool:
    before, after = _own_words(clause)
    is_done = _SAID_DONE.search(_NEW_SUBJECT.split(after)[0]) or _CALLED_DONE.search(before)
    return bool(is_done or _CALLED_DONE.match(clause.lead)) and not _ONCE.search(before)


def _own_words(clause: Clause) -> tuple[str, str]:
    """What is said of a list of numbers is said of each."""
    return _OTHERS_BEFORE.sub("", clause.before).rstrip(), _OTHERS_AFTER.sub("", clause.after)


def _owner(before: str, after: str, is_named: bool) -> str:
    found = _OWNER_BEFORE.search(before if is_named else f"{before} pr") or _OWNER_AFTER.search(after)
    name = found[found.lastindex or 0] if found and not _BRANCH.search(found[0]) else ""
    return name.rpartition("/")[2].strip("(),:;")
