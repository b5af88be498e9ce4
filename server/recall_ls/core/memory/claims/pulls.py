"""Reads which pull requests a text calls open, and which merged."""

import re
from collections.abc import Iterator, Sequence

from recall_ls.core.memory.claims.values import Claim, Kind, Said, around, words

SIGN = re.compile(r"[#!/]\d|[PM]R[ -]?\d|[Rr]equest \d")

_NAME = r"(?:(?<![a-z])[PM]Rs?|pull[ -]requests?|merge[ -]requests?)"
_REFERENCE = re.compile(
    r"(?:https?://[\w.:-]+/(?P<site>[\w./-]{1,200}?)/(?:-/)?(?P<route>pull|pulls|pull-requests|merge_requests)/"
    rf"|(?P<name>{_NAME})(?:[ :*`(\[]{{0,4}}+\n?[ \t]*+(?P<mark>[#!])|(?(mark)|[ ](?=\d\d)))"
    r"|(?<![a-z0-9_./&-])(?P<slug>[a-z][a-z0-9_./-]{0,100}+)?(?P<bare>[#!]))"
    r"(?P<number>[1-9][0-9]{0,6})(?![a-z0-9]|[.-]\d)",
    re.IGNORECASE,
)
_JOINS = re.compile(r"(?:[\s,/+&*`\[\]()]|and|und|et|и|和)*+", re.IGNORECASE)
_NAMED = re.compile(_NAME + "(?![a-z])", re.IGNORECASE)
_NO_PULL = re.compile(r"\b(?:issue|ticket|bug|item|task|step|epic|story|finding|phase|no)s?[\s:(\[]*$", re.IGNORECASE)
_ELSEWHERE = words(r"upstream|fork|(?<!this )(?<!our )(?<!in the )repo(?:sitory)?|their", "上游")
_IN_REPOSITORY = re.compile(r"\W*(?:in|on|at|against|to) ([\w.-]+/[\w.-]*\w)")
_OF_REPOSITORY = re.compile(r"(?<![\w/])([\w.-]+/[\w.-]+)(?:'s)? $")
_BRANCH = re.compile(r"(?:feat|feature|fix|bugfix|hotfix|chore|docs|refactor|release|test|ci|origin|claude|codex)/")

_WHO = r"(?:[\w'-]+ ){0,3}?(?:[\w-]+-)?"
_UNMERGED = words(
    rf"(?:await(?:s|ing)|wait(?:s|ing) (?:for|on|to)|pending|needs?|ready (?:for|to)|up for) {_WHO}"
    r"(?:merg(?:e|es|ed|ing)|review(?:s|ed)?|approval|sign-off|land)"
    r"|(?:in|under) (?:code )?review(?= ?(?:[^\w\s]|$)| (?:by|with|since|and|now|as|on|for)\b)"
    r"|(?:merge|review|approval) (?:is )?pending|merge-ready|un-?merged|yet to (?:be merged|land|merge)|to be merged"
    r"|(?:not|\w+n't) (?:yet |been |yet been )?(?:merged|landed)"
    r"|(?:is|are|remains?|stays?) (?:still |currently |now )?(?:an? )?(?:open|pending|(?:in )?draft|in[ -]flight)"
    r"|noch nicht (?:gemerg\w+|zusammengeführt)|wartet auf (?:das |den )?(?:review|merge)|(?:ist|sind) (?:noch )?offen"
    r"|en attente de (?:revue|relecture|merge|fusion)|pas encore (?:merg|fusionn)\w+|est (?:encore |toujours )?ouverte?"
    r"|(?:aguardando|esperando|pendiente de|pendente de) (?:merge|revis\w+|review|aprova\w+|fusi\w+)"
    r"|(?:está|sigue|continua) (?:aún |ainda )?abi?ert[oa]|(?:ждёт|ждет|ожидает|чекає(?: на)?) (?:рев|мерж|слия|злит)\w+"
    r"|не (?:смерж|змердж|влит|слит|злит)\w*",
    "待合并|未合并|待审|等待(?:合并|审|review)|レビュー待ち|マージ待ち|未マージ|리뷰 대기|머지 대기|병합 대기",
)
_OPEN = r"open|draft|pending|in[ -]flight|in progress|offene?r?|ouverte?s?|abi?ert[oa]s?|открыт\w*|відкрит\w*"
_STILL = r"still|currently|now|both|all|status|state|noch|encore|ainda|aún|ещё|еще|ще"
_OPEN_AFTER = re.compile(
    rf"[\])]*(?: ?\([^()]*\)| \"[^\"]*\")?(?:\W|{_STILL})*+(?:(?:{_OPEN})(?![\w/-])"
    r"(?= ?(?:[^\w\s]|$|\d)| (?:on|in|at|as|since|and|but|for|with|against|from|to|await\w+|pending|CI)\b))"
    r"|[^;]*?[,(|—–:] ?(?:(?:still|currently) open|open ?(?:[,)|]|\.?$))",
    re.IGNORECASE,
)
_OPEN_BEFORE = re.compile(
    rf"(?:(?<![\w/-])(?<!to )(?:{_OPEN}|unmerged|outstanding)(?: {_NAME})?(?: (?:in|as|is|are))?"
    rf"|{_NAME} (?:is |are )?(?:still )?(?:{_OPEN})(?: [\d-]+)?"
    r"|\b(?:wait(?:s|ing)? (?:for|on)|await(?:s|ing)|blocked (?:on|by))(?: (?:the )?(?:review|merge|approval)(?: of| on)?)?"
    r"|\b(?:in|under|pending|needs|ready for) review(?: (?:in|as))?"
    r"|(?:^\W*|\d[.)] |: |\b(?:to|then|and|must|should|please) )(?:merge|land))[\s:(\[—–-]*$",
    re.IGNORECASE,
)
_IF = re.compile(r"\b(?:once|when|until|till|after|before|as soon as)[\s(\[]*$", re.IGNORECASE)
_MERGES = re.compile(r"[\])]*(?: \([^()]*\))? (?:(?:is|are|gets?) merged|merges|lands)\b", re.IGNORECASE)
_MERGED = words(
    r"merged|squash-merged|landed|shipped|closed|reverted|gemerg\w+|fusionn\w+|fusionad[oa]|mergead[oa]|mesclad[oa]"
    r"|(?:смерж|змердж|влит|слит|злит)\w*",
    "已合并|已合入|マージ済|머지됨|병합됨",
)
_DONE = words(r"done|complete|completed|deployed|released|fixed|resolved")
_PAST = words(r"was|were|had|sat|stayed|while|e\.g\.|for example|such as|example")
_OPEN_HEADING = re.compile(rf"(?:{_OPEN}|unmerged|outstanding|active) {_NAME}|^\W*(?:{_OPEN})\W*$", re.IGNORECASE)


