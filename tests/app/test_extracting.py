"""`recall extract`."""

import os
import sys
from pathlib import Path

import pytest

from recall_ls.app.commands import extract, merge
from recall_ls.app.recall.policy import AssistantPolicy
from recall_ls.app.workspace.request import Request
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.assistants.claude_code import ASSISTANT as CLAUDE_CODE
from recall_ls.core.errors import RecallError
from recall_ls.core.memory.extracts import extract_at
from recall_ls.core.plans.extracting import Extraction
from tests.support.files import WORKING, A, tree, write
from tests.support.folder import INDEX, memory
from tests.support.topics import TOKEN

BODY = """\
# Tea

Sencha is best.
It is green.

Brew it so:

1. Boil
   - and wait
     a while
   - then pour
2. Drink

## Water

Seventy degrees. Never more.

```sh
# heat
```

### Hard water
Filter it.

## Cups
- **Small cups**: they keep the heat
lazily
- Big ones

<!-- aside -->
"""
TEA = memory("tea", BODY, "feedback")
NOTES = f"{INDEX}\n## Kitchen rules\n- Wash the pot. Always.\n- [Cups](cups.md) — where\n  - upstairs\n- Dry it\n"
NOTES += "\n## Shops\nThe corner one.\n"


def line_of(text, words):
    return text[: text.index(words)].count("\n") + 1


def do(project, name, words, *more):
    return project.do("extract", f"{name}:{line_of(project.text(name), words)}", "--yes", *more)


def request_in(project):
    return Request(Workspace(), project.root)


def test_a_section_becomes_a_topic_and_undo_gives_the_same_bytes(project):
    write(project.folder, {"tea.md": TEA})
    before = tree(project.folder)
    assert "water.md (new)" in project.do("extract", f"tea:{line_of(TEA, '## Water')}", "--dry-run")
    assert tree(project.folder) == before
    assert "Extracted water.md from tea.md." in do(project, "tea.md", "## Water")
    assert project.text("water.md") == (
        '---\nname: water\ndescription: "Water (tea): Seventy degrees."\nmetadata:\n  type: feedback\n---\n\n'
        "# Water\n\nSeventy degrees. Never more.\n\n```sh\n# heat\n```\n\n## Hard water\nFilter it.\n"
    )
    assert "2. Drink\n\n## Water\n\n[Water](water.md)\n\n## Cups\n" in project.text("tea.md")
    assert project.text("MEMORY.md") == f"{INDEX}- [water](water.md) — Water (tea): Seventy degrees.\n"
    assert "[green](water.md)" in project.text("sugar.md")
    assert project.codes() == []
    assert "only links" in project.refuses("extract", f"tea.md:{line_of(TEA, '## Water')}", "--yes")
    project.do("undo", "--yes")
    assert tree(project.folder) == before


@pytest.mark.parametrize(
    ("words", "first", "last"),
    [
        ("It is green", "Sencha", "It is green"),
        ("Brew it", "Brew it", "2. Drink"),
        ("1. Boil", "1. Boil", "then pour"),
        ("a while", "and wait", "a while"),
        ("Seventy", "Seventy", "Seventy"),
        ("### Hard", "### Hard", "Filter"),
        ("lazily", "Small cups", "lazily"),
    ],
)
def test_what_a_line_takes(project, words, first, last):
    write(project.folder, {"tea.md": TEA})
    [folder] = request_in(project).folders
    lines = extract_at(folder, folder.files[project.folder / "tea.md"], line_of(TEA, words) - 1).moved
    assert (lines[0] + 1, lines[-1] + 1) == (line_of(TEA, first), line_of(TEA, last))


def test_an_item_leaves_an_item(project):
    write(project.folder, {"tea.md": TEA})
    do(project, "tea.md", "and wait", "--name", "Waiting time", "--description", "How long: a while")
    assert "1. Boil\n   - [and wait a while](waiting-time.md)\n   - then pour\n" in project.text("tea.md")
    assert project.text("waiting-time.md").endswith(
        '"How long: a while"\nmetadata:\n  type: feedback\n---\n\n- and wait\n  a while\n'
    )
    do(project, "tea.md", "Small cups")
    assert "## Cups\n- [Small cups](small-cups.md)\n- Big ones\n" in project.text("tea.md")


