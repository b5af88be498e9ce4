"""An entry's text as the words by which it is compared with others."""

import re
import unicodedata
from functools import cache
from typing import NamedTuple
from zlib import crc32

from recall_ls.core.text.measure import CJK
from recall_ls.core.twins.words import ARTICLES, BOOKKEEPING, CATEGORIES, FILLERS, HARMLESS, NEGATIONS, UNINFLECTED


class Term(NamedTuple):
    """A word that counts, as written (but for letter case) and without its inflection."""

    word: str
    stem: str
    exact: bool
    """Code, part of a compound, or negated: it is never an extra word."""
    capital: bool


_MINOR = FILLERS | HARMLESS | CATEGORIES
_MINOR_STARTS = {word[:3] for word in _MINOR if word in CATEGORIES or len(word) > 6} | {"use", "usi", "not", "hav"}
"""A fingerprint leaves minor words out, and so must leave out their inflections and misspellings too."""
_BOOKKEEPING = rf"(?i)[\r\n][ \t]*- [*_]{{1,3}}(?:{'|'.join(BOOKKEEPING)})[*_]{{0,3}}:[^\r\n]*"
_CONTRACTIONS = {
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "n't": " not",
    "'re": " are",
    "'m": " am",
}
_CONTRACTIONS |= {"'ll": " will", "'ve": " have", "'d": " would", "'s": ""}
_CONTRACTION = rf"(?ai)(?:{'|'.join(_CONTRACTIONS)})\b"
# What NFKC leaves, or would fold too far: 10² is not 102.
_MARKS = {
    **dict.fromkeys("‘’ʼ", "'"),
    **dict.fromkeys("‐‑–−", "-"),
    **dict.fromkeys("—―“”„«»‹›、。「」『』【】《》〈〉・·•¿¡،؛؟।…", " "),
    **dict.fromkeys("\u00ad\u200b\u2060\ufe0f\ufeff", ""),
    **{mark: f"^{digit}" for digit, mark in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    "，": ", ",
}
_MARK = f"[{''.join(_MARKS)}]"
# Particles and polite endings that stand for each other. Korean ones count only at the end of a word.
_ENDINGS = {"は": "が", "しています": "する", "している": "する", "します": "する", "しません": "しない"}
_KOREAN_ENDINGS = {"은": "가", "는": "가", "이": "가", "을": "를", "합니다": "한다", "해요": "한다", "입니다": "이다"}
_ENDING = rf"{'|'.join(_ENDINGS)}|(?<=\w)(?:{'|'.join(_KOREAN_ENDINGS)})\b"
_ENDINGS |= _KOREAN_ENDINGS


def fingerprint(text: str) -> int:
    """A hash that twins share and few other texts do: numbers and names in code, and how the other words begin."""
    text = _tidy(text).casefold()
    words = _pattern(text.isascii()).findall(text)
    words = [word for word in words if word not in _MINOR and not (word[:3] in _MINOR_STARTS and word.isalpha())]
    return crc32(" ".join([word[:2] if word.isalpha() else word for word in words]).encode(errors="replace"))


def terms(text: str) -> list[Term]:
    """The words of a text in order, without fillers."""
    text = _tidy(text)
    found: list[Term] = []
    shouted = text.isupper()
    negated = False
    # A backtick with no partner opens no code.
    parts = text.split("`") if text.count("`") % 2 == 0 else [text]
    for number, part in enumerate(parts):
        if number % 2:
            found += _code_terms(part)
            continue
        for match in _pattern(text.isascii()).finditer(part):
            written = match[0]
            word = _fold(written)
            start, end = match.span()
            capital = written[0].isupper() and not shouted
            name = capital and bool(found) and not part.endswith((". ", "! ", "? "), 0, start)
            camel_case = word != written and written[1:] != written[1:].lower() and not written.isupper()
            exact = camel_case or part[start - 1 : start] == "-" or part[end : end + 1] == "-"
            # With a capital, a short article may be a name: plan A, LA.
            if word in FILLERS and not exact and (word == "the" or not (name if word in ARTICLES else negated)):
                continue
            stem = word if exact or name or not word.isalpha() else _stem(word)
            found.append(Term(word, stem, exact or negated, capital))
            negated = word in NEGATIONS
    return found


def _code_terms(code: str) -> list[Term]:
    """In code, punctuation counts too."""
    words = re.findall(rf"{_pattern(code.isascii()).pattern}|[^\s-]", code)
    return [Term(word, word, exact=True, capital=False) for word in map(_fold, words)]


def _fold(word: str) -> str:
    """Letter case matters only in a short option: `-d` is not `-D`."""
    return word if len(word) == 2 and word[0] == "-" else word.casefold()


def _tidy(text: str) -> str:
    """One spelling for what can be written in several ways."""
    if "\n" in text or "\r" in text:
        text = re.sub(_BOOKKEEPING, "", text)
    if not text.isascii():
        text = re.sub(_MARK, lambda mark: _MARKS[mark[0]], text)
        # In slices, since sorting a run of combining marks takes quadratic time.
        text = "".join(unicodedata.normalize("NFKC", text[at : at + 2000]) for at in range(0, len(text), 2000))
        text = re.sub(_ENDING, lambda ending: _ENDINGS[ending[0]], text)
    if "'" in text or "annot" in text:
        text = re.sub(_CONTRACTION, lambda short: _CONTRACTIONS[short[0].lower()], text)
    return text.replace(" & ", " and ")


@cache
def _pattern(ascii_only: bool) -> re.Pattern[str]:
    """Matches a word, a number, a path or a symbol that means something. A CJK character is a word of its own."""
    symbols = "\u00a1-\u00bf\u00d7\u00f7\u2010-\u2bff\U0001f000-\U0001faff"
    # Unlike `\w`, this takes in the combining marks that Indic scripts and Thai are written with.
    letter = "[A-Za-z0-9]" if ascii_only else rf"[^\s\x00-/:-@\[-`{{-\x7f{symbols}{CJK}]"
    phrases = sorted((word for word in _MINOR if len(word) > 1 and word >= "\u3040"), key=len, reverse=True)
    return re.compile(
        "|".join(
            [
                r"\d+(?:[.,:/-]\d+)*",
                rf"(?:(?<![^\s`(=])(?:--?|\.{{0,2}}/|[.!]))?{letter}+(?:(?:[./\\]|_+|::){letter}+)*",
                *([] if ascii_only else [*phrases, r"[^\s\x00-\x7f]"]),
                r"\A\[[ xX/-]\]|!=|[#$%&+<=>@^|~/\\]|\*(?=\.\w)|(?<= )\*(?= )",
            ]
        )
    )


def _stem(word: str) -> str:
    """An English word without -s or -ing. Tense stays: "worked at" is not "works at"."""
    if len(word) < 4 or word in UNINFLECTED:
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith(("sses", "shes", "ches", "xes", "oes")):
        return word[:-2]
    if word.endswith("che"):
        return word[:-1]
    if word.endswith("s") and not word.endswith(("ss", "us", "is")):
        word = word[:-1]
    if not word.endswith("ing") or len(word) < 5 or word in UNINFLECTED:
        return word
    word = word[:-3]
    if word[-1] == word[-2] and word[-1] in "bgmnprt":
        return word[:-1]
    lost_e = re.search(
        r"(?:\A[^aeiou]*[aeiou][^aeiouwxy]|[^aeo]at|[^s]s|[^aeiou][iu]r|[bdgpt]l|[dr]g|[cuvz])\Z", word[-12:]
    )
    return word + "e" if lost_e else word
