"""An entry's text as the words by which it is compared with others."""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

from recall_ls.core.measure import CJK
from recall_ls.core.twin_words import ARTICLES, BOOKKEEPING, FILLERS, HARMLESS, NEGATIONS, UNINFLECTED


class Term(NamedTuple):
    """A word that counts, as written (but for letter case) and without its inflection."""

    word: str
    stem: str
    exact: bool
    """Part of code or of a compound, or negated: it is never a typo or an extra word."""
    capital: bool


_MINOR = FILLERS | HARMLESS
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


def outline(text: str) -> int:
    """A hash that twins share and few other texts do: numbers and names in code, and how the other words begin."""
    text = _tidy(text).casefold()
    words = _pattern(text.isascii()).findall(text)
    return hash(tuple([word[:2] if word.isalpha() else word for word in words if word not in _MINOR]))


def terms(text: str) -> list[Term]:
    """The words of a text in order, without fillers."""
    text = _tidy(text)
    found: list[Term] = []
    in_code = negated = False
    shouted = text.isupper()
    done = 0
    for match in _pattern(text.isascii()).finditer(text):
        start, end = match.span()
        in_code ^= text.count("`", done, start) % 2 == 1
        written = match[0]
        word = written if len(written) == 2 and written[0] == "-" else written.casefold()
        exact = in_code or text[start - 1 : start] == "-" or text[end : end + 1] == "-"
        capital = written[0].isupper() and not shouted
        name = capital and done > 0
        done = end
        if word in FILLERS and not exact and not (name and written == "A") and (word in ARTICLES or not negated):
            continue
        stem = word if exact or name or not word.isalpha() else _stem(word)
        found.append(Term(word, stem, exact or negated, capital))
        negated = word in NEGATIONS
    return found


def _tidy(text: str) -> str:
    """One spelling for what can be written in several ways."""
    if "\n" in text or "\r" in text:
        text = re.sub(_BOOKKEEPING, "", text)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", re.sub(_MARK, lambda mark: _MARKS[mark[0]], text))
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
                r"\A\[[ xX/-]\]|!=|[#$%&+<=>@^|~/\\]|\*(?=\.\w|\d+\b(?!\*))(?<![*\s]\*)|\*(?=\.\w)|(?<= )\*(?= )",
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
