"""Scores recall on a folder of labelled queries, beside plain BM25 and rank fusion.

    python benchmarks/recall_quality.py entries FOLDER   search: hit@5 and MRR@10
    python benchmarks/recall_quality.py topics FOLDER    topic recall on topic files: the share of exact answers
    python benchmarks/recall_quality.py gate FOLDER --unrelated QUERIES   topic recall on entries

For `entries` and `gate`, each subfolder is a project store with a queries.jsonl of {"query", "relevant": [ID]}.
For `topics`, the folder holds memories/ and a queries.jsonl of {"query", "kind", "relevant": [file name],
"acceptable": [file name]}. An answer is exact when it has every relevant file, and else only acceptable ones.
"""

import argparse
import json
import math
import os
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from recall_ls.app.passages import passages_of
from recall_ls.app.recall import Recall
from recall_ls.app.workspace import Workspace, require_store
from recall_ls.disk.discovery import Scope
from recall_ls.search.embedding.files import DEFAULT_MODEL, on_disk
from recall_ls.search.embedding.model import Model
from recall_ls.search.lexical.terms import TermKind, terms

MODEL = os.environ.get("RECALL_MODEL") or DEFAULT_MODEL
MODES = {"keyword": "off"} | ({} if MODEL == "off" else {"hybrid": MODEL})

Table = dict[str, dict[str, list[float]]]
"""For each method and measure, a value for each query."""


class Notices:
    def progress(self, title: str, done: int, total: int) -> None:
        print(f"{title}: {done}/{total}", end="\n" if done == total else "\r", file=sys.stderr)

    def notice(self, message: str) -> None:
        print(message, file=sys.stderr)


@contextmanager
def recall_in(mode: str) -> Iterator[Recall]:
    """Refuses to report figures of one mode under the name of the other."""
    workspace = Workspace()
    workspace.configure({"model": MODES[mode]})
    with closing(Recall(workspace, Notices(), wait=True)) as recall:
        if recall.search(Scope(None, []), "ready").mode != mode:
            sys.exit(f"Recall does not run in {mode} mode.")
        yield recall


class Baselines:
    """BM25 over each entry and its heading, and that fused by reciprocal rank with mean-pooled vectors."""

    def __init__(self, root: Path, model: Model | None) -> None:
        store = Workspace().collection(require_store(root))
        files = [passages_of(store, file) for file in store.files.values()]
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
        for case in _cases(root / "queries.jsonl"):
            found = (place for place, id_ in enumerate(rank(case["query"])[:10], 1) if id_ in case["relevant"])
            place = next(found, math.inf)
            table[method]["hit@5"].append(place <= 5)
            table[method]["MRR@10"].append(1 / place)

    for mode in MODES:
        with recall_in(mode) as recall:
            for root in _stores(folder):
                record(mode, root, _searcher(recall, root))
    files = on_disk(MODEL) if "hybrid" in MODES else None
    model = Model(files) if files else None
    for root in _stores(folder):
        baselines = Baselines(root, model)
        record("plain BM25", root, baselines.bm25)
        if model:
            record("rank fusion", root, baselines.fusion)


def score_topics(folder: Path, table: Table) -> None:
    scope = Scope(None, Workspace().discovery([folder / "memories"]).given)
    for mode in MODES:
        with recall_in(mode) as recall:
            for case in _cases(folder / "queries.jsonl"):
                given = {topic.path.name for topic in recall.topic(scope, case["query"]).topics}
                exact = set(case["relevant"]) <= given <= {*case["relevant"], *case["acceptable"]}
                table[mode]["exact"].append(exact)
                table[mode][case["kind"]].append(exact)


def score_gate(folder: Path, unrelated: Path | None, table: Table) -> None:
    for mode in MODES:
        with recall_in(mode) as recall:
            for root in _stores(folder):
                for case in _cases(root / "queries.jsonl"):
                    entries = recall.topic(Scope(None, [require_store(root)]), case["query"]).entries
                    table[mode]["found"].append(any(entry.id in case["relevant"] for entry in entries))
                    table[mode]["entries"].append(len(entries))
                for case in _cases(unrelated) if unrelated else ():
                    table[mode]["silent"].append(
                        not recall.topic(Scope(None, [require_store(root)]), case["query"]).entries
                    )


def _searcher(recall: Recall, root: Path) -> Callable[[str], list[str | None]]:
    return lambda query: [hit.id for hit in recall.search(Scope(None, [require_store(root)]), query).hits]


def _words(text: str) -> list[str]:
    return [term.text for term in terms(text) if term.kind not in (TermKind.STOP, TermKind.JOINED)]


def _stores(folder: Path) -> list[Path]:
    return sorted(queries.parent for queries in folder.glob("*/queries.jsonl"))


def _cases(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line.strip()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kind", choices=("entries", "topics", "gate"))
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--unrelated", type=Path, help="for `gate`: queries about other things, which should get nothing"
    )
    args = parser.parse_args()
    folder = args.folder.resolve()
    if not ((folder / "queries.jsonl").is_file() if args.kind == "topics" else _stores(folder)):
        parser.error(f"{folder} has no queries.jsonl where `{args.kind}` needs one")
    table: Table = defaultdict(lambda: defaultdict(list))
    if args.kind == "gate":
        score_gate(folder, args.unrelated, table)
    else:
        (score_entries if args.kind == "entries" else score_topics)(folder, table)
    for method, measures in table.items():
        print(f"{method:12}", *(f"{name} {fmean(values):.3f}" for name, values in measures.items()), sep="  ")


if __name__ == "__main__":
    main()
