"""Links follow a topic that moves, or are named."""

import json

import pytest

from tests.support.files import ARCHIVE, WORKING, A, read, write, write_records
from tests.support.folder import FILES, memory

IMPORT = "# Rules\n\nRead @.claude/memory/tea.md first.\n"


@pytest.fixture
def importing(project):
    write(project.root / ".claude/memory", FILES)
    return project


def findings(project):
    found = json.loads(project.run("check", "--format", "json").stdout)["findings"]
    return [(one["path"], one["line"]) for one in found if one["code"] == "broken-import"]


@pytest.mark.parametrize(
    "command",
    ["rename .claude/memory/tea.md chai", "archive .claude/memory/tea.md", "forget .claude/memory/tea.md --yes"],
)
@pytest.mark.parametrize("name", ["CLAUDE.md", WORKING, "GEMINI.md"])
def test_an_import_is_named_before_and_after_and_is_then_a_finding(importing, command, name):
    file = write(importing.root, {name: IMPORT}) / name
    assert findings(importing) == []
    assert f"{file}:3 imports tea.md" in importing.do(*command.split(), "--dry-run")
    assert f"{file}:3 imports tea.md" in importing.do(*command.split()).splitlines()[-1]
    assert (findings(importing), read(importing.root, name)) == ([(str(file), 3)], IMPORT)


def test_dead_imports_of_the_hosts_folder_and_of_a_store_are_found_through_other_imports(project, home):
    gone = f"@~/{project.folder.relative_to(home).as_posix()}/gone.md\n@../memory/registers/gone.md\n"
    write(project.root, {"CLAUDE.md": "@docs/more.md\n", "docs/more.md": gone, ARCHIVE: f"- One ^{A}\n"})
    write_records(project.root, A)
    assert findings(project) == [(str(project.root / "docs/more.md"), line) for line in (1, 2)]


def test_what_is_no_import_of_memory_is_no_finding(importing):
    gone = "@.claude/memory/gone.md"
    text = f"`{gone}`\n\n```\n{gone}\n```\n<!-- {gone} -->\nme{gone} @docs/gone.md @{WORKING} @types/node\n"
    write(importing.root, {"CLAUDE.md": text, "memory/registers/a.md": "# A\n"})
    assert findings(importing) == []


def test_every_relative_link_of_a_topic_that_moves_still_works(project):
    text = (
        '![Plan]({0}plan%20b.png "The plan") [data.csv](<{0}data/data.csv>) [all]({0}data/) [tea]({0}tea.md#water)\n'
        '<img src="{0}plan%20b.png"> [up]({0}../outside.txt) [raw]({0}data/data.csv?raw=1)\n'
        "[code](src/app.py) [web](https://example.com/a.png) [here](#top) `![x](plan%20b.png)`\n\n"
        "[sheet]: {0}data/data.csv\n"
    )
    write(project.root, {"src/app.py": ""})
    write(project.folder, {"shelf.md": memory("shelf", text.format("")), "plan b.png": "", "data/data.csv": ""})
    write(project.folder, {"studio/tea.md": memory("other-tea", "Another.\n")})
    project.do("rename", "shelf", "studio/shelf")
    assert project.text("studio/shelf.md") == memory("shelf", text.format("../"))
    project.do("archive", "shelf")
    assert project.text(".recall/archive/studio/shelf.md") == memory("shelf", text.format("../../../"))
    project.do("promote", "shelf")
    project.do("rename", "shelf", "./shelf")
    assert project.text("shelf.md") == memory("shelf", text.format(""))


def test_embeds_links_in_a_header_and_labels_that_are_file_names_follow(project):
    text = (
        '---\nname: cups\ndescription: Cups\nrelated: "[[{0}]]"\nsee:\n  - "[[{0}|a drink]]"\n  - "[it]({0}.md)"\n---\n'
        "![[{0}]] ![[{0}#water]] [{0}.md]({0}.md) [`{0}.md`]({0}.md) [tea]({0}.md) ![[tea.png]]\n"
    )
    write(project.folder, {"cups.md": text.format("tea"), "MEMORY.md": "- [tea.md](tea.md) — brewing\n"})
    assert "may still use the old name, at sugar.md:6." in project.do("rename", "tea", "chai")
    assert project.text("cups.md") == text.format("chai")
    assert project.text("MEMORY.md") == "- [chai.md](chai.md) — brewing\n"
