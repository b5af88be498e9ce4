"""A mark and an age belong to what a memory says, and not to its file's name or our bookkeeping."""

import json
import os
import time
from pathlib import Path

import pytest

from tests.support.files import METADATA, WORKING, A, read, record, records, tree, write, write_records
from tests.support.folder import INDEX, TEA, Project, memory

YEAR = 365 * 86_400


def recalled(project, task="tea sencha"):
    return [Path(one["path"]).name for one in project.json("topic", task)["topics"]]


def statuses(project, query):
    return {Path(hit["path"]).name: hit["status"] for hit in project.json("search", query)["hits"]}


def test_a_superseded_topic_leaves_the_index_and_promote_brings_it_back(project):
    project.do("supersede", "tea")
    assert (recalled(project), project.codes()) == ([], [])
    assert "tea.md" not in project.text("MEMORY.md")
    project.do("promote", "tea")
    assert (recalled(project), project.text("MEMORY.md")) == (["tea.md"], INDEX)


def test_the_mark_lapses_with_the_text_and_so_does_its_line(project):
    project.do("supersede", "tea")
    write(project.folder, {"tea.md": TEA.replace("seventy", "eighty"), "sugar.md": memory("sugar", "For guests.\n")})
    assert (recalled(project), project.codes()) == (["tea.md"], ["not-in-index"])
    assert project.json("search", "brew")["hits"] == []
    project.do("check", "--fix", "--yes")
    project.do("supersede", "tea")
    assert recalled(project) == []


@pytest.mark.parametrize(("old", "new"), [("[sugar](sugar.md)", "[honey](sugar.md)"), ("All about", "Now all about")])
def test_a_corrected_label_or_description_is_another_text(project, old, new):
    project.do("supersede", "tea")
    write(project.folder, {"tea.md": TEA.replace(old, new)})
    assert recalled(project) == ["tea.md"]


@pytest.mark.parametrize("opening", ["Replaced 3 kettles with one.", "Retired, lives in Leeds."])
def test_a_topic_that_reports_an_event_is_not_superseded(project, opening):
    write(project.folder, {"tea.md": memory("tea", f"{opening}\n\nSencha tea.\n", description=opening)})
    assert recalled(project) == ["tea.md"]


def test_the_mark_outlasts_bookkeeping_and_the_way_a_file_is_saved(project):
    write(project.folder, {"tea.md": TEA.replace("All about tea", "All: about tea #1") + "[sugar.md](sugar.md)\n"})
    project.do("supersede", "tea")
    for command in "check --fix --yes", "rename sugar honey", "archive honey", "rename tea drinks/chai":
        project.do(*command.split())
    resaved = project.text("drinks/chai.md").replace("type:", "modified: 2026-03-01\ntype:").replace("\n", "\r\n")
    write(project.folder, {"drinks/chai.md": resaved.encode("utf-8-sig")})
    assert statuses(project, "sencha") == {"chai.md": "superseded"}


def test_a_mark_of_version_0_1_holds_until_it_is_cleared(project):
    write(project.folder, {".recall/topics.json": '{"format": 1, "topics": {"tea.md": {"status": "superseded"}}}'})
    assert recalled(project) == []
    project.do("promote", "tea")
    assert (recalled(project), project.text("MEMORY.md")) == (["tea.md"], INDEX)


def test_the_mark_is_cleared_in_a_folder_without_an_index_and_on_an_entry(project):
    write(
        project.root, {".serena/memories/cups.md": "Cups are upstairs.\n", "memory/registers/a.md": f"- Lunch ^{A}\n"}
    )
    write_records(project.root, **{A: record(tier="register")})
    project.do("supersede", "cups", A)
    assert "no longer superseded" in project.do("promote", "cups", A)
    assert statuses(project, "cups lunch") == {"cups.md": "active", "a.md": "active"}
    assert records(project.root)[A]["tier"] == "register"


PLANS = {f"{name}.md": memory(name, "The launch plan.\n" + name) for name in ("plan-a", "plan_b", "new-plan")}
NEW = "- [New](new-plan.md)"


