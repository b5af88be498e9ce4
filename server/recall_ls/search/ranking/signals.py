"""The signals by which a topic is judged: how well its header, its whole text and its best passages fit a prompt.

The gate's table gives each a weight. They are scaled so that the same weights serve prompts and folders of any size.
"""

from typing import NamedTuple

import numpy as np

from recall_ls.search.arrays import Floats
from recall_ls.search.corpus import Corpus
from recall_ls.search.embedding.index import VectorIndex
from recall_ls.search.lexical.query import Query
from recall_ls.search.ranking.overlap import Overlap
from recall_ls.search.ranking.words import PRIOR_TOPICS, Signals, by_words

_SHARPNESS = 15
"""A soft maximum of cosines, between their mean and their best: one close passage among many is often chance."""


class Evidence(NamedTuple):
    signals: Signals
    """Each has a value for each topic."""
    passages: Floats
    """How well each passage of the corpus fits."""


def topic_evidence(corpus: Corpus, vectors: VectorIndex | None, request: Query, pasted: Query | None) -> Evidence:
    overlap = Overlap(corpus, request)
    signals, passages = by_words(corpus, request, overlap)
    signals["pasted"] = np.zeros(len(corpus.topics))
    if pasted:
        from_paste, quoted = by_words(corpus, pasted, Overlap(corpus, pasted))
        signals["pasted"], passages = from_paste["passage_bm25"], passages + quoted / 2
        signals["shared_words"] += from_paste["shared_words"]
    passages = passages / 2 + overlap.exact
    if vectors:
        passages = passages + _add_meaning(signals, corpus, vectors, request)
    return Evidence({name: np.broadcast_to(one, len(corpus.topics)) for name, one in signals.items()}, passages)


def _add_meaning(signals: Signals, corpus: Corpus, vectors: VectorIndex, query: Query) -> Floats:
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

    parts = [embedding, *model.embed_clauses(query.undated)]
    topic, counts = centred(vectors.topic_cosines(parts)), corpus.sum_by_topic(np.ones_like(cosines))
    signals |= {
        "best_passage_cosine": centred(best),
        "passages_cosine": centred(np.log(corpus.sum_by_topic(np.exp(_SHARPNESS * cosines)) / counts) / _SHARPNESS),
        "header_cosine": centred(vectors.header_cosines(parts)),
        # Meaning says most where words say nothing, as for a paraphrase.
        "paraphrase": topic * np.exp(-2 * signals["file_bm25"] ** 2),
        "header_paraphrase": topic * np.exp(-2 * signals["header_words"]),
    }
    return cosines


def centred(values: Floats) -> Floats:
    """In a folder about one project, every topic is close to every prompt."""
    centred: Floats = values - values.sum() / (len(values) + PRIOR_TOPICS)
    return centred
