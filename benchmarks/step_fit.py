"""Fits the gate on steps to labelled conversations, and says how it does on each project when fitted on the others.

    python benchmarks/step_fit.py FOLDER --clones 'clones/{}' [--write server/recall_ls/search/ranking/gate.json]

It fits the modes that recall_fit.py does, on each project with its triggers and without. The figures come from
the hook's own selection. step_data.py describes FOLDER.
"""

import argparse
import math
import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
from recall_data import FITTED_MODES, Case, Notices, current_tables, write_tables
from recall_fit import newton
from step_data import Project, projects, tool_input

from recall_ls.app.hook.answering import Hook
from recall_ls.app.hook.given import Given
from recall_ls.app.hook.selection import Evidence, select, weigh
from recall_ls.app.hook.sight import Sight
from recall_ls.app.hook.situation import steps_for
from recall_ls.app.recall.service import Recall
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.assistants.claude_code import ASSISTANT
from recall_ls.core.assistants.events import Step
from recall_ls.core.assistants.steps import prompt_step, tool_step
from recall_ls.disk.user_folders import cache_folder
from recall_ls.search.arrays import Flags, Floats
from recall_ls.search.embedding.files import hub_cache
from recall_ls.search.ranking import step_gate
from recall_ls.search.ranking.table import Weights

PASSING = 0.58
PASSING_AMONG_TRIGGERS = 0.9
"""The probability from which a memory passes. These two are chosen, and not fitted.

Where most topics have triggers, those find what is needed, and a match by words alone is mostly noise.
"""
NEED_WEIGHT = 2
"""What a needed file counts for, against one that is only acceptable or is noise."""
RIDGE = 60
_ROUNDS = 4
_SHARPNESS = 2
_CHOSEN = "others_triggers"


class Played(NamedTuple):
    project: Project
    case: Case
    sight: Sight
    files: list[str]
    evidence: list[Evidence]
    bears_on: list[int]
    """For each judged step, the first event that its memory can bear on."""


def play(recall: Recall, project: Project, case: Case, sight: Sight) -> Played:
    history, evidence, bears_on, judged = list[Step](), [], [], set[Step]()
    for number, event in enumerate(case["events"]):
        if "reply" in event:
            history.append(Step("reply", event["reply"]))
            continue
        step = (
            prompt_step(event["prompt"])
            if "prompt" in event
            else tool_step(event["tool"], tool_input(event, project.root), event.get("error", ""))
        )
        if step:
            evidence.append(weigh(recall, sight, steps_for(step, history, judged.__contains__), project.root))
            bears_on.append(number - 1 if step.kind == "subagent" else number + 1)
            history.append(step)
            judged.update(history if step.kind != "subagent" else ())
    files = [unit.memory.file.path.relative_to(project.memory).as_posix() for unit in sight.units]
    return Played(project, case, sight, files, evidence, bears_on)


def plays(all_projects: Sequence[Project], mode: str) -> Iterator[Played]:
    workspace = Workspace()
    workspace.configure({"model": "off"} if mode == "keyword" else {})
    with closing(Recall(workspace, Notices(), wait=True, budget=math.inf)) as recall:
        for project in all_projects:
            sight = Hook(workspace, recall, ()).sight(ASSISTANT, project.root)
            yield from (play(recall, project, case, sight) for case in project.conversations)


def fit(data: Sequence[Played]) -> Weights:
    """Triggers would explain the other signals away, so those are fitted on the folders without them."""
    plain, triggered = (regress([one for one in data if one.project.has_triggers is kind]) for kind in (False, True))
    alone, among = (math.log(chance / (1 - chance)) for chance in (PASSING, PASSING_AMONG_TRIGGERS))
    fitted = plain | {name: triggered[name] for name in ("trigger", "near_trigger")}
    fitted |= {_CHOSEN: alone - among, "bias": fitted["bias"] - alone}
    return {name: round(weight, 3) for name, weight in fitted.items()}


