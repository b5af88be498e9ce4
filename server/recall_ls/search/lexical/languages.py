"""Tells a text's language, its commonest words, and which words are forms of one another."""

import re
import threading
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

import Stemmer

from recall_ls.search.lexical.lexicon import ENGLISH_STOP_WORDS

ENGLISH = "en"
LATIN_STEMMERS = ("cs", "de", "es", "fi", "fr", "it", "nl", "pl", "pt", "sv", "tr")
"""Tried on a word whose language nothing gives away."""

_STEMMERS_BY_SCRIPT = {
    re.compile("[\u0370-\u03ff]"): ("el",),
    re.compile("[\u0400-\u04ff]"): ("ru", "uk"),
    re.compile("[\u0530-\u058f]"): ("hy",),
    re.compile("[\u0600-\u06ff]"): ("ar", "fa"),
    re.compile("[\u0900-\u097f]"): ("hi", "ne"),
    re.compile("[\u0b80-\u0bff]"): ("ta",),
}
_LATIN_WORD = re.compile(r"(?<![\w./'’-])[a-zA-Z\u00c0-\u024f\u1e00-\u1eff]{2,}(?![\w/-]|\.\w)")
_NOT_LATIN = re.compile("[^\0-\u024f\u1e00-\u1eff]")
_NAME = re.compile(r"\b[A-Z]\w+(?: (?:[a-z]{2,3} )?[A-Z]\w+)+")
_SAMPLE_TEXTS, _SAMPLE_CHARACTERS = 150, 400
# Snowball has no Ukrainian. These are the endings of its nouns, adjectives and verbs.
_UKRAINIAN_ENDING = re.compile(
    "(?<=...)(?:ува(?:ти|в|л[аио])|[аияі]?(?:ти|ть|л[аио])|[аияі]в|[ую]?[еєиї](?:мо|те|ш|ть)|[аяую]+ть"
    "|[аяиі]ми|ь?о(?:го|му)|[оеє]ві|[аяиії][мх]|[оеє][мюї]|[иіїе]й|ії|ї?і?[аяуюеєиіїоьй])(?:с[яь])?$"
)
_lock = threading.Lock()


def language_of(text: str) -> str | None:
    """The ISO code of the language of a text's words in Latin letters, if its commonest words give that away."""
    found = _LATIN_WORD.findall(_NAME.sub(" ", text))  # "Los Angeles" says nothing of the language around it.
    words = {word.lower() for word in found if not word.isupper()}
    if words & ENGLISH_STOP_WORDS and len(words & ENGLISH_STOP_WORDS) * 2 >= len(words):
        return ENGLISH
    votes = Counter(language for word in sorted(words) for language in _languages_by_word().get(word, ()))
    english = votes.pop(ENGLISH, 0)
    language, count = max(votes.items(), key=lambda vote: (vote[1], vote[0] in LATIN_STEMMERS), default=(None, 0))
    if count > english + all(map(str.isascii, words)):
        return language
    return ENGLISH if words & ENGLISH_STOP_WORDS else None


def is_too_short(text: str) -> bool:
    """Whether its language rests on one word that several have: `do bazy` and `no desplegamos` are not English."""
    listed = [found for word in _LATIN_WORD.findall(text) if (found := _languages_by_word().get(word.lower()))]
    return len(listed) < 2 and [ENGLISH] not in listed


def languages_of(texts: Sequence[str]) -> tuple[str, ...]:
    """The languages that a tenth or more of the texts are in, the commonest first."""
    sample = texts[:: len(texts) // _SAMPLE_TEXTS + 1]
    counts = Counter(filter(None, (language_of(text[:_SAMPLE_CHARACTERS]) for text in sample)))
    return tuple(language for language, count in counts.most_common() if 10 * count >= counts.total())


def is_common(word: str, languages: Iterable[str]) -> bool:
    """Whether a word in lower case is among the few hundred commonest of those languages, or of its own script."""
    listed = _languages_by_word().get(word, ())
    return bool(listed) and (bool(_NOT_LATIN.match(word)) or any(language in listed for language in languages))


def stemmers_for(word: str, languages: Iterable[str]) -> tuple[str, ...]:
    """English is left out, since the index holds English stems."""
    if _NOT_LATIN.match(word):
        return next((codes for script, codes in _STEMMERS_BY_SCRIPT.items() if script.match(word)), ())
    return tuple(language for language in languages if language != ENGLISH)


def stem_in(language: str, word: str) -> str:
    """`word` is in lower case, with its accents."""
    if language == "uk":
        return _UKRAINIAN_ENDING.sub("", word)
    with _lock:
        return str(stemmer.stemWord(word)) if (stemmer := _stemmer(language)) else word


@cache
def _stemmer(language: str) -> "Stemmer.Stemmer | None":
    try:
        return Stemmer.Stemmer({"sk": "cs", "gl": "pt", "ms": "id", "hr": "sr"}.get(language, language), 0)
    except KeyError:
        return None


@cache
def _languages_by_word() -> dict[str, list[str]]:
    import stopwordsiso

    languages = defaultdict(list)
    for language in sorted(stopwordsiso.langs()):
        words = stopwordsiso.stopwords(language)
        if language == ENGLISH:  # That list has every country's domain, and so most short words of other languages.
            words = {word for word in words if len(word) > 2} | ENGLISH_STOP_WORDS | {"go"}
        for word in words:
            languages[word].append(language)
    return dict(languages)