@pytest.mark.parametrize(
    "index",
    [
        f"- [A](plan-a.md) — SUPERSEDED by [New](new-plan.md)\n- [B](plan_b.md) (obsolete)\n{NEW}",
        f"- ~~[A](plan-a.md)~~\n- [B (superseded)](plan_b.md) — the second\n{NEW}",
        f"- [A](plan-a.md) — the first try; superseded by the new one\n- **Superseded:** [[plan_b]]\n{NEW}",
        f"- [A](plan-a.md) — superseded: [New](new-plan.md)\n- [B](./plan_b.md) — the second (superseded)\n{NEW}",
        f"## Superseded plans\n- [A](plan-a.md) — see new-plan.md\n### More\n- [B](plan_b.md)\n## Current\n{NEW}",
        f"- [A](plan-a.md) — a plan (superseded, see new-plan.md)\n- [B](plan_b.md) — a plan **SUPERSEDED**\n{NEW}",
        f"- [A](plan-a.md) — one, now superseded by [[new-plan]]\n- [B](plan_b.md) — two — OBSOLETE, see it\n{NEW}",
        f"- [A](plan-a.md) — one — replaced by [[new-plan]]\n- [B](plan_b.md)\n  - superseded by [[new-plan]]\n{NEW}",
        f"**Superseded:**\n\n- [A](plan-a.md)\n- [B](plan_b.md)\n\n**Current:**\n{NEW}",
        f"{NEW}\n  - Superseded: [A](plan-a.md), [B](plan_b.md)",
        f"- [A](plan-a.md) — ЗАСТАРІЛО (стан)\n- [B](plan_b.md) — DEPRECATED: the second\n{NEW}",
        f"{NEW} — supersedes plan-a.md and `plan_b`",
        f"{NEW} — the current one; superseded: plan-a, plan_b",
        f"{NEW}\n\n<!-- Superseded plans: plan-a.md, plan_b.md -->",
        f"{NEW}\n\nplan-a and plan_b are superseded by new-plan.",
    ],
)
def test_a_topic_that_the_index_calls_superseded_is(home, root, index):
    project = Project(home, root, PLANS | {"MEMORY.md": f"{index}\n"})
    assert recalled(project, "launch plan") == ["new-plan.md"]
    before = tree(project.folder)
    project.do("check", "--fix", "--yes")
    assert tree(project.folder) == before
    assert "superseded: plan-a.md, plan_b.md." in project.run("status").stderr
    assert "the index says" in project.refuses("promote", "plan-a")


@pytest.mark.parametrize(
    "line",
    [
        "- [Deprecated APIs to avoid](tea.md) — a list",
        "- [Tea](tea.md) — v1 (deprecated) and v2 of the kettle",
        "- [Tea](tea.md) — the old kettle is obsolete, so use the new one",
        "- [Tea](tea.md) — supersedes what was said of coffee",
        "- [Tea](tea.md) — ~~ninety~~ seventy degrees",
        "- [Sugar](sugar.md) — partly supersedes [Tea](tea.md)",
        "## Deprecated APIs to avoid\n- [Tea](tea.md)",
        "- [Tea](tea.md) — Replaced 3 kettles with one",
        "- [Tea](tea.md) — Archived 2019-2023 invoices are upstairs",
        "- [Tea](tea.md) — Deprecated: bags and powder; use leaves",
        "- [Tea](tea.md) — use v2 for new pots; v1 (deprecated)",
        "- [Tea](tea.md) — Retired, 67, drinks sencha",
        "- [Tea](tea.md) — order states: draft, active, superseded",
        "- [Tea](tea.md) — old coffee plan, superseded by this",
        "## Outdated dependencies\n- [Tea](tea.md)",
        "## Superseded\n## Drinks\n- [Tea](tea.md)",
    ],
)
def test_an_index_that_speaks_of_other_things_supersedes_nothing(project, line):
    write(project.folder, {"MEMORY.md": f"{line}\n"})
    assert recalled(project) == ["tea.md"]


def test_a_line_that_said_superseded_still_counts_once_it_is_demoted(project):
    write(project.folder, {"MEMORY.md": INDEX.replace("how to brew it", "Superseded by coffee")})
    project.do("demote", "tea")
    assert recalled(project) == []


