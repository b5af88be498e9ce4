import re
from collections.abc import Iterator

from recall_ls.core.markdown.header.quoting import as_value, excerpt
from recall_ls.core.markdown.header.reading import uncut_end
from recall_ls.core.rules import Context, Finding, MemoryFile, Rewrite, Role, Severity, file_rule
from recall_ls.core.rules.headers.missing_field import first_words
from recall_ls.core.text.lazy import lazy

# A host that saves a header anew keeps only what YAML read of it, which ends before the first ` #`.
_NUMBERED = r"issue|pr|mr|pull request|bug|ticket"
_LEADS_ON = r"in|on|by|of|for|from|to|via|per|see|after|since|and|with|as"
_VERBS = r"fix(?:e[ds])?|close[ds]?|resolve[ds]?|merged|shipped|done|landed|tracked|follow-?up"
_SAYS_NOTHING = lazy(rf"(?:(?:(?:{_NUMBERED})s?|{_LEADS_ON}|{_VERBS}|the|github|gh)\b\W*+)++", re.IGNORECASE)
_WANTS_NUMBER = lazy(
    rf"(?:(?:\b(?:{_LEADS_ON}|{_VERBS})|[;:—–])\s+|\()((?:{_NUMBERED}))$|(?:\d,\s+|\()((?:{_NUMBERED})s?)$",
    re.IGNORECASE,
)
_DANGLES = lazy(r"\s(?:the|and)$|\($")
_FEW_WORDS = 4


@file_rule("thin-description", Severity.INFORMATION, Role.TOPIC)
def thin_description(file: MemoryFile, context: Context) -> Iterator[Finding]:
    """A description breaks off, as `Fixed in PR` does, because its end was cut on disk.

    Only English is recognised, and a description that is merely short passes.

    Fix: draft a description from the body.
    """
    host, header = context.collection.host, file.header
    field, text = header.field("description"), header.description
    if not (host.header and field and text) or header.faults or uncut_end(file.text, field) or not _is_cut(text, file):
        return
    heading, prose = first_words(file)
    draft = excerpt(prose or heading, 150)
    edit = file.offsets.edit(field.start, field.end, as_value(draft))
    is_usable = len(draft) > len(text) and file.text[field.start] not in "|>"
    message = (
        f"The description breaks off at `{excerpt(text[-40:] if len(text) <= 40 else text.split()[-1], 40)}`, as when "
        f"a value is cut at a `#`. {host.label} picks this memory by it, so say what the memory is about."
    )
    fix = Rewrite("Draft a description from the body", (edit,)) if is_usable else None
    yield thin_description.at(file.offsets.span(field.start, field.end), message, fix)


def _is_cut(description: str, file: MemoryFile) -> bool:
    """Being short is no sign. It must say nothing, stop in mid-phrase, or stop where the body goes on with a `#`."""
    ending = description[-80:]
    if (ending == description and _SAYS_NOTHING.fullmatch(description)) or _DANGLES.search(ending):
        return True
    words = description.split()
    if found := _WANTS_NUMBER.search(ending):
        last = found[1] or found[2]
    elif description.count("(") > description.count(")"):
        last = words[-1].lstrip("(")
    elif len(words) <= _FEW_WORDS:
        last = description
    else:
        return False
    return "#" in file.body and bool(re.search(rf"(?<!\w){re.escape(last)} #\w", file.body, re.IGNORECASE))
