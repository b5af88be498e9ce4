"""Reads the labelled data that the recall benchmarks take, and scores answers against it.

A set of topics is a folder with memories/ and a queries.jsonl of
    {"query", "kind", "relevant": [file name], "acceptable": [file name]}.
An acceptable file is neither a find nor noise. The kind "none" is a task that no memory bears on, and "chat" a
follow-up with no subject. FOLDER is one set, or holds a set in each subfolder, or lists the memory folders of git
repositories in a folders.tsv (repository, commit, folder, language), with the queries of each in owner+name.jsonl.
Then --clones says where each is cloned, with {} for owner+name.

A set of entries is a project store with a queries.jsonl of {"query", "relevant": [ID]}. FOLDER holds one in each
subfolder.
"""

import csv
import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from recall_ls.search.embedding.files import DEFAULT_MODEL, on_disk
from recall_ls.search.ranking.table import VERSION, Table, read_tables

Case = dict[str, Any]

MODEL = os.environ.get("RECALL_MODEL") or DEFAULT_MODEL
FITTED_MODES = ("keyword", "hybrid") if MODEL == DEFAULT_MODEL else ("hybrid",)
"""The numbers for keywords alone are in the default model's file."""


class TopicSet(NamedTuple):
    name: str
    memories: Path
    cases: list[Case]


class Notices:
    def progress(self, title: str, done: int, total: int) -> None:
        """Not shown."""

    def notice(self, message: str) -> None:
        print(message, file=sys.stderr)


def current_tables() -> dict[str, Table]:
    """What a fit leaves as it is."""
    files = on_disk(MODEL)
    return dict(read_tables(files.profile.thresholds if files else None))


def write_tables(path: Path, tables: dict[str, Table]) -> None:
    written = {"version": VERSION, **{mode: table for mode, table in tables.items() if mode in FITTED_MODES}}
    path.write_text(json.dumps(written, indent=2) + "\n", "utf-8")


def read_cases(path: Path) -> list[Case]:
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line.strip()]


def sets_in(folder: Path) -> list[Path]:
    found = sorted(path.parent for path in [*folder.glob("queries.jsonl"), *folder.glob("*/queries.jsonl")])
    return found or sys.exit(f"{folder} has no queries.jsonl, nor has a subfolder.")


def topic_sets(folder: Path, clones: str | None) -> Iterator[TopicSet]:
    """The files of a repository last only until the next set is taken."""
    if not (folder / "folders.tsv").is_file():
        for one in sets_in(folder):
            yield TopicSet(one.name, one.resolve() / "memories", read_cases(one / "queries.jsonl"))
        return
    if clones is None:
        sys.exit(f"{folder} lists repositories: say with --clones where they are.")
    for row in csv.DictReader((folder / "folders.tsv").read_text("utf-8").splitlines(), delimiter="\t"):
        name, tree = row["repository"].replace("/", "+"), f"{row['commit']}:{row['folder'].removesuffix('.')}"
        archive = subprocess.check_output(["git", "-C", clones.format(name), "archive", tree, "*.md"])
        with tempfile.TemporaryDirectory() as scratch, tarfile.open(fileobj=io.BytesIO(archive)) as tar:
            memories = Path(scratch).resolve() / ".claude" / "memory"
            tar.extractall(memories, filter="data")
            cases = read_cases(folder / f"{name}.jsonl")
            yield TopicSet(name, memories, [case | {"language": row.get("language", "en")} for case in cases])


def topic_figures(answers: Sequence[Case]) -> str:
    """Each answer is a case with the files `passed`, best first, the `related` ones, and maybe those `searched`."""

    def found(files: list[str], case: Case) -> bool:
        return not set(files).isdisjoint(case["relevant"])

    def fitting(files: list[str], case: Case) -> list[bool]:
        return [file in case["relevant"] + case["acceptable"] for file in files]

    wanted = [one for one in answers if one["relevant"]]
    measures = {
        "found": [found(one["passed"][:3], one) for one in wanted],
        "precision": [fits for one in answers for fits in fitting(one["passed"][:3], one)],
        "quiet": [all(fitting(one["passed"][:3], one)) for one in answers if one["kind"] == "none"],
        "chat": [all(fitting(one["passed"][:3], one)) for one in answers if one["kind"] == "chat"],
        "shortlist": [found(one["passed"][:3] + (one["passed"][3:] + one["related"])[:5], one) for one in wanted],
        "search@3": [found(one["searched"][:3], one) for one in wanted if "searched" in one],
        "exact": [set(one["relevant"]) <= set(one["passed"]) and all(fitting(one["passed"], one)) for one in answers],
    }
    return "  ".join(f"{name} {fmean(values):.2f}" for name, values in measures.items() if values)