@pytest.mark.parametrize("line", ["- [Tea](tea.md) — how to brew it\n", "- [[tea]] — brewing\n  at seventy degrees\n"])
def test_the_line_of_an_archived_topic_that_came_back_is_removed(project, line):
    project.do("archive", "tea")
    index = project.text("MEMORY.md")
    write(project.folder, {"MEMORY.md": index.replace("- [Sugar]", f"{line}- [Sugar]")})
    assert "is in the archive" in project.run("check").stdout
    project.do("check", "--fix", "--yes")
    assert project.text("MEMORY.md") == index


def make_old(*paths):
    for path in paths:
        os.utime(path, (time.time() - YEAR - 60,) * 2)


def ages(project):
    return {hit["age_days"] for hit in project.json("search", "sencha guests")["hits"]}


@pytest.mark.parametrize("command", ["rename tea chai", "check --fix --yes", "trim tea", "archive tea"])
def test_bookkeeping_and_its_undo_keep_the_age(project, command):
    long, faulty = INDEX.replace("how to brew it", "brewing. " + "Slowly. " * 40), TEA.replace("All about", "All: on")
    write(project.folder, {"MEMORY.md": long, "tea.md": faulty})
    make_old(*project.folder.iterdir())
    project.do(*command.split())
    assert ages(project) == {365}
    project.do("undo", "--yes")
    assert (ages(project), project.text("tea.md")) == ({365}, faulty)


def test_other_programs_can_tell_that_a_file_has_changed(project):
    make_old(sugar := project.folder / "sugar.md")
    before = sugar.stat().st_mtime
    project.do("rename", "tea", "cha")
    assert int(sugar.stat().st_mtime) > int(before)


def test_new_words_make_a_topic_new_until_they_are_taken_back(project):
    make_old(*project.folder.iterdir())
    project.do("remember", "Oolong on Sundays", "--to", "tea.md")
    assert ages(project) == {0, 365}
    project.do("undo", "--yes")
    assert ages(project) == {365}


def test_an_entry_is_no_younger_for_getting_an_id(project):
    make_old(write(project.root, {WORKING: "- Lunch at noon\n"}) / WORKING)
    project.do("init-ids", "--yes")
    assert [hit["age_days"] for hit in project.json("search", "lunch")["hits"]] == [365]


RULE = "Force push to main"


@pytest.mark.parametrize(
    "text",
    [
        memory("git", f"## Never do this\n- {RULE}\n"),
        memory("git", f"## Don't\n### Git\n- Rebase\n- {RULE}\n"),
        memory("git", f"Things to avoid:\n\n- Rebase\n- {RULE}\n"),
        memory("git", f"**Anti-patterns**\n\n* {RULE}\n"),
        memory("git", f"Never do the following.\n\n- {RULE}\n"),
        memory("git", f"Use git.\n\n## Superseded\n- {RULE}\n"),
        memory("git", f"## Out of scope\n- {RULE}\n"),
        memory("git", f"## 禁止\n- {RULE}\n"),
        memory("git", f"- {RULE}\n", description="What we rejected"),
        memory("git", f"{RULE}\n", description="Superseded by the new rules"),
        memory("git", f"A bad commit message was this.\n\n```\n{RULE}\n```\n"),
    ],
)
def test_words_that_memory_does_not_state_are_saved(project, text):
    write(project.folder, {"git.md": text})
    assert "Remembered in" in project.do("remember", RULE)


def test_words_that_memory_states_are_not_saved_again_unless_it_is_superseded(project):
    write(project.folder, {"git.md": memory("git", f"## Releases\n- {RULE}\n")})
    assert "remembered already" in project.do("remember", RULE)
    project.do("supersede", "git")
    assert "is superseded" in project.refuses("remember", RULE, "--to", "git.md")
    assert "Remembered in" in project.do("remember", RULE)


def test_an_entry_under_a_heading_that_forbids_it_is_no_copy(project):
    write(project.root, {WORKING: f"## Never do this\n- {RULE} ^{A}\n", METADATA: json.dumps({A: record()})})
    assert "Remembered in" in project.do("remember", RULE)
    assert read(project.root, WORKING).partition(f"^{A}\n")[2].startswith("\n# Working memory\n")
    assert "remembered already" in project.do("remember", RULE)
