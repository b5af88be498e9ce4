"""`recall merge`."""

import json
import os
import re
from pathlib import Path

import pytest

from tests.support.files import WORKING, A, tree, write
from tests.support.folder import FILES, INDEX, memory
from tests.support.topics import gave, triggered

MERGE = "merge", "tea", "--into", "sugar", "--yes"
CUPS = memory("cups", "See [tea](tea.md), [[tea|the brew]], [[tea#Water]] and [hot](./tea.md#water).\n")


def body(project, name="sugar.md"):
    return project.text(name).split("---\n", 2)[2]


def test_a_topic_becomes_a_section_and_undo_gives_the_same_bytes(project):
    before = tree(project.folder)
    assert "tea.md (removed)" in project.do(*MERGE[:-1], "--dry-run")
    assert project.run(*MERGE[:-1], stdin="n\n").exit_code == 1
    assert tree(project.folder) == before
    assert "Merged tea.md into sugar.md." in project.do(*MERGE)
    assert body(project) == (
        "Only for guests. See [[sugar#tea]] and [green](sugar.md#water), but not `[x](tea.md)`.\n\n"
        "## tea\n\nMerged from tea (type: project): All about tea\n\nIn the index: Tea — how to brew it\n\n"
        "Sencha at seventy degrees, and no [sugar](sugar.md).\n"
    )
    assert project.text("MEMORY.md") == "# Index\n- [Sugar](sugar.md) — who takes it\n"
    assert (sorted(tree(project.folder)), project.codes()) == (["MEMORY.md", "sugar.md"], [])
    project.do("undo", "--yes")
    assert tree(project.folder) == before


def test_every_link_follows_and_an_anchor_finds_its_own_heading(project):
    tea = memory("tea", "# Green tea\n\nSee [below](#water).\n\n## Water\n\nSeventy.\n\nCups\n----\nSmall.\n")
    html = '<a href="../tea.md">tea</a>\n\n[t]: ../tea.md#cups\n'
    files = {"tea.md": tea, "sugar.md": memory("sugar", "## Water\n\nNone.\n"), "cups.md": CUPS, "sub/x.md": html}
    write(project.folder, files | {"MEMORY.md": f"{INDEX}\nWe have long said that all of it is in tea.md now.\n"})
    write(project.root, {".serena/memories/a.md": "Words.\n"})
    project.do(*MERGE)
    assert body(project, "cups.md") == (
        "See [tea](sugar.md), [[sugar|the brew]], [[sugar#water-1]] and [hot](sugar.md#water-1).\n"
    )
    assert project.text("sub/x.md") == html.replace("tea.md", "sugar.md")
    assert re.findall("^#.*", body(project), re.MULTILINE) == ["## Water", "## Green tea", "### Water", "### Cups"]
    assert "[below](#water-1)" in body(project)
    assert "all of it is in sugar.md now" in project.text("MEMORY.md")


def test_links_and_references_in_the_moved_text_keep_their_meaning(project):
    tea = memory(
        "tea",
        "[Pot](pot.png), [shop][1], [1], [2][] and a note[^n].\n\n[1]: https://a.test\n[2]: pot.png\n[^n]: Hot.\n",
    )
    sugar = memory("sugar", "[Cane][1][^n]\n\n[1]: https://b.test\n[^n]: Sweet.\n")
    write(project.folder, {"drinks/tea.md": tea, "drinks/pot.png": "", "sugar.md": sugar})
    project.do("merge", "drinks/tea.md", "--into", "sugar", "--yes")
    assert body(project).endswith(
        "[Pot](drinks/pot.png), [shop][tea-1], [1][tea-1], [2][] and a note[^tea-n].\n\n"
        "[tea-1]: https://a.test\n[2]: drinks/pot.png\n[^tea-n]: Hot.\n"
    )


