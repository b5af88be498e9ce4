"""What is surely wrong with a trigger. A check warns of it, and a command refuses to write it."""

import re
from difflib import get_close_matches

from recall_ls.core.markdown.header.quoting import excerpt
from recall_ls.core.markdown.header.triggers import Kind, Trigger
from recall_ls.core.memory.triggers import flaw
from recall_ls.core.text.patterns import is_malformed

_OTHER_NAMES = dict.fromkeys(("files", "globs", "folders", "dirs"), Kind.PATHS) | {
    "cmds": Kind.COMMANDS,
    "keywords": Kind.WORDS,
    "phrases": Kind.WORDS,
}
_LITERAL = "is written as a regular expression, and triggers are literal text. List each wording by itself"
# Real commands and errors hold `*`, `|`, `$` and brackets, as in `rm *.*`, `java.util.*` and `^M: bad interpreter`.
_REGEX = r"^\^(?:[A-Za-z]{2}|.+\$$)|^\\b\w.*\\b$|^\(\?i\)|\\[sdw]\+|\w\.[*+]\??[\w-]"
_GAP = r"\S \.[*+]\?? \w"
_SIGNS = {
    Kind.COMMANDS: {_REGEX: _LITERAL},
    Kind.GUARDS: {_REGEX: _LITERAL},
    Kind.ERRORS: {f"{_REGEX}|{_GAP}": _LITERAL},
    Kind.WORDS: {rf"{_REGEX}|{_GAP}|^\(?\w[\w ]*(?:(?<=\w)\|\w[\w ]*)+\)?$": _LITERAL},
    Kind.PATHS: {
        r"^\^|\\\.\w+\$$|\.[*+]\\\.|\(\w+(?:\|\w+)+\)": (
            "is written as a regular expression, and paths are patterns as in `.gitignore`. Write it like `src/**/*.py`"
        ),
        r"(?<!\\)\{[^{}]*,[^{}]*\}": "has choices in braces, which `.gitignore` does not know. List each by itself",
        r"(?<!\\)\\[^\W_]": "has a backslash between its names. Write `/`, also on Windows",
    },
}
_QUOTES_A_REGEX = re.compile(r"""["'`]|\b(?:[ef]?grep|rg|sed|awk|perl|pkill|pgrep|regexp?|pattern|match\w*)\b""", re.I)


def fault(trigger: Trigger) -> str:
    """A sentence or two on what is wrong and what to do. Empty for a sound one."""
    kind, text = trigger
    if clause := flaw(trigger):
        clause += ", so it is ignored. Shorten it"
    elif kind is Kind.PATHS or not _QUOTES_A_REGEX.search(text):
        clause = next((said for sign, said in _SIGNS[kind].items() if re.search(sign, text)), "")
    if not clause and kind is Kind.PATHS and is_malformed(text):
        clause = "is a malformed pattern, which fits nothing. Put `\\` before a `[`, `#` or `\\` that is part of a name"
    return clause and f"`{excerpt(text, 60)}` {clause}."


def meant_kind(name: str) -> Kind | None:
    names = {kind.value: kind for kind in Kind} | _OTHER_NAMES
    return next((names[close] for close in get_close_matches(name[:40].lower(), names, 1, 0.7)), None)


def unknown_kind(name: str) -> str:
    advice = f"Did you mean `{meant}`?" if (meant := meant_kind(name)) else f"The kinds are {', '.join(Kind)}."
    return f"`{excerpt(name, 40)}` is not a kind of trigger. {advice}"
