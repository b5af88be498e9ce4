"""The title, description and type that an extracted topic gets unless they are given."""

import re
from collections.abc import Sequence

from recall_ls.core.markdown.document import parse
from recall_ls.core.markdown.headings import unlinked
from recall_ls.core.markdown.nodes import Form, Heading, Prose
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.extracts import Extract, outline_of
from recall_ls.core.plans.remembering import first_sentence
from recall_ls.core.secrets import MASK, mask_quote
from recall_ls.core.text.wording import clipped

_MARKS = re.compile(r"\*\*|__|`|(?<!\S)\*(?=\S)|(?<=\S)\*(?!\S)|\[\^[^\[\]]*\]|^\s*(?:>\s*|\[[ xX]\]\s)", re.MULTILINE)
_NEXT_BLOCK = re.compile(r"\n\s*(?:[-+*]\s|```|~~~|\||\n)")
_BOLD_LEAD = re.compile(r"\*\*([^*\n]{8,80}?)[:.：]?\*\*")
_LABEL = re.compile(r"\A\*\*(?:Why|How to apply):?\*\*:?\s*")
"""Claude Code opens paragraphs so, whatever they are about."""
_CLAUSE = re.compile(r".{15,}?(?=[:;,.!?](?:\s|$)|\s[—–(-]|[：；，。（、])|.*")
_TYPE_WORDS = {
    "feedback": re.compile(r"\b(?:feedback|preferences?|rules)\b", re.IGNORECASE),
    "user": re.compile(r"^(?:about )?(?:the )?(?:user|me)(?: profile)?$", re.IGNORECASE),
    "reference": re.compile(r"\b(?:references?|links)\b", re.IGNORECASE),
}
_TITLE_WORDS, _TITLE_WIDTH, _DESCRIPTION_WIDTH = 6, 80, 150


def title_and_description(found: Extract, body: Sequence[str]) -> tuple[str, str]:
    """The description names the subject that the text had from its place. Neither holds a secret."""
    file = found.file

    def plain(text: str) -> str:
        return " ".join(_MARKS.sub("", unlinked(mask_quote(text, file.text).replace(MASK, "…"))).split())

    masked = mask_quote("\n".join(["", *body]), file.text)
    nodes = (node for _, node, _ in parse(masked).nodes() if not isinstance(node, Heading))
    said = (node.text for node in nodes if not (isinstance(node, Prose) and node.form in (Form.CODE, Form.COMMENT)))
    text = _LABEL.sub("", next((text for text in said if text and not text.startswith("|")), ""))
    sentence = first_sentence(plain(_NEXT_BLOCK.split(text)[0])).rstrip(":：")
    above, heading = _headings(found)
    sections = [one.text for one in above if one.level > 1]
    lead = plain(file.header.title or file.path.stem if file.is_topic else "".join(sections[-1:]))
    if heading:
        title = plain(heading.text)
        lead = f"{title} ({lead})" if title and lead else title or lead
    else:
        opening = _BOLD_LEAD.match(text)
        title = " ".join(plain(opening[1] if opening else _CLAUSE.findall(sentence)[0]).split()[:_TITLE_WORDS])
    if not sentence:  # A table or code is known by the heading above it.
        title = title or plain("".join(one.text for one in above[-1:]))
        lead = lead if heading or title in lead else f"{title} ({lead})" if lead else title
    title = clipped(title.rstrip(" .:,;。：") or sentence or file.path.stem, _TITLE_WIDTH)
    return title, clipped(": ".join(filter(None, [lead, sentence])) or title, _DESCRIPTION_WIDTH)


def type_of(folder: Collection, found: Extract) -> str | None:
    """That of its file, or else the one that its nearest heading suggests."""
    (above, heading), form = _headings(found), folder.host.header
    titles = [one.text for one in (heading, *reversed(above)) if one]
    named = (kind for title in titles for kind, words in _TYPE_WORDS.items() if words.search(title))
    return next((kind for kind in (found.file.header.type, *named) if form and kind in form.types), None)


def _headings(found: Extract) -> tuple[list[Heading], Heading | None]:
    """Those that it stands under, and its own."""
    start = found.rows.start
    own, above = outline_of(found.file).headings.get(start), next(found.file.document.nodes_between(start, start))[2]
    return [one for one in above if not own or one.level < own.level], own