def test_from_an_index_the_link_is_the_line_and_other_lines_stay(project):
    write(project.folder, {"MEMORY.md": NOTES, "cups.md": memory("cups", "Upstairs.\n")})
    assert "is a topic's line" in project.refuses("extract", f"MEMORY.md:{line_of(NOTES, '[Cups]')}", "--yes")
    do(project, "MEMORY.md", "## Kitchen")
    do(project, "MEMORY.md", "## Shops")
    assert project.text("MEMORY.md") == (
        f"{INDEX}\n## Kitchen rules\n- [Kitchen rules](kitchen-rules.md) — Kitchen rules: Wash the pot.\n"
        "- [Cups](cups.md) — where\n  - upstairs\n\n- [Shops](shops.md) — Shops: The corner one.\n"
    )
    assert project.text("kitchen-rules.md").endswith(
        "feedback\n---\n\n# Kitchen rules\n- Wash the pot. Always.\n- Dry it\n"
    )
    assert project.codes() == []


def test_links_and_references_keep_working(project):
    text = (
        "# Tea\n[Down](#hard-water), [shop][a].\n\n[b]: pot.png\n\n## Water\n[Up](#tea), [in](#hard-water), [pot][b], "
        "[sugar](../sugar.md)[^n], [shop][a].\n\n### Hard water\nFilter.\n\n"
        "[a]: https://a.test\n\n## End\n[^n]: Hot,\n  very.\n"
    )
    write(project.folder, {"sub/chai.md": text, "sub/pot.png": "", "cups.md": "[[chai#Hard water]] [[chai#End]]\n"})
    do(project, "sub/chai.md", "## Water", "--name", "other/water")
    assert project.text("other/water.md").endswith(
        "# Water\n[Up](../sub/chai.md#tea), [in](#hard-water), [pot][b], [sugar](../sugar.md)[^n], [shop][a].\n\n"
        "## Hard water\nFilter.\n\n[b]: ../sub/pot.png\n[a]: https://a.test\n[^n]: Hot,\n  very.\n"
    )
    assert project.text("sub/chai.md") == (
        "# Tea\n[Down](../other/water.md#hard-water), [shop][a].\n\n[b]: pot.png\n\n"
        "## Water\n[Water](../other/water.md)\n\n"
        "[a]: https://a.test\n\n## End\n[^n]: Hot,\n  very.\n"
    )
    assert project.text("cups.md") == "[[water#Hard water]] [[chai#End]]\n"


@pytest.mark.parametrize(
    ("note", "name", "description"),
    [
        ("## Развёртывание\nТолько по вторникам.", "развёртывание", "Развёртывание: Только по вторникам."),
        (
            "- 发布只在周二进行，不要在周五。其他时间都不行。",
            "发布只在周二进行-不要在周五",
            "发布只在周二进行，不要在周五。",
        ),
        ("**Why:** Pots, e.g. ours, crack. So there.", "pots-e-g-ours", "Pots, e.g. ours, crack."),
        ("## Tea\nAgain.", "tea-2", "Tea: Again."),
        ("## Memory\nIs short.", "note-memory", "Memory: Is short."),
        ("## 🚀\nGo now.", "note", "🚀: Go now."),
        (
            "- Use `pnpm` for all installs, never npm",
            "use-pnpm-for-all-installs",
            "Use pnpm for all installs, never npm",
        ),
    ],
)
def test_default_names(project, note, name, description):
    write(project.folder, {"MEMORY.md": f"{INDEX}\n{note}\n"})
    project.do("extract", "MEMORY.md:5", "--yes")
    assert project.text("MEMORY.md").endswith(f"]({name}.md) — {description}\n")
    assert description in project.text(f"{name}.md")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_line_ends_and_encodings_stay(project, encoding):
    write(project.folder, {"MEMORY.md": f"{INDEX}## Shops\nThe corner one.".replace("\n", "\r\n").encode(encoding)})
    before = tree(project.folder)
    project.do("extract", "MEMORY.md:4", "--yes")
    after = f"{INDEX}- [Shops](shops.md) — Shops: The corner one.".replace("\n", "\r\n")
    assert (project.folder / "MEMORY.md").read_bytes() == after.encode(encoding)
    assert project.text("shops.md").endswith("---\r\n\r\n# Shops\r\nThe corner one.\r\n")
    project.do("undo", "--yes")
    assert tree(project.folder) == before


