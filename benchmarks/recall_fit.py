"""Fits the gate's table to labelled topics, and says how it does on each set when fitted on the others.

    python benchmarks/recall_fit.py FOLDER... [--clones 'clones/{}'] [--write server/recall_ls/search/ranking/gate.json]

With --entries FOLDER --unrelated QUERIES it fits the thresholds for entries too.

With the default model it fits both modes. With another in RECALL_MODEL it fits hybrid mode: write that table to
gate-multilingual.json for the multilingual model, or else to recall-gate.json in the model's folder. recall_data.py
describes the folders.
"""

import argparse
import math
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from recall_data import FITTED_MODES, MODEL, Case, Notices, current_tables, topic_figures, topic_sets, write_tables
from recall_fit_entries import GateInputs, fit_entries

from recall_ls.app.recall.candidates import Candidates
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.disk.user_folders import cache_folder
from recall_ls.search.arrays import Flags, Floats, Rows
from recall_ls.search.embedding.provider import Provider
from recall_ls.search.lexical.query import Query
from recall_ls.search.ranking.table import Table, Weights, weighted
from recall_ls.search.ranking.topic_gate import judge, with_standing
from recall_ls.search.ranking.words import Signals
from recall_ls.search.values import Passage

_RANK = "file_bm25 passage_words pasted identifiers body_length more_header_words follow_up"
_BEST = "score lead more_header_words single_header_word follow_up identifiers"
_FURTHER = "score gap more_header_words prompt_length header_words"
SIGNALS = {
    "keyword": {"rank": _RANK, "best": _BEST, "further": f"{_FURTHER} second_header_word"},
    "hybrid": {
        "rank": f"{_RANK} best_passage_cosine passages_cosine paraphrase header_paraphrase foreign foreign_cosine",
        "best": f"{_BEST} header_cosine foreign",
        "further": f"{_FURTHER} header_cosine best_passage_cosine",
    },
}
PASSING = {"best": (0.55, 0.3), "further": (0.47, 0.28)}
"""The probability of being relevant from which a topic passes, for a short prompt and for a long one.

This is the one choice that is not fitted: lower finds more, and gives more noise. A short prompt is often a follow-up
or a passing question, where noise costs more than a miss.
"""
RIDGE = 0.5
VARIANT_WEIGHT = 0.3
"""What a query counts for in a small part of its folder, and a follow-up in another folder than its own."""


class Folder(NamedTuple):
    source: Path
    name: str
    topics: dict[str, tuple[Passage, ...]]
    cases: list[Case]


class Example(NamedTuple):
    source: Path
    folder: str
    case: Case
    weight: float
    files: list[str]
    signals: Signals
    request: Query
    relevant: Flags
    judged: Flags
    """False for the acceptable files, which teach nothing."""


def read_sets(source: Path, clones: str | None) -> Iterator[Folder]:
    for name, memories, cases in topic_sets(source, clones):
        workspace = Workspace()
        found = Candidates(list(map(workspace.collection, workspace.discovery([memories]).given)), workspace.now())
        topics = {one.file.path.relative_to(memories).as_posix(): one.content.passages for one in found.topics}
        yield Folder(source, name, topics, cases)


def library(model: str) -> GateInputs:
    if model == "off":
        return GateInputs(None)
    provider = Provider(model, cache_folder(), Notices(), wait=True, budget=math.inf)
    provider.warm_up()
    return GateInputs(provider)


def example(recall: GateInputs, folder: Folder, case: Case, files: list[str], weight: float) -> Example:
    (signals, _), request = recall.evidence([folder.topics[file] for file in files], case["query"])
    relevant, acceptable = (np.array([file in case[key] for file in files]) for key in ("relevant", "acceptable"))
    return Example(folder.source, folder.name, case, weight, files, signals, request, relevant, ~acceptable)


def examples(recall: GateInputs, folders: Sequence[Folder]) -> Iterator[Example]:
    """Besides the queries as they are, variants teach it folders of a few topics, and that follow-ups fit no folder."""
    rng = random.Random(0)
    follow_ups = [case for folder in folders for case in folder.cases if case["kind"] == "chat"]
    for folder in folders:
        files = list(folder.topics)
        yield from (example(recall, folder, case, files, 1) for case in folder.cases)
        yield from (
            example(recall, folder, case, files, VARIANT_WEIGHT) for case in follow_ups if case not in folder.cases
        )
        for case in folder.cases:
            some = {*rng.sample(files, min(rng.choice([1, 3, 8]), len(files))), *case["relevant"]}
            yield example(recall, folder, case, [file for file in files if file in some], VARIANT_WEIGHT)


def regress(names: list[str], choices: Sequence[tuple[Signals, Flags, Flags, float]]) -> dict[str, float]:
    """Multinomial logistic regression by Newton's method.

    Each choice is among the rows of its signals that its first flags select, or for none of them. Its second flags
    are the right rows. With one row to a choice, this is plain logistic regression.
    """
    choices = [choice for choice in choices if choice[1].any()]
    blocks = [np.stack([one.get(name, np.zeros(len(rows)))[rows] for name in names], 1) for one, rows, _, _ in choices]
    targets = np.concatenate([right[rows] / max(right[rows].sum(), 1) for _, rows, right, _ in choices])
    sizes, counts = np.array([len(block) for block in blocks]), np.array([weight for *_, weight in choices])
    return newton(names, np.concatenate(blocks, dtype=np.float64), targets, sizes, counts, RIDGE)


