"""The signals by which a topic is judged: how well its header, its whole text and its best passages fit a prompt.

The gate's table gives each a weight. They are scaled so that the same weights serve prompts and folders of any size.
"""

from typing import NamedTuple

import numpy as np

from recall_ls.search.arrays import Floats, best_first
from recall_ls.search.corpus import Corpus
from recall_ls.search.embedding.index import VectorIndex
from recall_ls.search.lexical.query import Query, clauses
from recall_ls.search.ranking.overlap import lexical_overlap
from recall_ls.search.ranking.words import PRIOR_TOPICS, Signals, by_words

_ALIGNED_TOPICS, _ALIGNED_PASSAGES = 12, 7


class Evidence(NamedTuple):
    signals: Signals
    """Each has a value for each topic."""
    passages: Floats
    """How well each passage of the corpus fits."""


def topic_evidence(corpus: Corpus, vectors: VectorIndex | None, request: Query, pasted: Query | None) -> Evidence:
    overlap = lexical_overlap(corpus, request)
    signals, passages = by_words(corpus, request, overlap)
    signals["pasted"] = np.zeros(len(corpus.topics))
    if pasted:
        from_paste, quoted = by_words(corpus, pasted, lexical_overlap(corpus, pasted))
        signals["pasted"], passages = from_paste["passage_bm25"], passages + quoted / 2
        signals["shared_words"] += from_paste["shared_words"]
    passages = passages / 2 + overlap.exact
    if vectors:
        passages = passages + _add_meaning(signals, corpus, vectors, request, passages)
    return Evidence({name: np.broadcast_to(one, len(corpus.topics)) for name, one in signals.items()}, passages)


def _add_meaning(signals: Signals, corpus: Corpus, vectors: VectorIndex, query: Query, lexical: Floats) -> Floats:
    """Returns each passage's cosine. In a language that the model does not know, one weak signal is left."""
    model = vectors.model
    embedding = model.embed_query(query.undated)
    known = sum(model.knows_all_of(word.term) for word in query.words)
    is_read = embedding is not None and model.knows_language(query.language) and 2 * known > len(query.words)
    cosines = vectors.cosines(embedding) if embedding else np.zeros(corpus.size, np.float32)
    best = corpus.max_by_topic(cosines)
    signals["foreign"] = np.array(float(not is_read))
    signals["foreign_cosine"] = centred(best) * (not is_read)
    if embedding is None or not is_read:
        return cosines / 4

    parts = [embedding, *filter(None, map(model.embed_query, clauses(query.undated)))]
    closest = np.max([cosines, *map(vectors.cosines, parts[1:])], axis=0)
    header = corpus.max_by_topic(closest * corpus.header)
    topic = centred(np.max([vectors.topic_cosines(part) for part in parts], axis=0))

    bm25 = signals["file_bm25"] ** 2
    first_pass = bm25 / max(float(bm25.max()), 1e-6) * 0.4 + best + header / 2
    candidates = best_first(first_pass, np.ones(len(best), bool), _ALIGNED_TOPICS)
    order = cosines + lexical + corpus.header
    spans = [corpus.starts[group : group + 2] for group in corpus.topics[candidates]]
    rows = np.sort(np.concatenate([start + np.argsort(-order[start:end])[:_ALIGNED_PASSAGES] for start, end in spans]))
    weights, alignments = vectors.weights(embedding), vectors.alignments(embedding, rows)
    aligned = np.zeros(corpus.size, np.float32)
    aligned[rows] = weights @ corpus.with_neighbours(alignments, rows)
    tokens = corpus.max_by_topic(aligned)
    signals |= {
        "passage_cosine": best,
        "passage_tokens": centred(np.maximum(tokens, tokens[candidates].min())),
        "header_cosine": centred(header),
        # Meaning says most where words say nothing, as for a paraphrase.
        "paraphrase": topic * np.exp(-2 * bm25),
        "header_paraphrase": topic * np.exp(-2 * signals["header_words"]),
    }
    return cosines


def centred(values: Floats) -> Floats:
    """In a folder about one project, every topic is close to every prompt."""
    centred: Floats = values - values.sum() / (len(values) + PRIOR_TOPICS)
    return centred
