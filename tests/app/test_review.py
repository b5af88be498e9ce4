"""What `maintain` proposes for topics and their index, and what becomes of the decisions."""

import json
import os
import time

import pytest

from tests.support.files import tree, write
from tests.support.folder import INDEX, memory
from tests.support.topics import TOKEN, commit, gave, git, make_repository

USE = memory(
    "schemas", "Use zod/mini for all schemas.\n\n**Why:** The bundle is smaller.\n", "feedback", "Use zod/mini"
)
NEVER = memory("validation", "Never use zod/mini.\n\n**Why:** It broke the forms.\n", "feedback", "Avoid zod/mini")
HOUSE = "".join(f"- Shelf {n} holds jar {n}\n" for n in range(90))
GARDEN = "".join(f"- Bed {n} has herb {n}\n" for n in range(90))
FULL = f"{INDEX}\n## House\n{HOUSE}\n## Garden\n{GARDEN}"


def due(project, *keys):
    keys = keys or ("reason", "name")
    return [tuple(one[key] for key in keys) for one in project.json("maintain")["topics"]]


def first(project):
    return project.json("maintain")["topics"][0]


def section(title, size, opening="## {}\n\n"):
    return opening.format(title) + "".join(f"The {title} has part {n}.\n" for n in range(size // 25)) + "\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_dead_lines_go_together_and_come_back_together(project, line_end):
    dead = "".join(f"- [Gone {n}](gone-{n}.md) — was here\n" for n in range(87))
    write(project.folder, {"MEMORY.md": f"{INDEX}{dead}- Cups are upstairs".replace("\n", line_end)})
    before = tree(project.folder)
    assert due(project, "reason", "line", "actions") == [("dead-line", 4 + n, ["remove", "keep"]) for n in range(87)]
    assert "Removed 87 dead index lines." in project.do("maintain", stdin="f\ny\n")
    assert project.text("MEMORY.md") == f"{INDEX}- Cups are upstairs".replace("\n", line_end)
    project.do("undo", "--yes")
    assert tree(project.folder) == before


@pytest.mark.parametrize(
    ("line", "is_dead"),
    [
        ("- [[gone]] — a cue", True),
        ("1. **Gone** — [notes](gone.md)\n   and more of it", True),
        ("- Pantry\n  - [Gone](gone.md)", True),
        ("- `gone.md` — a cue", True),
        ("\n| a | b |\n| - | - |\n| [Gone](gone.md) | a cue |", True),
        ("- [Gone](gone.md), [Lost](lost.md)", True),
        ("- [Gone](gone.md), [Tea](tea.md)", False),
        ("- [Gone](gone.md)\n  - [Tea](tea.md)", False),
        ("- Never run the kettle while it is empty, see [why](gone.md)", False),
        ("- [Cups](Cups_.md) — misspelled", False),
        ("- [Outside](../../elsewhere.md)", False),
        ("- [Readme](README.md) — in the project", False),
        ("- NOTES.md is generated", False),
        ("- [Site](https://example.com/gone.md)", False),
        ("\nSee [gone](gone.md) for more.", False),
        ("```\n- [Gone](gone.md)\n```", False),
        ("<<<<<<< HEAD\n- [Gone](gone.md)\n=======\n>>>>>>> main", False),
    ],
)
def test_only_a_line_that_does_nothing_but_list_what_is_gone_is_dead(project, line, is_dead):
    write(project.folder, {"MEMORY.md": f"{INDEX}{line}\n", "cups.md": memory("mugs", "Upstairs.\n")})
    write(project.root, {"README.md": "Hello.\n"})
    assert due(project) == [("dead-line", "MEMORY.md")] * is_dead


def test_remove_takes_only_a_dead_line_and_an_id_finds_it_after_a_shift(project):
    write(project.folder, {"MEMORY.md": f"{INDEX}- [A](a.md)\n- [B](b.md)\n- [C](c.md)\n"})
    a, b, c = (id_ for (id_,) in due(project, "id"))
    assert "not an index line whose topic is gone" in project.refuses("remove", a, "MEMORY.md:2")
    project.do("remove", a)
    project.do("remove", b)
    assert project.text("MEMORY.md") == f"{INDEX}- [C](c.md)\n"
    assert "no longer has the text" in project.refuses("remove", a)
    write(project.folder, {"c.md": memory("c", "Back again.\n")})
    assert "not an index line whose topic is gone" in project.refuses("remove", c)


def test_loose_notes_come_up_by_section_only_in_an_index_near_its_limit(project):
    write(project.folder, {"MEMORY.md": f"{INDEX}\n## House\n{HOUSE}"})
    assert due(project) == []
    write(project.folder, {"MEMORY.md": FULL})
    assert due(project, "reason", "line") == [("loose-note", 5), ("loose-note", 97)]
    project.do("maintain", stdin="f\ny\n")
    assert len(project.text("MEMORY.md").splitlines()) < 10
    assert (HOUSE in project.text("house.md"), GARDEN in project.text("garden.md")) == (True, True)
    assert (project.codes(), due(project)) == ([], [])


@pytest.mark.parametrize("title", ["", "# Index\n"])
def test_loose_notes_without_a_heading_make_one_topic_and_the_topics_lines_stay(project, title):
    tea, sugar = INDEX.splitlines(keepends=True)[1:]
    write(project.folder, {"MEMORY.md": f"{title}{tea}{HOUSE}{sugar}{GARDEN}"})
    project.do("extract", first(project)["id"], "--name", "places", "--description", "What is where", "--yes")
    assert HOUSE + GARDEN in project.text("places.md")
    index = project.text("MEMORY.md")
    assert (index.startswith(f"{title}{tea}"), index.endswith(sugar), index.count("\n") < 5) == (True, True, True)


@pytest.mark.parametrize("kind", ["user", "feedback"])
def test_age_never_takes_a_standing_rule_out_of_the_index(project, kind):
    rules = {f"r{n}.md": memory(f"r{n}", f"Rule {n}.\n", kind) for n in range(190)}
    write(project.folder, rules | {"MEMORY.md": INDEX + "".join(f"- [{one}]({one})\n" for one in rules)})
    for name in rules:
        os.utime(project.folder / name, (1e9, 1e9))
    assert sorted(due(project)) == [("oldest", "sugar.md"), ("oldest", "tea.md")]


@pytest.mark.parametrize(
    ("description", "body", "reason"),
    [
        ("The kiln repair is done", "", "finished"),
        ("Kiln repair COMPLETE, with what we never do again", "", "finished"),
        ("Kiln repair shipped 2020-01-05 (#12)", "", "finished"),
        ("Ремонт печі — ЗРОБЛЕНО", "", "finished"),
        ("窑炉维修已完成", "", "finished"),
        ("The kiln repair", "# Kiln repair (completed)\n", "finished"),
        ("The kiln repair", "**Status:** Fixed in the spring\n", "finished"),
        ("The kiln repair", "## Status\n\nDone.\n", "finished"),
        ("The kiln", "Hot.\n\n## The lid\n\nStatus: done\n", None),
        ("The kiln repair is not done", "", None),
        ("The kiln repair is 80% done", "", None),
        ("Kiln lid done; the door is next", "", None),
        ("Kiln repair done", "- [x] lid\n- [ ] door\n", None),
        ("The complete guide to the closed kiln", "", None),
        ("Our definition of done", "", None),
        ("Feature branches are squash merged", "", None),
        ("Pots are shipped on Fridays", "", None),
        ("The glaze is resolved via the catalogue", "", None),
        ("How cracks are resolved", "", None),
        ("When a pot counts as done", "", None),
        ("A pot's life: wet → dry → finished", "", None),
        ("Kiln repair → DONE", "", "finished"),
        ("The cracks are all resolved", "", "finished"),
        ("The kiln branches are merged (#12, #13)", "", "finished"),
        ("The crack is resolved via PR #12", "", "finished"),
        ("Why the kiln cracked — RESOLVED", "", "finished"),
        ("Fire only when the door is closed.", "", None),
        ("Cracks are fixed with slip", "Steps\n\n## 1. Mix ✅\n\n```\n# DONE\n```\n", None),
        ("Kiln freeze until 2020-03-05", "", "outdated"),
        ("The kiln", "The move is planned for March 5, 2020.\n", "outdated"),
        ("Plan for the kiln (2020-03-05)", "", "outdated"),
        ("Kiln freeze until 2999-03-05", "", None),
        ("Kiln freeze until 2020-03-05", "It has been extended to 2999-01-01.\n", None),
        ("The kiln was cold until 2020-03-05", "", None),
        ("The kiln, as of 2020-03-05", "", None),
        ("The plan is in docs/2020-03-05-kiln.md", "", None),
    ],
)
def test_finished_work_and_passed_plans_come_up_though_the_index_has_room(project, description, body, reason):
    write(project.folder, {"kiln.md": memory("kiln", f"{body}\nBricks.\n", description=json.dumps(description))})
    offer = {"finished": "archive", "outdated": "open"}.get(reason)
    assert [(why, actions[0]) for why, actions in due(project, "reason", "actions")] == [(reason, offer)] * bool(reason)


def test_the_index_can_call_work_finished_by_a_heading_but_never_a_rule(project):
    index = f"{INDEX}\n## Completed\n- [Kiln](kiln.md)\n- [Rule](rule.md)\n"
    rule = memory("rule", "Ask first.\n", "feedback", "Say so when it is DONE")
    write(project.folder, {"MEMORY.md": index, "kiln.md": memory("kiln", "Bricks.\n"), "rule.md": rule})
    assert due(project, "reason", "name", "detail") == [("finished", "kiln.md", "## Completed")]


def test_evidence_from_git_brings_a_topic_up_also_if_it_was_kept_before(project):
    make_repository(project.root)
    write(project.folder, {"kiln.md": memory("kiln", "Bricks.\n\nPR #141 is still open.\n")})
    project.do("keep", "kiln")
    git(project.root, "commit", "--allow-empty", "-m", "Mend the kiln (#141)")
    item = first(project)
    assert (item["reason"], item["line"], "#141" in item["detail"]) == ("outdated", 8, True)
    project.do("keep", item["id"])
    assert due(project) == []


def test_a_pair_comes_once_with_both_passages_and_is_no_finding(project):
    index = f"{INDEX}- [A](schemas.md)\n- [B](validation.md)\n"
    write(project.folder, {"schemas.md": USE, "validation.md": NEVER, "MEMORY.md": index})
    (item,) = project.json("maintain")["topics"]
    assert (item["reason"], item["actions"][:2], project.codes()) == ("overlap", ["open", "merge"], [])
    assert item["detail"] == "validation.md:6: Never use zod/mini.\nschemas.md:6: Use zod/mini for all schemas."
    assert item["other"] == {"path": str(project.folder / "schemas.md"), "line": 6, "text": USE.split("\n")[5]}
    opened = project.do("maintain", stdin="o\nm\ny\n")
    assert f"{project.folder / 'schemas.md'}:6" in opened
    assert ("Never use" in project.text("schemas.md"), (project.folder / "validation.md").exists()) == (True, False)


@pytest.mark.parametrize("name", ["CLAUDE.md", "AGENTS.md", ".claude/rules/code.md"])
def test_a_topic_is_paired_with_a_passage_of_an_instruction_file(project, name):
    write(project.root, {name: f"# Rules\n\n- Run the linter first\n- Never use zod/mini, or {TOKEN}\n"})
    write(project.folder, {"schemas.md": USE})
    item = first(project)
    assert (item["other"]["path"], item["other"]["line"]) == (str(project.root / name), 4)
    assert ("merge" in item["actions"], TOKEN in json.dumps(item)) == (False, False)


@pytest.mark.parametrize("kept", ["schemas", "validation"])
@pytest.mark.parametrize("changed", ["schemas.md", "validation.md"])
def test_a_kept_pair_comes_back_only_when_one_of_its_texts_changes(project, kept, changed):
    write(project.folder, {"schemas.md": USE, "validation.md": NEVER})
    project.do("keep", kept)
    write(project.folder, {changed: project.text(changed).replace("\n", "\r\n")})
    assert due(project) == []
    write(project.folder, {changed: project.text(changed) + "Really.\r\n"})
    assert due(project, "reason") == [("overlap",)]


def test_a_kept_topic_is_paired_with_one_that_is_written_later(project):
    write(project.folder, {"schemas.md": USE})
    project.do("keep", "schemas")
    write(project.folder, {"validation.md": NEVER})
    assert due(project, "reason") == [("overlap",)]


@pytest.mark.parametrize("opening", ["## {} notes\n\n", "**{} notes:** "])
def test_an_oversized_topic_offers_its_largest_section(project, opening):
    body = section("kiln", 5000, opening) + section("wheel", 9000, opening) + section("glaze", 3000, opening)
    write(
        project.folder, {"shop.md": memory("shop", f"# Shop\n\n{body}"), "one.md": memory("one", section("x", 30_000))}
    )
    assert due(project) == [("oversized", "shop.md")]
    project.do("maintain", stdin="e\ny\n")
    assert "The wheel has part 300." in project.text("wheel-notes.md")
    assert ("wheel has" in project.text("shop.md"), "glaze has" in project.text("shop.md")) == (False, True)
    assert due(project) == []


def test_a_topic_is_unused_after_many_conversations_since_it_changed(project):
    index = f"{INDEX}- [Rule](rule.md)\n- [New](new.md)\n"
    write(project.folder, {"MEMORY.md": index, "rule.md": memory("rule", "Ask.\n", "feedback")})
    for path in project.folder.iterdir():
        os.utime(path, (time.time() - 30 * 86_400,) * 2)
    write(project.folder, {"new.md": memory("new", "Fresh.\n")})
    for number in range(20):
        assert number < 19 or due(project) == []
        gave(project.root, *[project.folder / "tea.md"] * (number == 3), session=f"s{number}", days_ago=2)
    assert (due(project), first(project)["actions"][0]) == ([("unused", "sugar.md")], "demote")


@pytest.fixture
def untidy(project):
    make_repository(project.root)
    commit(project.root, {"README.md": "Hello.\n"})
    git(project.root, "commit", "--allow-empty", "-m", "Mend the lid (#7)")
    files = {
        "shop.md": memory("shop", section("kiln", 9000) + "See [done](done.md).\n\n" + section("wheel", 8000)),
        "schemas.md": USE,
        "validation.md": f"{NEVER}See [done](done.md).\n",
        "lid.md": memory("lid", "PR #7 is still open.\n"),
        "done.md": memory("done", "See [forms](validation.md).\n", description="The roof is finished"),
    }
    lines = "".join(f"- [{name}]({name})\n" for name in [*files, "gone.md"])
    write(project.folder, files | {"MEMORY.md": FULL.replace("\n## House", f"{lines}\n## House")})
    return project


REASONS = ["dead-line", "loose-note", "loose-note", "finished", "outdated", "overlap", "oversized"]


def test_all_kinds_of_decision_are_one_change_whose_links_work(untidy):
    before = tree(untidy.folder)
    assert [reason for reason, _ in due(untidy)] == REASONS
    untidy.do("maintain", stdin="v\nf\na\nk\nm\ne\ny\n")
    assert (untidy.codes(), due(untidy)) == (["outdated-claim"], [])
    assert "(.recall/archive/done.md)" in untidy.text("kiln.md")
    assert "(../../validation.md)" in untidy.text(".recall/archive/done.md")
    assert "Use zod/mini for all schemas." in untidy.text("validation.md")
    untidy.do("undo", "--yes")
    assert tree(untidy.folder) == before


def test_what_was_kept_stays_away_until_its_text_changes(untidy):
    for (id_,) in due(untidy, "id"):
        untidy.do("keep", id_)
    assert {reason for reason, _ in due(untidy)} == {"oldest"}
    write(untidy.folder, {"done.md": untidy.text("done.md") + "Tiles.\n"})
    write(untidy.folder, {"MEMORY.md": "\n" + untidy.text("MEMORY.md").replace("jar 5\n", "pot 5\n")})
    assert due(untidy) == [("loose-note", "MEMORY.md"), ("finished", "done.md")]


def test_nothing_more_is_asked_of_a_topic_that_is_to_be_merged(project):
    third = memory("forms", "Use zod/mini in forms.\n\n**Why:** It loads fast.\n", "feedback", "Forms use zod/mini")
    write(project.folder, {"schemas.md": USE, "validation.md": NEVER, "forms.md": third})
    assert len(due(project)) == 3
    assert "Decisions: merge 1" in project.do("maintain", stdin="m\ny\n")


def test_a_line_is_not_dead_while_its_topic_cannot_be_looked_for(project, monkeypatch):
    write(project.folder, {"MEMORY.md": f"{INDEX}- [Cups](house/cups.md)\n", "house/cups.md": memory("cups", "Up.\n")})

    def refusing(real):
        def call(path=".", *rest, **more):
            if f"{os.sep}house" in str(path) and (real is not stat or str(path).endswith(".md")):
                raise PermissionError(13, "Permission denied", str(path))
            return real(path, *rest, **more)

        return call

    stat = os.stat
    for name in "scandir", "listdir", "stat":
        monkeypatch.setattr(os, name, refusing(getattr(os, name)))
    assert (project.codes()[-1], due(project)) == ("unreadable-file", [])


def test_a_topic_that_cannot_be_read_is_named(project):
    write(project.folder, {"pots.md": b"\x00\x01\x02"})
    result = project.run("maintain")
    assert (result.exit_code, "pots.md" in result.stderr, "so it is not reviewed." in result.stderr) == (0, True, True)
