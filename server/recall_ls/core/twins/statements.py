"""What memory states as true. Under "Never do this" or "Rejected ideas", the same words say the opposite."""

from collections.abc import Iterator
from typing import NamedTuple

from recall_ls.core.files.file import MemoryFile, cached
from recall_ls.core.files.kinds import Role, Status
from recall_ls.core.markdown.nodes import Entry, Form, Heading, Prose
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.review import status_of, topic_status
from recall_ls.core.text.lazy import lazy
from recall_ls.core.twins.terms import fingerprint
from recall_ls.core.twins.words import NEGATIONS

_DOUBTS = (
    r"\w+n['’]ts?|donts?|cannot|avoid\w*|anti\W?patterns?|bad|ban(?:ned|s)?|forbid\w*|prohibit\w*|disallow\w*|den(?:y|ied)\w*"
    r"|off.limits|reject\w*|abandon\w*|discard\w*|dropped|ruled.out|mistakes?|pitfalls?|wrong|incorrect|false|myths?"
    r"|fail\w*|broken?|danger\w*|unsafe|risky|stop\w*|dislikes?|hates?|deprecated|obsolete|outdated|old|former\w*"
    r"|previous\w*|legacy|retired|ideas?|proposals?|proposed|options|alternatives|maybe|questions?|examples?|only|unless"
    r"|superse\w+|out.of.scope|veto\w*|cancel\w*|declined|refused|reverted|undesir\w*|unwanted|harmful|gotchas?"
    r"|niemals|verbot\w*|vermeid\w*|fehler|jamais|interdit\w*|éviter|evit\w+|prohibid\w+|proibid\w+|mai|vietato"
    r"|никогда|нельзя|запрещ\w+|избега\w+|ошибки|ніколи|заборон\w+|уника\w+|помилки"
)
_SPACED, _UNSPACED = ("|".join(one for one in NEGATIONS if (one[0] < "\u3000") is kind) for kind in (True, False))
_DOUBT = lazy(rf"\b(?:{_DOUBTS}|{_SPACED})\b|{_UNSPACED}|禁|勿|避|错误|ない|금지|❌|🚫|⛔|✗|~~")
"""One too many costs a second copy of a memory, and one too few the memory."""


class Statement(NamedTuple):
    text: str
    file: MemoryFile
    line: int
    entry: Entry | None


def statements_like(collection: Collection, text: str) -> Iterator[Statement]:
    """Each live topic, entry and paragraph of the files that may hold a twin of a text.

    One does not count if its title, headings or lead-in cast doubt on it.
    """
    wanted = fingerprint(text)
    for file in collection.files.values():
        is_likely = file.role is not Role.LOG and wanted in _fingerprints(collection.settled(file))
        is_recalled = is_likely and collection.is_recalled(file)
        if is_recalled and topic_status(collection, file) is Status.ACTIVE:
            yield from (one for one, around in _in_file(collection, file) if doubts(around) <= doubts(one.text))


@cached
def _fingerprints(file: MemoryFile) -> list[int]:
    texts = [file.body.strip()] if file.is_topic else []
    return list(map(fingerprint, [*texts, *(node.text for _, node, _ in file.document.nodes())]))


def _in_file(collection: Collection, file: MemoryFile) -> Iterator[tuple[Statement, str]]:
    title = " ".join([file.path.stem, file.header.title or "", file.header.description or ""])
    if file.is_topic:
        yield Statement(collection.settled(file).body.strip(), file, 0, None), title
    lead_in = paragraph = ""
    for line, node, headings in collection.settled(file).document.nodes():
        is_quoted = isinstance(node, Prose) and (node.form is Form.CODE or node.text.startswith(">"))
        is_item = not isinstance(node, Prose) or node.form is Form.OTHER_BULLET
        is_live = status_of(node, headings, file.tier, collection.records) is Status.ACTIVE
        if is_live and node.text and not is_quoted and not isinstance(node, Heading):
            around = " ".join([title, lead_in, paragraph * is_item, *(heading.text for heading in headings)])
            yield Statement(node.text, file, line, node if isinstance(node, Entry) else None), around
        if isinstance(node, Heading):
            lead_in = paragraph = ""
        elif node.text.rstrip("*_ ").endswith((":", "：")):
            lead_in = node.text
        elif node.text and not is_item:
            paragraph = node.text


def doubts(text: str) -> set[str]:
    return set(_DOUBT.findall(text.lower().replace("_", " ")))