def newton(
    names: list[str], values: Floats, targets: Floats, sizes: Rows, counts: Floats, strength: float
) -> dict[str, float]:
    """`values` has a row for each option. `sizes` says how many each choice has, and `counts` what that is worth."""
    starts = np.cumsum(sizes) - sizes
    mean, spread = values.mean(0), values.std(0) + 1e-9
    x = np.column_stack([(values - mean) / spread, np.ones(len(values))])
    row_counts, ridge = np.repeat(counts, sizes), np.diag([strength] * len(names) + [1e-3])
    fitted = np.zeros(len(names) + 1)
    for _ in range(100):
        odds = np.exp(x @ fitted)
        chances = odds / np.repeat(1 + np.add.reduceat(odds, starts), sizes)
        expected = np.add.reduceat(chances[:, None] * x, starts)
        hessian = (x.T * (chances * row_counts)) @ x - (expected.T * counts) @ expected + ridge
        step = np.linalg.solve(hessian, ((chances - targets) * row_counts) @ x + ridge @ fitted)
        fitted -= step / max(np.abs(step).max(), 1)
        if np.abs(step).max() < 1e-4:
            break
    weights = fitted[:-1] / spread
    return dict(zip([*names, "bias"], [*weights.tolist(), float(fitted[-1] - weights @ mean)], strict=True))


def fit(mode: str, data: Sequence[Example]) -> Table:
    names = {step: signals.split() for step, signals in SIGNALS[mode].items()}
    table = {"rank": regress(names["rank"], [(one.signals, one.judged, one.relevant, one.weight) for one in data])}
    for step, places in ("best", slice(1)), ("further", slice(1, 5)):
        choices = []
        for one in data:
            scores: Floats = weighted(table["rank"], one.signals)
            signals, numbers = with_standing(one.signals, scores), np.arange(len(scores))
            choices += [
                (signals, (numbers == row) & one.judged, one.relevant, one.weight)
                for row in np.argsort(-scores)[places]
            ]
        table[step] = regress(names[step], choices)
        short, long = (math.log(chance / (1 - chance)) for chance in PASSING[step])
        table[step] |= {"long_prompt": short - long, "bias": table[step]["bias"] - short}
    return {step: _rounded(weights) for step, weights in table.items()}


def answer(table: Table, one: Example) -> Case:
    order, _, passed = judge(table, one.signals, one.request)
    related = order[~passed[order]].tolist() if one.request.subject else []
    return one.case | {
        "passed": [one.files[row] for row in order[passed[order]]],
        "related": [one.files[row] for row in related],
    }


def leave_one_out(mode: str, data: Sequence[Example]) -> dict[Path, list[Case]]:
    answers: dict[Path, list[Case]] = {}
    for source, folder in dict.fromkeys((one.source, one.folder) for one in data):
        own = [one for one in data if one.folder == folder and one.weight == 1]
        seen = {one.case["query"] for one in own}
        table = fit(mode, [one for one in data if one.folder != folder and one.case["query"] not in seen])
        answers.setdefault(source, []).extend(answer(table, one) for one in own)
    return answers


def _rounded(weights: Weights) -> Weights:
    return {name: round(weight, 3) for name, weight in weights.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--clones")
    parser.add_argument("--write", type=Path, help="where to write the table that is fitted on all the sets")
    parser.add_argument("--entries", type=Path, help="a folder of stores with labelled queries")
    parser.add_argument("--unrelated", type=Path, help="queries about other things than those stores")
    args = parser.parse_args()
    if bool(args.entries) != bool(args.unrelated):
        parser.error("--entries and --unrelated go together")
    folders = [one for source in args.folders for one in read_sets(source, args.clones)]
    if len(folders) < 2:
        parser.error("it takes two sets or more to leave one out")
    tables = current_tables()
    for mode in FITTED_MODES:
        recall = library(MODEL if mode == "hybrid" else "off")
        data = list(examples(recall, folders))
        if mode == "hybrid" and not all("foreign" in one.signals for one in data):
            parser.exit(1, "Recall does not run in hybrid mode.\n")
        tables[mode] = {**tables[mode], **fit(mode, data)}
        for source, answers in leave_one_out(mode, data).items():
            english = [one for one in answers if one.get("language") == "en"]
            others = [one for one in answers if one.get("language", "en") != "en"]
            for row, some in ("left out", answers), ("English", english), ("others", others):
                if some:
                    print(f"{mode:8} {source.name:10} {row:8}  {topic_figures(some)}")
            seen = [answer(tables[mode], one) for one in data if one.source == source and one.weight == 1]
            print(f"{mode:8} {source.name:10} fitted    {topic_figures(seen)}", flush=True)
        if args.entries:
            thresholds = fit_entries(recall, tables, mode, args.entries.resolve(), args.unrelated)
            tables[mode] = {**tables[mode], "entry_thresholds": thresholds}
    if args.write:
        write_tables(args.write, tables)


if __name__ == "__main__":
    main()
