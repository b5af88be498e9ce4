"""Whether the words around a dead path tell of its removal, and so are still true."""

import re

from recall_ls.core.memory.project_paths import Gone, PathMention
from recall_ls.core.text.lazy import lazy

_WORDS = (
    r"delet(?:ed|ing|ion)|remov(?:ed|al|ing)|dropped|retir(?:ed|ing|ement)|renam(?:ed|ing)|moved|relocated|replac(?:ed|es)"
    r"|superse[dc]e[ds]|deprecated|obsolete|gone|no longer|no more|formerly|former|previously|used to"
    r"|(?:split|merged|folded|absorbed|consolidated|extracted|migrated|ported) (?:in)?(?:to|from|out)|ripped out|killed"
    r"|(?:does not|doesn't|don't|do not) exist|reverted|git rm|git mv|was at|was in"
    r"|gelöscht|entfernt|umbenannt|verschoben|ersetzt|supprimée?s?|renommée?s?|déplacée?s?|remplacée?s?"
    r"|(?:elimin|borr|renombr|reemplaz|apag|delet|renome|exclu|remov|mov|substitu)[aií]d[oa]s?|antig[ou]\w*"
    r"|(?:удал|видал|переимен|переймен|перенес|замен|замін|прибра|вилуч)\w+|стар(?:ый|ий|ая|а|ого)|колишн\w+"
)
_UNSPACED = (
    "删|移除|废弃|退役|改名|重命名|更名|迁移|迁至|迁到|移到|移至|取代"
    "|替代|不再|原来|并入|合并到|削除|廃止|移動|삭제|제거"
)
_REMOVAL = lazy(rf"(?<![\w/.-])(?:{_WORDS})(?![\w/-]|\.\w)|{_UNSPACED}", re.IGNORECASE)
_JUST_BEFORE = lazy(r"(?:\b(?:old|legacy|ex|was)|旧|原)[\W_]*+(?:\w+\W+)?$", re.IGNORECASE)
_CAME_TO_BE = lazy(r"\b(?:added|created|extracted|introduced|left|wrote)(?: by)?[\W_]*$", re.IGNORECASE)
"""The story of a file that is gone stays true, and has nothing to mend."""
_ARROW = lazy(r"[`*\s]*(?:→|->|=>)[`*\s]*[\w.-]+[./]\w")
_REACH = 240
"""How many characters away such a word still speaks of the path."""


def tells_of_removal(mention: PathMention, gone: Gone) -> bool:
    lines, row, span = mention.node.lines, mention.row, mention.span
    before = " ".join([*lines[max(0, row - 2) : row], lines[row][: span.start]])[-_REACH:]
    after = " ".join([lines[row][span.end :], *lines[row + 1 : row + 3]])[:_REACH]
    around = f"{before} {after}"
    return bool(
        _REMOVAL.search(around)
        or _JUST_BEFORE.search(before[-40:])
        or _ARROW.match(after)
        or (not gone.moved_to and _CAME_TO_BE.search(before[-40:]))
        or any(_REMOVAL.search(heading.text) for heading in mention.headings[-1:])
        or (before.rstrip("`*").endswith("~~") and "~~" in after)
        or gone.commit[:7] in around
        or (gone.moved_to and _new_ending(gone.path, gone.moved_to) in around)
    )


def _new_ending(old: str, new: str) -> str:
    """The shortest ending of the new path that the old one lacks."""
    parts = new.split("/")
    endings = ("/".join(parts[at:]) for at in reversed(range(len(parts))))
    return next((ending for ending in endings if not f"/{old}".endswith(f"/{ending}")), new)
