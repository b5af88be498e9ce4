"""Passwords that a command takes as an argument or from `echo`."""

import re
from collections.abc import Iterator
from functools import cache

from recall_ls.core.secrets.programs import SIGNS, SIGNS_WITH_PASS, USAGE_OF
from recall_ls.core.secrets.values import CHARACTER, PUNCTUATION, is_name, is_password, strength

_KIND = "a password in a command"
_NAMES = bytes(byte if chr(byte).isalnum() or byte in b"_-" else ord(" ") for byte in range(256))
_ANY_OPTION = r"-(?<![^\s`]-)(?:[A-Za-z]|-[a-z-]{0,40}?(?:[Pp]ass|pw|user|auth))[^\n]*"

_GAP = r"(?:(?:[ \t]*+\\|[ \t]++[`^])[ \t]*+\n[ \t>]*+|[ \t]*+\n[ \t>]*+(?=--?[A-Za-z])|[ \t]++)"
"""A command goes on in the next line after a shell's mark, or if that line starts with an option."""
_QUOTED = r"""(?:'[^'\n]*+'|"[^"\n]*+")"""
_WORD = rf"""(?!#(?! -))(?:[^\s'"`|;&\\]|(?<!&)&(?![&\s])|\\(?!\s)|(?:(?<![^\s=:%@<])|(?<=\s-\w)){_QUOTED})++"""
"""An argument. Elsewhere than at its start or its value's, a quote closes the string that the command stands in."""
_ELSEWHERE = r"(?<!\s-\w )(?:mkdir|ssh|scp|rsync|cp|tar|git|make|compose|run|exec|then|and|or)[ \t]|(?:[a-z]++,? ){7}"
_ARGUMENT = rf"(?!{_ELSEWHERE}){_WORD}(?<![a-z][.,:]){_GAP}"
"""One that neither starts another command nor reads as a part of a sentence."""
_VALUE = (
    r"""(?:(?P<quote>['"])(?!\s)(?P<quoted>[^\n]{0,200}?)(?P=quote)"""
    rf"|(?!-)(?P<bare>(?:(?![;|]|&&|<br|</){CHARACTER})++)(?![…‹]))"
)
_PARTS = {
    "FIRST": r"(?(skipped)(?!))",
    "OPTION": rf"-\w++(?:{_GAP}\d++\b)?",
    "QUOTE": r"""['"]?""",
    "USER": r"""(?P<opening>['"])?(?!-)[^\s:%,/'"`]{0,80}+(?:/[\w.-]{1,40}(?=%))?['"]?""",
    "FINAL": rf"""(?={_WORD}(?:['"]|[ \t]*+(?:[\n`|;&>#]|\^tr|\Z)))""",
    "HOST": "(?P<host>)",
    "WORD": _WORD,
    " ?": f"{_GAP}?",
    " ": _GAP,
}
"""What the words of a usage stand for."""

_OPTION = (
    r"-(?<![^\s`]-)-?(?!(?:no|ask|skip|prompt|show|reset|with|without|use|random|generate|change|require)-)"
    r"(?:(?:[a-z]{1,12}-?){0,3}?(?i:password|passwd|passphrase)|(?:(?:db|admin|user|root|proxy|auth|http|smtp|ssh|ftp"
    rf"|(?:src|dest)?(?:store|key)|require)-?)?(?:pass|pwd|pw)|masterauth|(?P<login>user|auth|(?<!--)u)){_GAP}"
    rf"(?(login){_PARTS['USER']}:){_VALUE}"
)
"""Options that mean a password to any program."""
_FOLDER = r"(?:/(?:usr/)?s?bin/)?"
_READER = (
    rf"(?:ssh (?:{_WORD} ){{1,6}}?['\"]?)?{_FOLDER}(?:sudo(?: -[\w-]{{1,20}}(?: (?!-){_WORD})?){{0,4}}? "
    rf"(?:-[a-zA-Z]{{0,3}}S|--stdin)|(?:sudo {_FOLDER})?(?:(?P<login>chpasswd)|(?:smb)?passwd\b|su\b|kinit|cryptsetup"
    r"|[^\n|`]{0,200}? --(?:password-stdin|passphrase-fd)))"
)
"""Commands that read a password from their input."""
_ECHOED = rf"(?: -[neE]{{1,2}}| ['\"]%s(?:\\n)?['\"])? (?P<input>{_WORD})[ \t]*+\|{_GAP}?{_READER}"
_HERE = rf"{_READER}[^\n|`<]{{0,200}}<<< ?(?P<input>{_WORD})"


def command_passwords(text: str, lower: str) -> Iterator[tuple[int, int, str]]:
    for start, end in _command_lines(text, lower):
        yield from ((*span, _KIND) for span in _arguments(text, start, end))
    if "|" in text or "<" in text:
        yield from ((*span, _KIND) for span in _inputs(text))