@pytest.mark.parametrize(("opener", "closer"), [("```sh", "```"), ("<!--", "-->"), ("- a\n  ~~~", "  ~~~")])
def test_an_open_fence_takes_in_no_other_topic(project, opener, closer):
    write(project.folder, {name + ".md": memory(name, f"{opener}\n  {name}") for name in ("tea", "sugar", "cups")})
    project.do("merge", "tea", "cups", "--into", "sugar", "--yes")
    assert f"  sugar\n{closer}\n\n## tea\n" in body(project)
    assert f"  tea\n{closer}\n\n## cups\n" in body(project)


@pytest.mark.parametrize(
    "tea",
    [
        "---\nname: Leaf\ndescription: Brew: slow # not hot\nmetadata:\n  type: user\n  tags: [a, b]\n---\nPour.",
        "---\n# private remark\ndescription: >\n  folded\n  lines\nowner: Ann\nowner: Bob\n---\n",
        "# Above\n\n---\nname: tea\ndescription: Below\n---\nPour.\n",
        "---\nname: tea\ndescription: Open\n\nPour it.\n",
        "---\n- between\n- rules\n---\nPour.\n",
        "---\nname: tea\ntriggers:\n  colours: [green]\n  words: [kettle]\n---\nPour.\n",
        "",
    ],
)
def test_no_word_is_lost(project, tea):
    write(project.folder, {"tea.md": tea, "MEMORY.md": INDEX.replace("brew it", "brew it\n  - whistling kettles")})
    project.do(*MERGE)
    said = set(re.findall(r"\w+", tea + " whistling kettles brew")) - {"metadata"}
    assert said <= set(re.findall(r"\w+", project.text("sugar.md")))
    assert "private remark" not in project.do("topic", "sugar only for guests")


def test_triggers_are_united_and_a_pin_is_kept(project):
    tea = triggered("tea", "Tea", words=["brew", "cup"], guards=["rm pot"])
    write(project.folder, {"tea.md": tea, "sugar.md": triggered("sugar", "Sugar", words=["cup"])})
    project.do("pin", "tea")
    project.do(*MERGE)
    [row] = project.json("triggers", "sugar")["topics"]
    assert row["triggers"] == {"words": ["cup", "brew"], "guards": ["rm pot"]}
    assert json.loads(project.text(".recall/topics.json"))["topics"] == {"sugar.md": {"pinned": True}}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_topic_that_stays_keeps_its_encoding_and_line_ends(project, encoding):
    project.do(*MERGE)
    clean = project.text("sugar.md")
    write(project.folder, FILES | {"sugar.md": FILES["sugar.md"].rstrip().replace("\n", "\r\n").encode(encoding)})
    before = tree(project.folder)
    project.do(*MERGE)
    assert (project.folder / "sugar.md").read_bytes() == clean.replace("\n", "\r\n").encode(encoding)
    project.do("undo", "--yes")
    assert tree(project.folder) == before


def test_the_lines_of_demoted_and_unlisted_topics(project):
    project.do("demote", "tea")
    project.do(*MERGE)
    assert "how to brew it" in body(project)
    write(project.folder, FILES | {"MEMORY.md": "- [Tea](tea.md) — hot\n- Notes\n"})
    project.do(*MERGE)
    assert project.text("MEMORY.md") == "- [sugar](sugar.md) — All about sugar\n- Notes\n"


def test_the_record_of_recall_loses_the_topic_until_undo(project):
    gave(project.root, project.folder / "tea.md")
    shown = project.do("log")
    project.do(*MERGE)
    assert project.do("log") != shown
    project.do("undo", "--yes")
    assert project.do("log") == shown


def test_a_host_without_headers(project):
    folder = project.root / ".serena/memories"
    write(folder, {"a.md": "# A\n\nOne.\n", "b.md": "# B\n\nTwo.\n", "c.md": "See `mem:b`.\n"})
    project.do("merge", "b", "--into", "a", "--yes")
    assert tree(folder) == {"a.md": b"# A\n\nOne.\n\n## B\n\nMerged from b.\n\nTwo.\n", "c.md": b"See `mem:a`.\n"}


