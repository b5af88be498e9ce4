"""Whether a topic tells of work that is done, or of a plan whose date has passed.

Only its labels count: its name, description, index line, first heading and status. A body says "done" of many things.
"""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.markdown.nodes import Form, Heading, Node, Prose
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.listings import listings
from recall_ls.core.text.dates import dates_in
from recall_ls.core.text.lines import count_line_ends

_DONE = (
    "completed?|finished|done|shipped|merged|closed|resolved|concluded|delivered|landed"
    "|conclu[íi]d[oa]|finalizad[oa]|resolvid[oa]|completad[oa]|terminad[oa]|termin[ée]e?|erledigt|abgeschlossen"
    "|завершен[оа]?|зроблено|виконано|сделано|выполнено"
)
_IN_PLACE = "fixed|implemented|deployed|released"
"""These mostly describe how things are, so they count only in capitals or as a status."""
_ENDS_PHRASE = r"(?=[*\s]*(?:$|[.,;:!+&/(\[\])—–→✅]|-\s|\d|#\d|(?:and|e|y|und|on|via|as of|in (?:PR|#|v?\d))\b))"
_VERDICT = re.compile(
    rf"(?<![\w/`.-])(?:(?-i:{_DONE.upper()}|{_IN_PLACE.upper()})\b|(?:{_DONE})\b{_ENDS_PHRASE})"
    rf"|^\W*status\W+(?:{_DONE}|{_IN_PLACE})\b|已完成|已解决|完了|완료|^\W*✅|✅\W*$",
    re.IGNORECASE,
)
_QUALIFIED = re.compile(
    r"(?:\b(?:not|never|no|until|when|once|after|before|if|unless|must|should|be|get|gets|mark\w*|of|to|always|fails?"
    r"|counts? as|half|partly|partially|mostly|almost|nearly|não|nicht|не)\b|n't|未|(?<!100)%)"
    r"(?:[\s*-]+\w+){0,3}[\s*-]*$",
    re.IGNORECASE,
)
_ROUTINE = re.compile(
    r"^\W*(?:how|when|why|whether)\b[^.;:—–(]*|→[^→]*→.*"
    r"|\b(?:are(?! (?:all|both|now|already)\b)|is(?=.* (?:via|on) (?!PR|#|\d|main|master)))(?: [\w-]+)?[ -]"
    r"(?-i:merged|resolved|closed|shipped|delivered|landed)\b(?!\W*(?:on |in |as of )?(?:PR|#|v?\d))",
    re.IGNORECASE,
)
"""How things are done, and not that they are: a title that asks, the stages of a process, or a habit."""
_GOES_ON = re.compile(
    r"\b(?:next|to-?dos?|pending|remain(?:s|ing)?|in progress|ongoing|wip|blocked|awaiting|not yet|owed|deferred"
    r"|still (?:open|to|needs?|missing|broken|fail\w*)|unblocked|planned"
    r"|faltam?|pendentes?|лишил\w+|залишил\w+|осталось)\b|未完成|待办|进行中",
    re.IGNORECASE,
)
_UNTICKED = re.compile(r"^\s*[-+*] \[ \]", re.MULTILINE)
_STATUS = re.compile(r"\W*(?:current |overall )?status\b", re.IGNORECASE)
_LINK_TARGET = re.compile(r"(?<=\])\([^()]*\)")
_OPENING_LENGTH = 300

_DUE = re.compile(
    r"\b(?:until|through|due(?: on| by| date)?|deadline(?: is)?|(?:plan(?:ned)?|scheduled|set|targeted) for"
    r"|target(?: date)?|(?:begins|starts|ends|expires|launches|ships|happens)(?: on)?|by|will\b[^.;]{0,60}\bon"
    r"|até|hasta|bis|до|截止)\W{1,4}(?:\w+day,? )?$",
    re.IGNORECASE,
)
_PAST_TENSE = re.compile(r"\b(?:was|were|had|used to|\w+(?<!plann)(?<!schedul)(?<!ne)ed by)\b[^.;]*$", re.IGNORECASE)
_PLAN = re.compile(r"^\W*(?:\w+ ){0,2}(?:plan|agenda|план|plano)\b|\b(?:next (?:session|week)|tomorrow)\b|计划", re.I)
_PLAN_LASTS = timedelta(days=60)
"""The date of a plan may be that of its writing."""


