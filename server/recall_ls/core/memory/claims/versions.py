"""Reads which version a text calls the current one."""

import re
from collections.abc import Iterator, Sequence

from recall_ls.core.memory.claims.values import Claim, Kind, Said, around, words

SIGN = re.compile(r"\d\.\d")

_NUMBER = re.compile(
    r"(?<![a-z0-9_.^~<>/@-])v?(?P<number>\d{1,5}(?:\.\d{1,5}){1,3}(?:-?(?:alpha|beta|rc|a|b)\.?\d{0,5})?)"
    r"(?![a-z0-9_+%]|[.-]\w)",
    re.IGNORECASE,
)
_OURS = r"(?:project|app|application|package|library|crate|plugin|extension|product|repo|codebase|tool|cli)"
_WHO = rf"(?:(?:the|this|our) )?(?:{_OURS}|(?P<owner>[\w@/.-]+?))"
_NOW = r"(?:currently|now|still|presently)"
_LATEST = r"(?:current|latest|newest|present)(?: (?:stable|released|published|shipped))?"
_IS = rf"(?: ?\([^()]*\))?(?: (?:is|=)(?: {_NOW})?| {_NOW}| ?[:|=—–-])? ?"
_LEAD = re.compile(
    r"(?:^|[,;:(|—–] ?|\] |- )\W*(?:as of [^,]*, )?(?:"
    + "|".join(
        form.replace("<owner>", f"<owner{number}>")
        for number, form in enumerate(
            [
                rf"(?:the |our )?{_LATEST} (?:version|release)(?: number)?(?: (?:of|for|in) {_WHO})?{_IS}",
                rf"(?:the |our )?{_LATEST} {_WHO} (?:version|release){_IS}",
                rf"{_WHO}(?:'s)? {_LATEST} (?:version|release){_IS}",
                rf"{_WHO}(?:'s)? version(?: is(?: {_NOW})?| ?[:=]) ?",
                rf"(?:we(?: are|'re)|{_WHO} (?:is|sits|stands))(?: {_NOW})? (?:at|on)(?: version| release)? ",
                rf"{_WHO} is {_NOW}(?: version)? ",
                rf"{_NOW} (?:at|on|shipping)(?: version| release| (?=v$)) ?",
                rf"(?:the )?version(?: in {_WHO})? is(?: {_NOW})? ",
                r"(?:aktuelle version|version actuelle|versión actual|versão atual|versione attuale|текущая версия"
                r"|поточна версія)(?: (?:ist|est|es|é|è))?[ :—–-]*",
                r"(?:当前|目前|最新)版本(?:号)?[是为:： ]*|現在のバージョン[は:： ]*|현재 버전[은: ]*",
            ]
        )
    )
    + ")v?$",
    re.IGNORECASE,
)
_LABEL = re.compile(r"\W*version ?[:|] ?v?", re.IGNORECASE)
_PLAIN = re.compile(r"\W*(?:(?:version|release) )?v?", re.IGNORECASE)
_IS_CURRENT = re.compile(
    r" ?\((?:current|latest)\)| is (?:the |our )?(?:current|latest)(?: version| release|\W*$)", re.IGNORECASE
)
_NOT_OURS = re.compile(r" ?(?:\+|→|->|=>|or (?:later|newer|higher|above)|and (?:up|above|later)|of\b|[kmg]?b\b|m?s\b)")
_OTHER_SUBJECT = words(r"dependenc\w+|requirements?|prerequisites?|stack|upstream|schema|protocol|format|api|spec")
_LOG = re.compile(r"(?i)\d{4}-\d\d-\d\d|\b(?:changelog|history|log|session|previous|past)\b")
_DATED = re.compile(r"\W*\d{4}-\d\d-\d\d")
_ABOUT_THE_PROJECT = words(r"project|overview|status|state|release|releases|package|product|versions?|versioning")


def read(text: str, headings: Sequence[str]) -> Iterator[Said]:
    for found in _NUMBER.finditer(text):
        before, after = around(text, found.start("number"), found.end())
        line = text[text.rfind("\n", 0, found.start()) + 1 : found.start()][:40]
        heading, lead = headings[-1] if headings else "", _LEAD.search(before[-100:])
        # A bare label mostly gives the version of the document that it heads.
        is_labelled = _LABEL.fullmatch(before) and _ABOUT_THE_PROJECT.search(heading)
        is_current = _IS_CURRENT.match(after) and _PLAIN.fullmatch(before)
        if not (lead or is_labelled or is_current):
            continue
        if _NOT_OURS.match(after) or _DATED.match(line) or _DATED.match(text):
            continue
        if not is_current and any(map(_LOG.search, headings[1:] or headings)):
            continue
        owner = next(filter(None, lead.groupdict().values()), "").lower() if lead else ""
        setting = ""
        if not owner and not (lead and re.search(rf"(?i)\b{_OURS}\b", lead[0])):
            # What leads up to it says whose version it is.
            setting = f"{heading} {text[: found.start()][-100:]}".lower()
            is_labelled_otherwise = lead and re.fullmatch(r"\W*[\w .@/-]{1,30}[:(|]", before[: lead.start() + 1])
            if _OTHER_SUBJECT.search(setting) or re.match(r"\s+[-*+] ", line):
                continue
            if is_labelled_otherwise and lead and not _ABOUT_THE_PROJECT.search(label := before[: lead.start()]):
                owner = label.strip(" -*+|").lower()
        yield Said(Claim(Kind.VERSION, found["number"], owner, setting), found.start(), found.end())
