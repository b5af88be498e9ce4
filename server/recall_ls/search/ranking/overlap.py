"""How well the words of each passage match those of a query."""

from collections.abc import Sequence
from functools import cached_property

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


class Overlap:
    """One value for each passage. All but `words` are shares, from 0 to about 1, whatever the store's size.

    The gate on topics needs few of them, so the others are worked out when they are asked for.
    """

    def __init__(self, corpus: Corpus, query: Query) -> None:
        self._corpus, self._query = corpus, query
        size, table = corpus.size, _Counts(corpus, query)
        self.present = table.present
        """The words of the query that the corpus has. `counts` and `held` have a row for each."""
        self.counts: Floats = np.zeros((len(self.present), corpus.count), np.float32)
        """How often each of the corpus's texts holds the word."""
        for word, row in zip(self.present, self.counts, strict=True):
            table.count(word, row)
        self.terms = frozenset(table.postings)
        """The terms of the corpus that matched."""
        self.exact = _exact(table, query)[:size]
        """The share of the query's identifiers that it holds."""
        lengths = np.maximum(corpus.keywords.lengths[size:], 1)
        named = np.minimum(np.minimum(self.counts[:, size:], 1).sum(0) / lengths, 1)
        self.heading_named: Floats = named[corpus.headings - size]
        self.named: Floats = np.maximum(self.heading_named, named[corpus.titles - size])
        """The share of its heading, or of its title, that is in the query."""

    @cached_property
    def bm25(self) -> Floats:
        """BM25 with matches borrowed from neighbours, over what a passage with every word would get."""
        corpus = self._corpus
        frequencies = saturated(self._with_labels, norms(corpus.keywords.lengths[: corpus.size]))
        return self._weights @ corpus.with_neighbours(frequencies, np.arange(corpus.size)) / self._total

    @cached_property
    def coverage(self) -> Floats:
        """The share of the query's words that the passage holds, weighted by IDF."""
        return self._weights @ self.held / self._total

    @cached_property
    def words(self) -> Floats:
        """How many of them it holds. A word that no other passage holds is 1; commoner ones and characters are less."""
        return self._weights @ self.held / idf(1, self._corpus.size)

    @cached_property
    def whole(self) -> Flags:
        """Whether it holds more than scattered characters."""
        fragments = np.array([word.fragment for word in self.present], bool)
        whole: Flags = (self.held > 0)[~fragments].any(0) | (self.held >= 1)[fragments].any(0)
        return whole

    @cached_property
    def date_match(self) -> Floats:
        return self._corpus.date_match(self._query.dates)

    @cached_property
    def held(self) -> Floats:
        """1 where a passage holds a word, less where in part or in a label."""
        return np.minimum(self._with_labels, 1)

    @cached_property
    def _with_labels(self) -> Floats:
        corpus, counts = self._corpus, self.counts
        in_label: Floats = np.maximum(counts.take(corpus.headings, 1), counts.take(corpus.titles, 1))
        return counts[:, : corpus.size] + _LABEL * in_label

    @cached_property
    def _weights(self) -> Floats:
        return idf(np.count_nonzero(self.held, axis=1), self._corpus.size) * sizes(self.present)

    @cached_property
    def _total(self) -> float:
        absent = sizes(self._query.words).sum() - sizes(self.present).sum()
        return max(float(self._weights.sum() + idf(1, self._corpus.size) * absent), 1e-6)


def norms(lengths: Floats, b: float = _B) -> Floats:
    """BM25's allowance for the length of each text."""
    return _K1 * (1 - b + b * lengths / max(float(lengths.sum()) / max(len(lengths), 1), 1))


def saturated(counts: Floats, norms: Floats) -> Floats:
    """BM25's term frequency."""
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

    def count(self, word: Word, counts: Floats) -> None:
        """Fills a row of zeros."""
        for rows in (self.postings[term] for term in self._forms[word] or self._guesses[word]):
            if word.fragment or self._guesses[word]:
                counts[rows] = _PARTIAL
            else:
                np.add.at(counts, rows, np.float32(1))
        for term in filter(self.postings.__contains__, word.within):
            rows, times = np.unique(self.postings[term], return_counts=True)
            counts[rows] = np.maximum(counts[rows], times)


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