def test_bad_input_changes_nothing(project):
    write(
        project.root, {".serena/memories/black.md": "Black.\n", WORKING: f"- one ^{A}\n", "memory/registers/a.md": ""}
    )
    assert "into itself" in project.refuses("merge", "tea", "sugar", "--into", "tea.md", "--yes")
    assert "Only the topics of one folder" in project.refuses("merge", "black", "--into", "tea", "--yes")
    assert "only topics can be merged" in project.refuses("merge", A, "--into", "tea", "--yes")
    assert "Did you mean" in project.refuses("merge", "sugarr", "--into", "tea", "--yes")
    write(project.folder, {"cups.md": "<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n"})
    assert "cups.md:1 is in a merge conflict" in project.refuses("merge", "cups", "--into", "tea", "--yes")


@pytest.mark.parametrize(
    ("action", "ref", "why"),
    [
        ("archive", "sugar", "it is archived"),
        ("archive", "tea", "it is archived"),
        ("supersede", "tea", "it is superseded"),
        ("supersede", "sugar", "it is superseded"),
        ("mute", "tea", "tea.md is muted"),
    ],
)
def test_what_is_withheld_stays_so(project, action, ref, why):
    project.do(action, ref)
    assert why in project.refuses(*MERGE)


def test_a_line_that_calls_another_topic_superseded_is_not_taken_away(project):
    index = "- [Tea](tea.md) — supersedes [cups](cups.md)\n- [Sugar](sugar.md)\n- [Cups](cups.md)\n"
    write(project.folder, {"MEMORY.md": index, "cups.md": CUPS})
    assert "cups.md is superseded, and this change would make it active" in project.refuses(*MERGE)


def test_an_index_without_bullets_and_a_line_with_other_links(project):
    write(project.folder, {"MEMORY.md": '[Tea](tea.md "steep") — hot\n[Sugar](sugar.md) — sweet\n'})
    project.do(*MERGE)
    assert project.text("MEMORY.md") == "[Sugar](sugar.md) — sweet\n"
    assert 'In the index: [Tea](sugar.md#tea "steep") — hot' in body(project)
    write(project.folder, FILES | {"MEMORY.md": "- [Shop](https://a.test): [Tea](tea.md)\n- [Sugar](sugar.md)\n"})
    project.do(*MERGE)
    assert "In the index: [Shop](https://a.test): Tea\n" in body(project)


def test_one_topic_s_exception_takes_no_path_from_the_other(project):
    tea = triggered("tea", "Tea", paths=["pots/**", "!pots/old/**"])
    write(project.folder, {"tea.md": tea, "sugar.md": triggered("sugar", "Sugar", paths=["pots/old/**"])})
    project.do(*MERGE)
    [row] = project.json("triggers", "sugar")["topics"]
    assert row["triggers"] == {"paths": ["pots/**", "!pots/old/**", "pots/old/**"]}


def test_the_preview_says_what_the_text_loses(project):
    write(project.folder, {"tea.md": memory("tea", "Never boil.\n", "feedback")})
    project.do("mute", "sugar")
    project.do("demote", "sugar")
    preview = project.do(*MERGE, "--dry-run")
    assert all(words in preview for words in ("is muted", "is demoted", "no longer count as `user` or `feedback`"))


def test_a_purge_leaves_no_copy_of_what_was_merged(project):
    write(
        project.folder, {"tea.md": memory("tea", "# Oolong\n\nOolong with [sugar](./sugar.md).\n", "user", "Oolongs")}
    )
    project.do("triggers", "tea", "--word", "kettle", "--yes")
    project.do(*MERGE)
    project.do("forget", "sugar", "--purge", "--yes")
    assert not [name for name, data in tree(Path(os.environ["RECALL_STATE_DIR"])).items() if b"Oolong" in data]