def read(text: str, headings: Sequence[str]) -> Iterator[Said]:
    """The words between two references belong to both, so each takes only those that stand close to it."""
    groups: list[list[re.Match[str]]] = []
    for found in _REFERENCE.finditer(text):
        if groups and _joins(text[groups[-1][-1].end() : found.start()], found):
            groups[-1].append(found)
        else:
            groups.append([found])
    heading = headings[-1] if headings else ""
    for at, group in enumerate(groups):
        first = groups[at - 1][-1].end() if at else 0
        last = groups[at + 1][0].start() if at + 1 < len(groups) else len(text)
        before, after = around(text[first:last], group[0].start() - first, group[-1].end() - first)
        leading, trailing = around(text, group[0].start(), group[-1].end())
        if after != trailing:  # The last clause leads up to the next reference.
            after = re.sub(r"(?:[;,—–]| and | but )(?:(?! and | but )[^;,—–])*$", "", after)
        is_named = any(one["name"] or one["route"] for one in group)
        if _NO_PULL.search(before) and not is_named:
            continue
        is_open = _is_open(before, after, heading, is_first=not at)
        is_pull = is_named or _NAMED.search(f"{leading} {heading}") or _speaks_of_merging(f"{before} {after}")
        if is_open is None or (is_open and (not is_pull or _ELSEWHERE.search(f"{leading} {trailing} {heading}"))):
            continue
        owner = _owner(group, before, after)
        for one in group:
            is_gitlab = "!" in (one["mark"], one["bare"]) or (one["name"] or one["route"] or "")[:1] in ("m", "M")
            claim = Claim(Kind.OPEN, f"{'!' if is_gitlab else '#'}{one['number']}", owner)
            yield Said(claim, one.start(), one.end(), is_denied=not is_open)


def _joins(between: str, following: re.Match[str]) -> bool:
    """A list, or a link's text and its target. A bracket or a line that opens with a reference starts anew."""
    is_apart = "\n" in between or ("(" in between and not following["route"])
    return not is_apart and bool(_JOINS.fullmatch(between))


def _is_open(before: str, after: str, heading: str, *, is_first: bool) -> bool | None:
    """False if it is called merged, and None if the text does not say."""
    if _IF.search(before) and _MERGES.match(after):
        return True
    clause, near = after.partition(";")[0], re.split(r"[;,]", before)[-1]
    if _MERGED.search(_UNMERGED.sub("", after)) and not re.search(r"(?i)\b(?:once|when|until|be) \w* ?merged", after):
        return False
    is_past = _PAST.search(near)
    if (found := _UNMERGED.search(clause) or _OPEN_AFTER.match(after)) and not is_past:
        said = clause[: found.end()]
        return None if _PAST.search(said) or re.search(r"(?i)\b(?:no longer|issue|question)\b", said) else True
    if _MERGED.search(_UNMERGED.sub("", near)):
        return False
    if is_past or _DONE.search(f"{near} {clause}"):
        return None
    is_listed = is_first and (_OPEN_HEADING.search(heading) or _UNMERGED.search(heading)) and len(before) < 8
    return True if is_listed or _OPEN_BEFORE.search(before) else None


def _speaks_of_merging(text: str) -> bool:
    return bool(re.search(r"(?i)merg|\bland|review|合并|マージ", text))


def _owner(group: Sequence[re.Match[str]], before: str, after: str) -> str:
    beside = (one[1] for one in (_IN_REPOSITORY.match(after), _OF_REPOSITORY.search(before)) if one)
    names = [*(one["site"] or one["slug"] for one in group), *(one for one in beside if not _BRANCH.match(one))]
    return next(filter(None, names), "").lower()