def test_other_hosts_get_their_own_format(project):
    folder = project.root / ".serena/memories"
    write(folder, {"a.md": "# A\nOne.\n\n## Style\nTabs.\n"})
    project.do("extract", folder / "a.md:4", "--yes")
    assert tree(folder) == {"a.md": b"# A\nOne.\n\n## Style\nStyle: `mem:style`\n", "style.md": b"# Style\n\nTabs.\n"}


def test_several_at_once_and_after_the_file_has_changed(project):
    write(project.folder, {"MEMORY.md": f"{INDEX}\n## Pots\nClay.\n\n## Pots\nIron.\n"})
    path = project.folder / "MEMORY.md"
    with pytest.raises(RecallError, match="part of two"):
        extract.plan(request_in(project), [Extraction(path, 4), Extraction(path, 5)])
    change = extract.plan(request_in(project), [Extraction(path, 4), Extraction(path, 7)])
    write(project.folder, {"MEMORY.md": f"{INDEX}\n## Pots\nClay.\n\n## Pots\nSteel.\n"})
    with pytest.raises(RecallError, match="has changed where the text was"):
        change.make()
    write(project.folder, {"MEMORY.md": f"{INDEX}\n## New\nWords.\n\n## Pots\nClay.\n\n## Pots\nIron.\n"})
    change.make()
    assert project.text("MEMORY.md").endswith(
        "Words.\n\n- [Pots](pots.md) — Pots: Clay.\n\n- [Pots](pots-2.md) — Pots: Iron.\n"
    )


def test_a_full_index_takes_no_line_but_gives_up_its_notes(project):
    write(project.folder, {"tea.md": TEA, "MEMORY.md": INDEX + "## Old\n- a\n- b\n## More\n" + "- note\n" * 300})
    assert "The index is full" in do(project, "tea.md", "## Water")
    do(project, "MEMORY.md", "## Old")
    assert "(old.md)" in project.text("MEMORY.md")


@pytest.mark.parametrize(
    ("place", "more", "why"),
    [
        ("tea.md:2", (), "tea.md:2 is in the header"),
        ("tea.md:7", (), "tea.md:7 is blank"),
        (f"tea.md:{line_of(TEA, '# heat')}", (), "is in a code fence"),
        (f"tea.md:{line_of(TEA, 'aside')}", (), "is in a comment"),
        ("tea.md:36", (), "past the end: the file has 35 lines"),
        ("tea.md:6", (), "the whole topic"),
        ("tea.md:0", (), "Lines count from 1"),
        ("tea.md", (), "is not in the form FILE:LINE"),
        ("teas.md:3", (), "Did you mean"),
        ("cups.md:4", (), "cups.md:4 is in a merge conflict"),
        ("cups.md:1", (), "cups.md:3 is in a merge conflict"),
        (f"{WORKING}:1", (), "has no topics"),
        ("README.md:1", (), "is not a memory file"),
        ("tea.md:8", ("--name", "Sugar"), "is taken"),
        ("tea.md:8", ("--name", "../up"), "leaves the folder"),
        ("tea.md:8", ("--name", "MEMORY"), "cannot be the name"),
        ("tea.md:8", ("--description", "a\0b"), "is not text"),
    ],
)
def test_bad_input_changes_nothing(project, place, more, why):
    write(project.folder, {"tea.md": TEA, "cups.md": "## A\n\n<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n## B\n"})
    write(project.root, {WORKING: f"- one ^{A}\n", "memory/registers/a.md": "", "README.md": "Words.\n"})
    assert why in project.refuses("extract", place, "--yes", *more)