def is_lasting(file: MemoryFile) -> bool:
    """Who the user is and how they want the work done does not end with a task."""
    return _type(file) in ("user", "feedback")


def finished_label(folder: Collection, file: MemoryFile) -> str:
    """The label that calls the work done, unless another tells of what is left."""
    if is_lasting(file) or _type(file) == "reference" or _UNTICKED.search(file.body):
        return ""
    labels = _labels(folder, file)
    if any(_GOES_ON.search(_LINK_TARGET.sub("", label)) for label in labels):
        return ""
    return next((label for label in labels if _has_verdict(_LINK_TARGET.sub("", label))), "")


def passed_plan(folder: Collection, file: MemoryFile, now: datetime) -> tuple[int, str] | None:
    """The line and the words of a plan, if the topic names no date that is still to come."""
    if is_lasting(file) or _type(file) == "reference":
        return None
    if any(date >= now - timedelta(days=1) for _, date in dates_in(file.text)):
        return None
    for line, text in (*((0, label) for label in _labels(folder, file)), *_opening(file)):
        for start, date in dates_in(text):
            is_due = _DUE.search(text, max(0, start - 100), start) and not _PAST_TENSE.search(text, 0, start)
            if is_due or (not line and _PLAN.search(text) and date < now - _PLAN_LASTS):
                return line, text
    return None


def _type(file: MemoryFile) -> str:
    return file.header.type.lower() or re.split("[-_]", file.path.stem)[0]


def _has_verdict(label: str) -> bool:
    label = _ROUTINE.sub("", label)
    return any(not _QUALIFIED.search(label, max(0, one.start() - 80), one.start()) for one in _VERDICT.finditer(label))


def _labels(folder: Collection, file: MemoryFile) -> list[str]:
    header, listed = file.header, listings(folder).get(file.path, [])
    labels = [*(one.text for one in listed), header.description]
    labels += (re.sub("[-_]", " ", name) if " " not in name else name for name in (*header.names, file.path.stem))
    labels += (f"status: {field.text}" for field in header.fields if field.path[-1].lower() == "status")
    for listing in listed:
        places = folder.index.document.nodes_between(listing.line, listing.line) if folder.index else ()
        labels += (one.headings[-1].lines[0] for one in places if one.headings)
    return [label[:1000] for label in (*labels, *_own_labels(file)) if label]


def _own_labels(file: MemoryFile) -> Iterator[str]:
    """Its title, and its status. That stands above its sections, or has one of its own: any other is of a part."""
    is_top, is_status = True, False
    for at, (_, node) in enumerate(_body(file)):
        first, is_heading = node.text.partition("\n")[0][:_OPENING_LENGTH], isinstance(node, Heading)
        if is_status or (is_top and _STATUS.match(first)) or (is_heading and not at):
            yield f"Status: {first}" if is_status else first
        is_status = is_heading and bool(re.fullmatch(r"(?i)\W*status\W*", first))
        is_top = is_top and not (is_heading and at)


def _opening(file: MemoryFile) -> list[tuple[int, str]]:
    """The headings, and the first paragraph."""
    nodes = list(_body(file))
    first = next((one for one in nodes if not isinstance(one[1], Heading)), None)
    return [(line, node.text[:1000]) for line, node in nodes if isinstance(node, Heading) or (line, node) == first]


def _body(file: MemoryFile) -> Iterator[tuple[int, Node]]:
    start = count_line_ends(file.text.removesuffix(file.body))
    for line, node, _ in file.document.nodes():
        if line >= start and node.text and not (isinstance(node, Prose) and node.form is Form.CODE):
            yield line, node