def regress(data: Sequence[Played]) -> dict[str, float]:
    """A label is for a whole conversation, so each file is taken at the steps where it now scores best in time."""
    names = [name for name in data[0].evidence[0].judgement.signals if name not in (_CHOSEN, "quoted")]
    blocks, targets, counts = [], [], []
    for one in data:
        needs = {need["file"]: need["by"] for need in one.case["needs"]}
        rows = [at for at, unit in enumerate(one.sight.units) if unit.entry is None]
        by = np.array([max(needs.get(one.files[at], math.inf), min(one.bears_on)) for at in rows])
        values = np.array([[step.judgement.signals[name][rows] for name in names] for step in one.evidence])
        blocks.append((values.transpose(0, 2, 1), np.array(one.bears_on)[:, None] <= by))
        targets += [one.files[at] in needs or one.files[at] in one.case["acceptable"] for at in rows]
        counts += [NEED_WEIGHT if one.files[at] in needs else 1 for at in rows]
    fitted = dict.fromkeys(names, 1.0)
    for _ in range(_ROUNDS):
        pooled = np.concatenate([_pooled(*block, np.array([fitted[name] for name in names])) for block in blocks])
        fitted = newton(names, pooled, np.array(targets, float), np.ones(len(pooled), int), np.array(counts), RIDGE)
    return fitted


def _pooled(values: Floats, in_time: Flags, weights: Floats) -> Floats:
    shares = np.exp(_SHARPNESS * values @ weights) * in_time
    pooled: Floats = np.einsum("sf,sfn->fn", shares / shares.sum(0), values)
    return pooled


def replayed(one: Played, weights: Weights) -> Case:
    """The conversation, with the first event that each file was given for, and the characters that it took."""
    given, first, size = Given.nothing(), dict[str, int](), 0
    for evidence, bears_on in zip(one.evidence, one.bears_on, strict=True):
        scores = step_gate.probabilities(weights, evidence.judgement.signals).tolist()
        own = Given.nothing() if evidence.steps.new[-1].kind == "subagent" else given
        selection = select(one.sight, evidence._replace(judgement=evidence.judgement._replace(scores=scores)), own)
        size += len(selection.text)
        for file in (one.files[one.sight.units.index(verdict.unit)] for verdict, _ in selection.added):
            first[file] = min(first.get(file, bears_on), bears_on)
    first.pop("MEMORY.md", None)
    return one.case | {"given": first, "size": size}


def figures(cases: Sequence[Case]) -> str:
    needs = [case["given"].get(need["file"], math.inf) <= need["by"] for case in cases for need in case["needs"]]
    wanted = [{*case["acceptable"], *(need["file"] for need in case["needs"])} for case in cases]
    fits = [file in some for case, some in zip(cases, wanted, strict=True) for file in case["given"]]
    return f"in time {fmean(needs):.2f}  precision {fmean(fits):.2f}  size {fmean(case['size'] for case in cases):.0f}"


def report(mode: str, data: Sequence[Played], weights: Weights) -> None:
    names = {one.project.name for one in data}
    others = {name: fit([one for one in data if one.project.name != name]) for name in names}
    for title, has_triggers in ("without triggers", False), ("with triggers", True):
        some = [one for one in data if one.project.has_triggers is has_triggers]
        left_out = [replayed(one, others[one.project.name]) for one in some]
        english = [case for case, one in zip(left_out, some, strict=True) if one.project.language == "en"]
        rows = {"left out": left_out, "English": english, "others": [one for one in left_out if one not in english]}
        for row, cases in (rows | {"fitted": [replayed(one, weights) for one in some]}).items():
            print(f"{mode:8} {title:17} {row:9} {figures(cases) if cases else ''}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--clones", required=True)
    parser.add_argument("--write", type=Path, help="where to write the table that is fitted on all the projects")
    args, tables = parser.parse_args(), current_tables()
    step_gate.MOST_MEANING = math.inf  # Other weights may need what these would skip.
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch).resolve()
        os.environ.update(HF_HUB_CACHE=str(hub_cache()), RECALL_CACHE_DIR=str(cache_folder()))
        os.environ.update(HOME=str(home), CLAUDE_CONFIG_DIR=str(home / ".claude"))
        laid_out = [
            one for kind in (False, True) for one in projects(args.folder, args.clones, home, with_triggers=kind)
        ]
        for mode in FITTED_MODES:
            data = list(plays(laid_out, mode))
            if any(step.judgement.mode != mode for one in data for step in one.evidence):
                parser.exit(1, "Recall does not run in hybrid mode.\n")
            tables[mode] = {**tables[mode], "step": fit(data)}
            report(mode, data, tables[mode]["step"])
    if args.write:
        write_tables(args.write, tables)


if __name__ == "__main__":
    main()