def test_what_is_withheld_stays_so(project):
    write(project.folder, {"tea.md": TEA})
    project.do("mute", "tea")
    do(project, "tea.md", "## Water")
    assert project.text(".recall/topics.json").count('"muted": true') == 2
    project.do("supersede", "tea")
    assert "it is superseded" in project.refuses("extract", "tea.md:8", "--yes")
    write(project.folder, {"MEMORY.md": "- [Sugar](sugar.md)\n## Old [superseded]\n- Use npm\n"})
    assert "is superseded" in project.refuses("extract", "MEMORY.md:3", "--yes")
    write(
        project.folder,
        {"MEMORY.md": "- [Sugar](sugar.md)\n\nWe have a new plan for all of that. And sugar.md is superseded.\n"},
    )
    assert "this change would make it active" in project.refuses("extract", "MEMORY.md:3", "--yes")
    write(project.folder, {"MEMORY.md": "## Password\n\nx7Kq9mZp2Lw4\n"})
    assert "seems to hold a secret" in project.refuses("extract", "MEMORY.md:3", "--yes")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")
def test_the_topic_is_as_private_and_as_old_as_its_file(project):
    tea = write(project.folder, {"tea.md": TEA}) / "tea.md"
    tea.chmod(0o600)
    os.utime(tea, (1e9, 1e9))
    do(project, "tea.md", "## Water")
    status = (project.folder / "water.md").stat()
    assert (status.st_mode & 0o777, status.st_mtime) == (0o600, 1e9)


def test_no_secret_gets_into_a_name_or_the_index(project):
    write(project.folder, {"MEMORY.md": f"{INDEX}- Key {TOKEN} opens the pantry\n"})
    project.do("extract", "MEMORY.md:4", "--yes")
    assert project.text("MEMORY.md").endswith("(key-opens-the-pantry.md) — Key … opens the pantry\n")


@pytest.mark.parametrize("name", ["MEMORY.md", "tea.md"])
def test_a_purge_leaves_no_copy_of_what_was_extracted_and_the_rest_can_be_undone(project, name):
    text = project.text(name) + "\n## Pots\nOolong.\nOolong in [it](pot.png).\n\n## Cups\nSmall ones.\n"
    write(project.folder, {name: text})
    project.do("rename", "sugar", "honey")
    lines = [line_of(text, words) - 1 for words in ("## Pots", "## Cups")]
    extract.plan(request_in(project), [Extraction(project.folder / name, line) for line in lines]).make()
    change = project.json("history")["changes"][0]["id"]
    project.do("forget", "pots", "--purge", "--yes")
    assert not [name for name, data in tree(Path(os.environ["RECALL_STATE_DIR"])).items() if b"Oolong" in data]
    project.do("undo", change, "--yes")
    assert project.text(name).endswith("## Cups\nSmall ones.\n")


def test_with_a_policy_only_what_the_assistant_may_see_can_be_named(project):
    other = write(
        project.root / ".claude/agent-memory/x", {"MEMORY.md": "- A private note\n", "a.md": TEA, "b.md": TEA}
    )
    workspace = Workspace()
    policy = AssistantPolicy(workspace, CLAUDE_CODE, project.root, ())
    request = Request(workspace, project.root, scope=policy.scope)
    with pytest.raises(RecallError):
        extract.plan(request, [Extraction(other / "MEMORY.md", 0)], policy)
    with pytest.raises(RecallError):
        merge.plan(request, [str(other / "a.md")], str(other / "b.md"), policy)
    assert extract.plan(request_in(project), [Extraction(other / "MEMORY.md", 0)]).plans()


def test_a_table_is_named_after_the_heading_above_it(project):
    write(project.folder, {"tea.md": memory("tea", "Green.\n\n## Brewing times\n\n| a | b |\n| - | - |\n| 1 | 2 |\n")})
    do(project, "tea.md", "| a |")
    assert "description: Brewing times (tea)\n" in project.text("brewing-times.md")
