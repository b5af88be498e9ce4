"""Fits the thresholds of the gate on entries, for recall_fit.py, by trying a grid of them."""

import sys
from collections.abc import Mapping
from itertools import product
from pathlib import Path

import numpy as np
from recall_data import read_cases, sets_in

from recall_ls.app.recall.passages import passages_of
from recall_ls.app.workspace.workspace import Workspace, require_store
from recall_ls.search.arrays import Floats
from recall_ls.search.lexical.query import Query
from recall_ls.search.library import Library
from recall_ls.search.ranking.comparison import Comparison
from recall_ls.search.ranking.entry_gate import relevant_entries
from recall_ls.search.ranking.signals import Evidence
from recall_ls.search.ranking.table import Table, Weights
from recall_ls.search.values import Groups

GRID = {
    "keyword": {"fair": (0.3, 0.35, 0.4, 0.45, 0.5, 0.6), "tie": (0.25, 0.35, 0.45)},
    "hybrid": {"fair": (0.23, 0.26, 0.29, 0.32, 0.35, 0.38, 0.41, 0.44), "tie": (0.05, 0.08, 0.11, 0.14)},
}
LEAST_SILENT = {"keyword": 0.92, "hybrid": 0.96}
"""The share of unrelated queries that must get nothing. Within that, the thresholds that find most are taken."""
COST_OF_AN_ENTRY = 0.04


class GateInputs(Library):
    """Gives what the gates go by, in place of their verdicts."""

    def evidence(self, topics: Groups, prompt: str) -> tuple[Evidence, Query]:
        corpus = self.indexed((), topics)
        return self._in_best_mode([corpus], prompt, lambda mode: corpus.evidence(prompt, mode))

    def comparison(self, groups: Groups, prompt: str) -> Comparison:
        corpus = self.indexed(groups, ())
        return self._in_best_mode([corpus], prompt, lambda mode: corpus.comparison(prompt, mode))


def fit_entries(recall: GateInputs, tables: Mapping[str, Table], mode: str, folder: Path, unrelated: Path) -> Weights:
    if len(sets_in(folder)) < 2:
        sys.exit(f"It takes two stores or more in {folder} to leave one out.")
    current = tables[mode]["entry_thresholds"]
    grid = [{**current, **dict(zip(GRID[mode], values, strict=True))} for values in product(*GRID[mode].values())]
    trials = [{**tables, mode: {**tables[mode], "entry_thresholds": one}} for one in grid]
    figures = np.array([_figures(recall, trials, root, unrelated) for root in sets_in(folder)])

    def best_on(stores: Floats) -> int:
        found, entries, silent = stores.mean(0).T
        return int(np.argmax(found - COST_OF_AN_ENTRY * entries - 100 * np.maximum(LEAST_SILENT[mode] - silent, 0)))

    best = best_on(figures)
    left_out = [own[best_on(np.delete(figures, number, 0))] for number, own in enumerate(figures)]
    for label, some in ("left out", left_out), ("fitted", figures[:, best]):
        found, entries, silent = np.mean(some, axis=0)
        print(f"{mode:8} {folder.name:10} {label:8}  found {found:.2f}  entries {entries:.1f}  silent {silent:.2f}")
    return grid[best]


def _figures(recall: GateInputs, trials: list[dict[str, Table]], root: Path, unrelated: Path) -> Floats:
    """For each trial: the share of queries with a relevant entry, the entries given, and the share of silence."""
    files = passages_of(Workspace().collection(require_store(root))).values()
    ids = [origin.id for file in files for origin in file.origins]

    def given(query: str) -> list[list[str | None]]:
        comparison = recall.comparison([file.passages for file in files], query)
        among = comparison.corpus.live & comparison.corpus.entry
        return [[ids[row] for row, _ in relevant_entries(one, comparison, among)[:10]] for one in trials]

    answers = [
        [(not set(entries).isdisjoint(case["relevant"]), len(entries)) for entries in given(case["query"])]
        for case in read_cases(root / "queries.jsonl")
    ]
    silent = [[not entries for entries in given(case["query"])] for case in read_cases(unrelated)]
    return np.column_stack([np.mean(answers, axis=0), np.mean(silent, axis=0)])
