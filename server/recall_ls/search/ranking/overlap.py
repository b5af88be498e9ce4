"""How well the words of each passage match those of a query."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recall_ls.search.arrays import Flags, Floats, idf
from recall_ls.search.corpus import Corpus
from recall_ls.search.lexical.index import KeywordIndex
from recall_ls.search.lexical.languages import ENGLISH, LATIN_STEMMERS, is_too_short, stemmers_for
from recall_ls.search.lexical.query import Query, Word

_K1, _B = 1.2, 0.5
"""BM25's saturation and length normalisation. Entries are short, so their length says less than usual."""
_LABEL = 0.5
"""What a word in the heading or title is worth, against one in the text."""
_PARTIAL = 0.5
"""What an abbreviation is worth, or a character without its neighbour."""
_SHORTEST_GUESSED_STEM = 4
_SHORTEST_PREFIX, _LONGEST_ENDING = 5, 3
"""For the endings that a stemmer misses, and the languages that have none."""
_WORDS_THAT_TELL = 500
"""In fewer, the commonest words may not show which languages a memory is in."""
_MOST_WORDS = 96
"""Of a very long query only the rarest words are counted."""


@dataclass(frozen=True, slots=True)
class Overlap:
    """One value for each passage. All but `words` are shares, from 0 to about 1, whatever the store's size."""

    bm25: Floats
    """BM25 with matches borrowed from neighbours, over what a passage with every word would get."""
    coverage: Floats
    """The share of the query's words that the passage holds, weighted by IDF."""
    words: Floats
    """How many of them it holds. A word that no other passage holds is 1; commoner ones, and characters, are less."""
    whole: Flags
    """Whether it holds more than scattered characters."""
    exact: Floats
    """The share of the query's identifiers that it holds."""
    named: Floats
    """The share of its heading, or of its title, that is in the query."""
    heading_named: Floats
    date_match: Floats
    present: list[Word]
    """The words of the query that the corpus has. The two arrays below have a row for each."""
    counts: Floats
    """How often each of the corpus's texts holds the word."""
    held: Floats
    """1 where a passage holds it, less where in part or in a label."""
    terms: frozenset[str]
    """The terms of the corpus that matched."""


def lexical_overlap(corpus: Corpus, query: Query) -> Overlap:
    size, index = corpus.size, corpus.keywords
    table = _Counts(corpus, query)
    words = table.present
    counts = np.zeros((len(words), corpus.count), np.float32)
    for row, word in enumerate(words):
        counts[row] = table.of_word(word)
    held = counts[:, :size] + _LABEL * np.maximum(counts.take(corpus.headings, 1), counts.take(corpus.titles, 1))

    weights = idf(np.count_nonzero(held, axis=1), size) * sizes(words)
    unique = idf(1, size)
    total = max(float(weights.sum() + unique * (sizes(query.words).sum() - sizes(words).sum())), 1e-6)
    found = weights @ np.minimum(held, 1)
    named = np.minimum(np.minimum(counts[:, size:], 1).sum(0) / np.maximum(index.lengths[size:], 1), 1)
    fragments = np.array([word.fragment for word in words], bool)
    return Overlap(
        bm25=weights @ corpus.with_neighbours(saturated(held, index.lengths[:size]), np.arange(size)) / total,
        coverage=found / total,
        words=found / unique,
        whole=(held > 0)[~fragments].any(0) | (held >= 1)[fragments].any(0),
        exact=_exact(table, query)[:size],
        named=np.maximum(named[corpus.headings - size], named[corpus.titles - size]),
        heading_named=named[corpus.headings - size],
        date_match=corpus.date_match(query.dates),
        present=words,
        counts=counts,
        held=np.minimum(held, 1),
        terms=frozenset(table.postings),
    )


def saturated(counts: Floats, lengths: Floats, b: float = _B) -> Floats:
    """BM25's term frequency, for a row of counts for each word."""
    norms = _K1 * (1 - b + b * lengths / max(float(lengths.sum()) / max(len(lengths), 1), 1))
    frequency: Floats = counts * (_K1 + 1) / (counts + norms)
    return frequency


def sizes(words: Sequence[Word]) -> Floats:
    """Most Chinese words are two characters."""
    return np.array([0.5 if word.fragment else 1 for word in words], np.float32)


def _exact(table: "_Counts", query: Query) -> Floats:
    found = table.of(())
    for whole, joints in query.identifiers:
        inside = np.min([table.of([joint]) for joint in joints], axis=0) if joints else table.of(())
        found += np.maximum(table.of([whole]) > 0, 0.9 * (inside > 0)) / len(query.identifiers)
    return found


class _Counts:
    """How often each text holds the terms of one query."""

    def __init__(self, corpus: Corpus, query: Query) -> None:
        index = corpus.keywords
        self._texts = corpus.count
        self._forms = {word: _forms(index, query, word) for word in query.words}
        self._guesses = {word: [] if self._forms[word] else _guesses(index, query, word) for word in query.words}
        terms = {word: (*self._forms[word], *word.within, *self._guesses[word]) for word in query.words}
        identifiers = [(whole, *joints) for whole, joints in query.identifiers]
        self.postings = index.postings(term for some in (*terms.values(), *identifiers) for term in some)
        totals = {word: sum(len(self.postings.get(term, ())) for term in some) for word, some in terms.items()}
        self.present = sorted(filter(totals.__getitem__, totals), key=totals.__getitem__)[:_MOST_WORDS]

    def of(self, terms: Sequence[str]) -> Floats:
        rows = [self.postings[term] for term in terms if term in self.postings]
        if not rows:
            return np.zeros(self._texts, np.float32)
        return np.bincount(np.concatenate(rows), minlength=self._texts).astype(np.float32)

    def of_word(self, word: Word) -> Floats:
        counts = self.of(self._forms[word] or self._guesses[word])
        if word.fragment or self._guesses[word]:
            counts = _PARTIAL * np.minimum(counts, 1)
        for term in filter(self.postings.__contains__, word.within):
            counts = np.maximum(counts, self.of([term]))
        return counts


def _forms(index: KeywordIndex, query: Query, word: Word) -> list[str]:
    """The word's term and those of its inflections, as far as the corpus has them."""
    languages = stemmers_for(word.written, query.languages)
    inflections = (term for language in languages for term in index.inflections(word.written, language))
    return list(filter(index.holds, dict.fromkeys([word.term, *inflections])))


def _guesses(index: KeywordIndex, query: Query, word: Word) -> list[str]:
    """What a word that the corpus lacks may stand for. The fewer words a corpus has, the less is close by chance."""
    is_small = index.words < _WORDS_THAT_TELL
    is_unknown = not query.language or (is_small and is_too_short(query.undated))
    languages = stemmers_for(word.written, LATIN_STEMMERS) if is_unknown else ()
    shortest = _SHORTEST_GUESSED_STEM - (is_small or ENGLISH not in index.languages)
    inflections = (term for one in languages for term in index.inflections(word.written, one, shortest))
    found = list(filter(index.holds, dict.fromkeys([*index.abbreviations(word.term), *inflections])))
    shortest = _SHORTEST_PREFIX - is_small
    if found or word.written.isascii() or len(word.term) < shortest:
        return found
    return index.completions(word.term[: max(len(word.term) - _LONGEST_ENDING - 2 * is_small, shortest)])
