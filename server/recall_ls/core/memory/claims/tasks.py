"""Reads which files a text says are still to be made, and which were made."""

import re
from collections.abc import Iterator, Sequence

from recall_ls.core.memory.claims.values import Claim, Kind, Said, around, words
from recall_ls.core.memory.project_paths import paths_in

SIGN = re.compile(r"[./]\w")

_MAKE = r"create|build|write|implement|add|scaffold|draft|criar|crear|créer|erstellen?|создать|створити"
_PLAN = (
    r"\b(?:(?:needs?|have|has|plan(?:ning)?|going|yet|want|remains?|is|left|still) to|should|will|let's|then|next|todo)"
)
_WORD = r"(?!(?:in|into|to|from|for|of|on|with|by|via|using|and|or|that|like|per|inside|under|see)\b)[\w'-]+"
_THING = r"(?:script|file|module|tool|helper|page|component|guide|doc|workflow|class|service|hook|test|suite|command)"
_TO_MAKE = re.compile(
    rf"(?:(?:^|\d[.)] |[:;—–→] ?|- |\[ \] )\W*|{_PLAN},? )(?P<verb>{_MAKE}):?"
    rf"(?: (?:an? |the )?(?:new )?| (?:{_WORD} ){{0,4}}?{_THING}(?: \w{{1,3}})?(?: ?[:(—–] ?| - | (?:(?:at|as|called|named) )?))"
    r"[\[\"']?$|(?:待|需要|计划)(?:创建|新建|编写) ?$",
    re.IGNORECASE,
)
_NOT_MADE = re.compile(
    r"[\s(:—–-]*(?:(?:is |has )?(?:still )?(?:(?:needs|has|yet) )?to be (?:created|written|built|implemented)"
    r"|(?:is |has )?not (?:yet (?:been )?(?:created|written|built|implemented)|(?:been )?(?:created|written|built) yet)"
    r"|(?:hasn't been|isn't) (?:created|written|built|implemented) yet|(?:does not|doesn't) (?:exist yet|yet exist)"
    r"|still needs (?:writing|creating|building)|existiert noch nicht|n'existe pas encore|(?:ainda|aún) n(?:ão|o) existe)\b"
    r"|\s*(?:を作成する|尚未创建|还不存在)",
    re.IGNORECASE,
)
_NO_NEW_FILE = re.compile(
    r"(?:'s|:\d|::|#)| (?:to|into|as|from|in|on|at|support|entry|entries|section|tests?|changes?|link|badge)s?\b",
    re.IGNORECASE,
)
_COMPILED = re.compile(r" (?:with|using|via|by|first)\b", re.IGNORECASE)
_STANDING = words(
    r"always|never|don't|do not|whenever|when|if|unless|each|every|per|any|before|after|must|e\.g\.|example|usually"
    r"|instead|either|or"
)
_NO_PLAN = words(
    r"how to|how-to|set ?up|install\w*|getting started|usage|workflow|procedure|recipe|runbook|conventions?|rules?"
    r"|examples?|adding|creating|checklist|template|patterns?|completed?|done|finished|implemented|accomplish\w+"
    r"|recent changes|changelog|history|commits?|rejected",
    "✅",
)
_MADE = words(
    r"created|built|written|wrote|implemented|added|done|completed?|shipped|exists", r"✅|✓|☑|\[x\]|~~|已创建"
)
_NO_SOURCE = re.compile(
    r"(?:^|/)(?:\.env|(?:dist|build|out|target|node_modules)/)|\.local\b"
    r"|^(?:readme|index|main|mod|lib|config|__init__|package|claude|agents|memory)\.\w+$",
    re.IGNORECASE,
)
"""What each user or each build makes, and bare names that any folder may have."""


def read(text: str, headings: Sequence[str]) -> Iterator[Said]:
    if not (_MADE.search(text) or re.search(f"(?i){_MAKE}|exist|writing|creating|建|写|存在|作成", text)):
        return
    for start, written in paths_in(text):
        end = start + len(written)
        (before, after), claim = around(text, start, end), Claim(Kind.UNBUILT, written)
        order, lack = _TO_MAKE.search(before[-120:]), _NOT_MADE.match(after)
        line = text[max(start - 200, 0) : start].rpartition("\n")[2]
        if _MADE.search(f"{line[:8]} {before[-40:]} {'' if lack else after[:40]}"):
            yield Said(claim, start, end, is_denied=True)
        elif (lack or (order and _is_new(order["verb"] or "", after))) and not _NO_SOURCE.search(written):
            is_rule = _STANDING.search(f"{before} {after[:60]}") or _NO_PLAN.search(headings[-1] if headings else "")
            if not is_rule and not _NO_PLAN.search(text[:start].partition(":")[0][:40].replace("How to apply", "")):
                yield Said(claim, start, end)


def _is_new(verb: str, after: str) -> bool:
    """One also adds a file to a list, and builds one with a compiler."""
    if verb.lower() == "build" and _COMPILED.match(after):
        return False
    return not _NO_NEW_FILE.match(after) or (verb.lower() != "add" and after.startswith(" to "))
