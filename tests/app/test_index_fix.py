"""What `check --fix` adds to an index, and what it leaves out."""

import os
import sys

import pytest

from tests.faults.jobs import run
from tests.support.files import read, write
from tests.support.stores import codes
from tests.support.topics import topic

INDEX = ".claude/memory/MEMORY.md"


def with_topics(root, index, *names):
    return write(root, {INDEX: index} | {f".claude/memory/{name}.md": topic(name, "About it") for name in names})


@pytest.mark.parametrize(
    ("index", "added"),
    [("- note\n" * 198, 2), ("- note\n" * 200, 0), ("- note\n" * 230, 0), ("x" * 24_970 + "\n", 1)],
    ids=["near", "full", "over", "by size"],
)
def test_the_index_never_passes_its_limit_and_the_preview_says_what_stays_out(root, index, added):
    with_topics(root, index, "a", "b", "c")
    had_overflow = (INDEX, 201, "index-overflow") in codes(root)
    preview = run(root, "check --fix --dry-run").stdout
    assert [f"{name}.md: MEMORY.md is full" in preview for name in "abc"] == [n >= added for n in range(3)]
    run(root, "check --fix --yes")
    assert read(root, INDEX) == index + "".join(f"- [{name}]({name}.md) — About it\n" for name in "abc"[:added])
    assert any(code == "index-overflow" for _, _, code in codes(root)) == had_overflow


@pytest.mark.parametrize(
    ("text", "is_superseded"),
    [
        (topic("a", "SUPERSEDED — see b.md"), True),
        (topic("a", "Old deploy steps (superseded by b.md)"), True),
        (topic("a", "Deploys", "# Deploys\n\n> **Superseded** by [[b]]\n"), True),
        (topic("a", "Deploys", "> ⚠️ **ЦЕЙ ФАЙЛ ЗАСТАРІВ (див. b)**\n"), True),
        (topic("a", "Deploys", "This memory is obsolete.\n"), True),
        ("---\nname: a\ndescription: x\nmetadata:\n  status: superseded\n---\n", True),
        ("---\nname: a\ndescription: x\nsuperseded_by: b\n---\n", True),
        (topic("a", "Supersedes the old plan"), False),
        (topic("deprecated-apis", "Deprecated APIs to avoid"), False),
        (topic("a", "Deploys", "We ship daily.\n\nSuperseded: the Friday rule.\n"), False),
        ("---\nname: a\ndescription: x\nsuperseded: false\n---\n", False),
    ],
)
def test_a_file_that_calls_itself_superseded_is_not_indexed(root, text, is_superseded):
    write(root, {INDEX: "", ".claude/memory/a.md": text})
    assert ("a.md: it calls itself superseded" in run(root, "check --fix --yes").stdout) == is_superseded
    assert bool(read(root, INDEX)) != is_superseded


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such file names")
def test_a_file_name_in_latin_1_is_named_and_the_others_go_on(root):
    with_topics(root, "", "a", "z")
    write(root, {os.fsdecode(b".claude/memory/caf\xe9.md"): topic("cafe", "Coffee")})
    result = run(root, "check --fix --yes")
    assert "caf\\udce9.md: its file name is not UTF-8" in result.stdout
    assert (result.exit_code, read(root, INDEX)) == (1, "- [a](a.md) — About it\n- [z](z.md) — About it\n")