def _arguments(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    line = text[start:end]
    if any(map(line.__contains__, ("pass", "Pass", "pw", "-u", "auth"))):
        for match in re.compile(_OPTION).finditer(text, start, end):
            # Docker's `--user` takes a user and a group.
            yield from (span for span in _password(match) if not match["login"] or strength(text[slice(*span)]))
    for name in sorted(USAGE_OF.keys() & line.encode("ascii", "replace").translate(_NAMES).decode().split()):
        at = start
        program = re.compile(rf"(?a){name}(?<![\w.-]{name})(?<!(?:lib|log|etc)/{name})(?:\.exe)?['\"]?(?=[ \t])")
        while called := program.search(text, at, end):
            at = called.end()
            while found := _pattern(name).match(text, at):
                yield from _password(found)
                at = found.end()
                if USAGE_OF[name].startswith("FIRST"):
                    break


def _command_lines(text: str, lower: str) -> Iterator[tuple[int, int]]:
    """The lines that may hold a password, each with those that it continues or that continue it."""
    places = [match.start() for match in re.finditer(_ANY_OPTION, text)] if "-" in text else []
    for sign in filter(lower.__contains__, SIGNS + SIGNS_WITH_PASS if "pass" in lower else SIGNS):
        places += (match.start() for match in re.finditer(rf"{sign}[^\n]*", lower))
    done = 0
    for place in sorted(places):
        if place < done:
            continue
        start = max(done, text.rfind("\n", done, place) + 1)
        while start > done and _is_continued(text, start - 1):
            start = max(done, text.rfind("\n", done, start - 1) + 1)
        while (place := text.find("\n", place) + 1) and _is_continued(text, place - 1):
            pass
        done = place or len(text)
        yield start, done


def _is_continued(text: str, line_end: int) -> bool:
    marked = text[max(0, line_end - 8) : line_end].rstrip(" \t").endswith(("\\", " `", " ^"))
    return marked or re.compile(r"\n[ \t>]*+--?[A-Za-z]").match(text, line_end) is not None


@cache
def _pattern(name: str) -> re.Pattern[str]:
    """Matches from the end of a program's name, or of a password, to the next password.

    It stops where the name stands again, since the next search starts there.
    """
    argument = rf"(?!{name}[ \t]){_ARGUMENT}"
    parts = _PARTS | {"ARGS": f"(?:{argument}){{0,20}}?"}
    lead = re.sub("|".join(map(re.escape, parts)), lambda part: parts[part[0]], USAGE_OF[name])
    return re.compile(rf"{_GAP}(?P<skipped>{argument}){{0,40}}?(?:{lead}){_VALUE}")


def _password(match: re.Match[str]) -> Iterator[tuple[int, int]]:
    """The span of the match's value, if it looks real."""
    text, groups = match.string, match.groupdict()
    start, end = match.span("quoted" if match["quote"] else "bare")
    quote = match["quote"] or groups.get("opening")
    if not match["quote"]:
        # The quote before a user's name may enclose the password too.
        rest = quote and text[start - 2] != quote and re.match(rf"[^\n{quote}]*(?={quote})", text[start : start + 200])
        end = start + len(rest[0] if rest else match["bare"].rstrip(PUNCTUATION))
    if groups.get("host") is not None and "@" in text[start:end]:
        end = text.rindex("@", start, end)
    if _is_real(text[start:end], quote):
        yield start, end


def _inputs(text: str) -> Iterator[tuple[int, int]]:
    writers = filter(text.__contains__, ("echo", "printf") if "|" in text else ())
    matches = [match for writer in writers for match in re.finditer(writer + _ECHOED, text)]
    for here in re.finditer("<<<[^\n]{0,200}", text) if "<<<" in text else ():
        start = max(0, here.start() - 200)
        reader = re.compile(r"sudo |chpasswd|passwd |docker |podman ").search(text, start, here.start())
        matches += filter(None, [reader and re.compile(_HERE).search(text, reader.start(), here.end())])
    for match in matches:
        start, end = match.span("input")
        quote = text[start] if text[start] in "'\"" else None
        start, end = (start + 1, end - 1) if quote else (start, end)
        for line in re.compile(r"(?:\\n)?((?:(?!\\n).)+)").finditer(text, start, end):
            first = max(line.start(1), text.find(":", *line.span()) + 1) if match["login"] else line.start(1)
            if _is_real(text[first : line.end()], quote):
                yield first, line.end()


def _is_real(value: str, quote: str | None) -> bool:
    is_variable = quote != "'" and re.fullmatch(r"\$[A-Za-z_]+\d{0,2}(?:_\w+)?", value)
    is_port = re.fullmatch(r"[\d.:]+:\d+/(?:tcp|udp)", value)
    return not (is_variable or is_port) and is_password(value, assigned=True) and not (is_name(value) and "." in value)
