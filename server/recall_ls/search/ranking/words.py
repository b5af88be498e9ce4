"""The signals from words: how well a topic's header, its whole text and its best passage match those of a query."""

import numpy as np

from recall_ls.search.arrays import Floats, idf
from recall_ls.search.corpus import Corpus
from recall_ls.search.lexical.query import Query, Word
from recall_ls.search.ranking.overlap import Overlap, norms, saturated, sizes

Signals = dict[str, Floats]

_HEADER_WEIGHT = 3
_COMMON_WORD = 0.3
_PREFIX = 4
"""Half of a word's weight goes to words that start with the same letters, which covers what stemmers miss."""
PRIOR_TOPICS = 3
"""Unrelated topics that are taken to be in every folder, so that a topic can stand out in a folder of one."""
_FEW_WORDS, _MANY_WORDS = 5, 11


def by_words(corpus: Corpus, query: Query, overlap: Overlap) -> tuple[Signals, Floats]:
    counts, worth = _with_prefixes(corpus, query, overlap)
    topics, lengths = len(corpus.topics), corpus.keywords.lengths[: corpus.size]
    # Few passages have any one word, so each array below has an item for each word in each passage that it is in.
    words, rows = corpus.touched(counts)
    own, headings, titles = (counts[words, at] for at in (rows, corpus.headings[rows], corpus.titles[rows]))

    def by_topic(combine: np.ufunc, values: Floats) -> Floats:
        table = np.zeros((len(counts), len(corpus.groups)), np.float32)
        combine.at(table.reshape(-1), words * len(corpus.groups) + corpus.group_of[rows], values)
        return table[:, len(corpus.groups) - topics :]

    def by_passage(values: Floats) -> Floats:
        return np.bincount(rows, weights[words] * values, corpus.size).astype(np.float32)

    in_header = by_topic(np.maximum, own * corpus.header[rows])
    in_file = _HEADER_WEIGHT * in_header + by_topic(np.add, own * corpus.body[rows]) + by_topic(np.maximum, headings)
    body_length = corpus.sum_by_topic(lengths * corpus.body)
    file_length = body_length + _HEADER_WEIGHT * corpus.sum_by_topic(lengths * corpus.header)

    weights = worth * idf(np.count_nonzero(in_file, axis=1), topics, PRIOR_TOPICS) / idf(1, topics, PRIOR_TOPICS)
    absent = max(float(_worth(query.words).sum() - worth.sum()), 0)
    total = float(weights.sum()) + absent
    # A sum of matches grows with the prompt's length by chance, and a share of its words shrinks. This is in between.
    scale = np.sqrt(total + 1)
    held = np.minimum(own + np.maximum(headings, titles) / 2, 1)
    passages = by_passage(saturated(held, norms(lengths)[rows])) / scale
    header_words = weights[:, None] * np.minimum(in_header, 1)
    in_all, in_best = header_words.sum(0), header_words.max(0, initial=0)
    share, more = in_all / max(total, 1e-6), np.minimum((in_all - in_best) / scale, 1)
    return {
        "file_bm25": np.sqrt(weights @ saturated(in_file, norms(file_length, 0.9)) / scale),
        "passage_bm25": corpus.max_by_topic(passages),
        "passage_words": corpus.max_by_topic(by_passage(held)) / scale,
        "header_words": in_all,
        "header_share": share,
        # One shared word is often chance (a driving *test*), and two seldom are.
        "more_header_words": more,
        "shared_words": sizes(overlap.present) @ (in_file[: len(overlap.present)] > 0),
        "second_header_word": np.minimum(in_all - in_best, 1),
        "single_header_word": np.minimum(in_all - more, 1) * (1 - more) * (1 - share) * np.minimum(4 * share, 1),
        "named": overlap.named[corpus.starts[corpus.topics]],
        "identifiers": corpus.max_by_topic(overlap.exact),
        "body_length": np.log1p(body_length) - np.log1p(body_length).mean(),
        "prompt_length": np.array(np.log1p(total)),
        "long_prompt": np.array(np.interp(sizes(query.words).sum(), (_FEW_WORDS, _MANY_WORDS), (0, 1))),
        # Few words of substance among words of grammar: "no, the other one".
        "follow_up": np.array(max(1 - sizes(query.subject).sum() / _FEW_WORDS, 0) * query.is_sentence),
    }, passages


def _worth(words: tuple[Word, ...] | list[Word]) -> Floats:
    return sizes(words) * np.array([_COMMON_WORD if word.common else 1 for word in words], np.float32)


def _with_prefixes(corpus: Corpus, query: Query, overlap: Overlap) -> tuple[Floats, Floats]:
    """A row of counts for each word and prefix of the query that the corpus has, and what each is worth."""
    words = [word for word in query.subject if word.written.isalpha() and len(word.term) >= _PREFIX][:100]
    postings = {word: rows for word in words if len(rows := corpus.keywords.postings_from(word.term[:_PREFIX]))}
    counts = np.zeros((len(overlap.present) + len(postings), corpus.count), np.float32)
    counts[: len(overlap.present)] = overlap.counts
    for row, rows in zip(counts[len(overlap.present) :], postings.values(), strict=True):
        np.add.at(row, rows, np.float32(1))
    worth = _worth(overlap.present) / [1 + (word in postings) for word in overlap.present]
    return counts, np.append(worth, [0.5] * len(postings)).astype(np.float32)
