"""Scores recall on a folder of labelled queries, which recall_data.py describes.

    python benchmarks/recall_quality.py topics FOLDER [--clones 'clones/{}']   topic recall and search on topic files
    python benchmarks/recall_quality.py entries FOLDER                        search, beside BM25 and rank fusion
    python benchmarks/recall_quality.py gate FOLDER --unrelated QUERIES       topic recall on entries

found      queries with a relevant file that have one among the first three given
precision  files among those three, for all queries, that are relevant or acceptable
quiet      tasks that no memory bears on that get no other file; chat is the same for follow-ups with no subject
shortlist  as found, counting five related files too
search@3   as found, for the first three files among ten hits
exact      queries that get every relevant file, and else only acceptable ones
"""

import argparse
import math
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from recall_data import MODEL, Case, Notices, read_cases, sets_in, topic_figures, topic_sets

from recall_ls.app.recall.passages import passages_of
from recall_ls.app.recall.results import Hit, Topic
from recall_ls.app.recall.service import Recall
from recall_ls.app.workspace.workspace import Workspace, require_store
from recall_ls.disk.discovery import Scope
from recall_ls.search.embedding.files import on_disk
from recall_ls.search.embedding.model import Model
from recall_ls.search.lexical.terms import TermKind, terms

MODES = {"keyword": "off"} | ({} if MODEL == "off" else {"hybrid": MODEL})

Table = dict[str, dict[str, list[float]]]
"""For each method and measure, a value for each query."""


@contextmanager
def recall_in(mode: str) -> Iterator[Recall]:
    """Refuses to report figures of one mode under the name of the other."""
    workspace = Workspace()
    workspace.configure({"model": MODES[mode]})
    with closing(Recall(workspace, Notices(), wait=True, budget=math.inf)) as recall:
        if recall.search(Scope(None, []), "ready").mode != mode:
            sys.exit(f"Recall does not run in {mode} mode.")
        yield recall


class Baselines:
    """BM25 over each entry and its heading, and that fused by reciprocal rank with mean-pooled vectors."""

    def __init__(self, root: Path, model: Model | None) -> None:
        files = passages_of(Workspace().collection(require_store(root))).values()
        passages = [passage for file in files for passage in file.passages]
        self._ids = [origin.id for file in files for origin in file.origins]
        self._bags = [Counter(_words(f"{passage.text} {passage.heading}")) for passage in passages]
        self._lengths = np.array([bag.total() for bag in self._bags])
        self._model = model
        self._vectors = np.array([self._embed(passage.text) for passage in passages])

    def bm25(self, query: str) -> list[str | None]:
        return [self._ids[row] for row in self._by_words(query)]

    def fusion(self, query: str) -> list[str | None]:
        scores = np.zeros(len(self._ids))
        for order in (self._by_words(query), np.argsort(-self._vectors @ self._embed(query)).tolist()):
            scores[order] += 1 / (61 + np.arange(len(order)))
        return [self._ids[row] for row in np.argsort(-scores, kind="stable")]

    def _by_words(self, query: str) -> list[int]:
        scores = np.zeros(len(self._bags))
        for word in sorted(set(_words(query))):
            counts = np.array([bag[word] for bag in self._bags])
            holders = np.count_nonzero(counts)
            idf = math.log1p((len(counts) - holders + 0.5) / (holders + 0.5))
            scores += idf * counts * 2.2 / (counts + 1.2 * (0.25 + 0.75 * self._lengths / self._lengths.mean()))
        return [row for row in np.argsort(-scores, kind="stable").tolist() if scores[row]]

    def _embed(self, text: str) -> Any:
        embedding = self._model.embed(text) if self._model else None
        return embedding.pooled if embedding else np.zeros(self._model.width if self._model else 0)


def score_entries(folder: Path, table: Table) -> None:
    def record(method: str, root: Path, rank: Callable[[str], Sequence[str | None]]) -> None:
        for case in read_cases(root / "queries.jsonl"):
            found = (place for place, id_ in enumerate(rank(case["query"])[:10], 1) if id_ in case["relevant"])
            place = next(found, math.inf)
            table[method]["hit@5"].append(place <= 5)
            table[method]["MRR@10"].append(1 / place)

    for mode in MODES:
        with recall_in(mode) as recall:
            for root in sets_in(folder):
                record(mode, root, _searcher(recall, root))
    files = on_disk(MODEL) if "hybrid" in MODES else None
    model = Model(files) if files else None
    for root in sets_in(folder):
        baselines = Baselines(root, model)
        record("plain BM25", root, baselines.bm25)
        if model:
            record("rank fusion", root, baselines.fusion)


def score_topics(folder: Path, clones: str | None) -> None:
    for mode in MODES:
        answers = []
        with recall_in(mode) as recall:
            for name, memories, cases in topic_sets(folder, clones):
                own = [_topic_answer(recall, memories, case) for case in cases]
                print(f"{mode:8} {name[:24]:24}  {topic_figures(own)}", flush=True)
                answers += own
        others = [one for one in answers if one.get("language", "en") != "en"]
        if others:
            print(f"{mode:8} {'not in English':24}  {topic_figures(others)}")
        print(f"{mode:8} {'all':24}  {topic_figures(answers)}")


def _topic_answer(recall: Recall, memories: Path, case: Case) -> Case:
    def names(items: Sequence[Topic | Hit]) -> list[str]:
        files = dict.fromkeys(item.path.relative_to(memories).as_posix() for item in items)
        return [file for file in files if file != "MEMORY.md"]

    scope = Scope(None, Workspace().discovery([memories]).given)
    answer, hits = recall.topic(scope, case["query"]), recall.search(scope, case["query"]).hits
    return case | {"passed": names(answer.topics), "related": names(answer.related), "searched": names(hits)}


def score_gate(folder: Path, unrelated: Path | None, table: Table) -> None:
    for mode in MODES:
        with recall_in(mode) as recall:
            for root in sets_in(folder):
                for case in read_cases(root / "queries.jsonl"):
                    entries = recall.topic(Scope(None, [require_store(root)]), case["query"]).entries
                    table[mode]["found"].append(any(entry.id in case["relevant"] for entry in entries))
                    table[mode]["entries"].append(len(entries))
                for case in read_cases(unrelated) if unrelated else ():
                    table[mode]["silent"].append(
                        not recall.topic(Scope(None, [require_store(root)]), case["query"]).entries
                    )


def _searcher(recall: Recall, root: Path) -> Callable[[str], list[str | None]]:
    return lambda query: [hit.id for hit in recall.search(Scope(None, [require_store(root)]), query).hits]


def _words(text: str) -> list[str]:
    return [term.text for term in terms(text) if term.kind not in (TermKind.STOP, TermKind.JOINED)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kind", choices=("entries", "topics", "gate"))
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--unrelated", type=Path, help="for `gate`: queries about other things, which should get nothing"
    )
    parser.add_argument("--clones")
    args = parser.parse_args()
    folder = args.folder.resolve()
    table: Table = defaultdict(lambda: defaultdict(list))
    if args.kind == "gate":
        score_gate(folder, args.unrelated, table)
    elif args.kind == "entries":
        score_entries(folder, table)
    else:
        score_topics(folder, args.clones)
    for method, measures in table.items():
        print(f"{method:12}", *(f"{name} {fmean(values):.3f}" for name, values in measures.items()), sep="  ")


if __name__ == "__main__":
    main()
