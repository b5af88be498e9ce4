"""Triggers through the real servers."""

import json

import pytest
from lsprotocol import types as t

from recall_ls.core.text.measure import tokens
from tests.support.files import tree, write
from tests.support.folder import TEA, memory
from tests.support.program import PROGRAM
from tests.support.topics import TOKEN, commit, make_repository
from tests.support.wire import Mcp


@pytest.fixture
def tea(project):
    make_repository(project.root)
    commit(project.root, dict.fromkeys(["app/[id].tsx", "app/pot.py", "app/sub/cup.py", "Makefile"], ""))
    return project.folder / "tea.md"


def headed(lines):
    return TEA.replace("type: project\n", f"{lines}\n")


async def test_completion_of_kinds_and_paths(start_editor, tea):
    editor = await start_editor()
    editor.open(tea)

    async def offered(lines):
        """What each choice makes of the line with the cursor, which is `|`."""
        above, _, below = headed(lines).partition("|")
        editor.type(tea, above + below)
        place = t.Position(above.count("\n"), len(above.rpartition("\n")[2]))
        items = await editor.client.text_document_completion_async(t.CompletionParams(editor.identifier(tea), place))
        line, edits = (above + below).split("\n")[place.line], [item.text_edit for item in items]
        return [(line[: e.range.start.character] + e.new_text + line[e.range.end.character :]).strip() for e in edits]

    assert await offered("triggers:\n  words: [a]\n  |") == ["paths:", "commands:", "errors:", "guards:"]
    assert "paths:" in await offered("metadata:\n  triggers:\n    pa|")
    assert "triggers:" in await offered("tri|")
    assert await offered("triggers:\n  paths: [|") == ["paths: [Makefile", "paths: [app/"]
    assert await offered('triggers:\n  paths: ["a", "app/|"]') == [
        r'paths: ["a", "app/\\[id\\].tsx"]',
        'paths: ["a", "app/pot.py"]',
        'paths: ["a", "app/sub/"]',
    ]
    assert await offered("metadata:\n  triggers:\n    paths:\n      - a\n      - app/sub/c|up") == ["- app/sub/cup.py"]
    assert await offered("triggers: {words: [a], paths: ['!app/sub/|") == [
        "triggers: {words: [a], paths: ['!app/sub/cup.py"
    ]
    for elsewhere in "triggers:\n  words: [|", "triggers:\n  paths: [a] |", "triggers: a\nother:\n  paths: [|":
        assert await offered(elsewhere) == []


async def test_hover_and_findings_follow_the_typing(start_editor, tea):
    editor = await start_editor()
    editor.open(tea)
    editor.type(tea, headed('triggers:\n  paths: ["*.py", gone.txt]\n  errors: [too hot]'))
    await editor.sees(tea, (4, "unmatched-trigger"))

    async def hover(line, column):
        params = t.HoverParams(editor.identifier(tea), t.Position(line, column))
        return (await editor.client.text_document_hover_async(params)).contents.value

    assert (await hover(4, 12)).endswith("read or edited; covers 2 files: app/pot.py, app/sub/cup.py")
    assert (await hover(4, 20)).endswith("covers no file")
    assert (await hover(5, 12)).startswith(
        "`too hot` · errors\n\nthis memory comes back when the output of a failed tool call"
    )
    assert (await hover(1, 0)).startswith("`tea.md`")
    await editor.command("recall.triggers", {"topics": {tea.as_uri(): {"paths": ["Makefile"]}}, "yes": True})
    assert editor.text(tea) == headed('triggers:\n  paths: ["Makefile"]')
    await editor.sees(tea)


async def test_a_selection_gets_its_file_and_a_covering_topic_is_about_it(client, project, tea):
    async def about(name):
        hits = (await client.command("recall.about", {"path": str(project.root / name)}))["hits"]
        return sorted(hit["name"] for hit in hits)

    project.do("triggers", "tea", "--path", "app/", "--path", "*.tsx", "--path", "!app/pot.py")
    given = {"text": "Ids are slugs.", "name": "ids", "triggers": {"words": ["slug"]}}
    await client.command("recall.remember", given | {"from": str(project.root / "app/[id].tsx")})
    await client.command("recall.remember", {"text": "Tabs only.", "from": str(project.root / "Makefile")})
    assert [row["triggers"] for row in project.json("triggers")["topics"][1:3]] == [
        {"paths": [r"app/\[id\].tsx"], "words": ["slug"]},
        {"paths": ["/Makefile"]},
    ]
    assert (await about("app/[id].tsx"), await about("app/pot.py")) == (["ids.md", "tea.md"], [])


def test_an_assistant_lists_previews_and_writes_and_the_user_undoes(project):
    write(project.folder, {"tea.md": headed(f"triggers: [brew, {TOKEN}]")})
    before, topics = tree(project.folder), {"tea.md": {"words": ["steep"]}, "sugar": {"commands": ["git"]}}
    with Mcp(PROGRAM, cwd=project.root) as server:
        server.start("claude-code")
        listed = server.call("recall_triggers")
        preview = server.call("recall_triggers", topics=topics, dry_run=True)
        assert tree(project.folder) == before
        done, again = (server.call("recall_triggers", topics=topics)["structuredContent"] for _ in range(2))
    assert [row["triggers"] for row in listed["structuredContent"]["topics"]] == [{}, {"words": ["brew", "‹secret›"]}]
    assert '+   words: ["steep"]' in preview["structuredContent"]["message"]
    assert "sugar.md: `git` is too short or too common" in preview["content"][0]["text"]
    assert TOKEN[-20:] not in json.dumps([listed, preview])
    assert (preview["structuredContent"]["written"], done["written"], again["written"]) == (False, True, False)
    assert "steep" in project.text("tea.md")
    project.do("undo", "--yes")
    assert tree(project.folder) == before


def test_an_assistant_reaches_only_the_topics_that_it_may_be_sent(project, home):
    other = write(home / ".clacky/memories", {"kiln.md": memory("kiln", "Cone six.\n")})
    project.do("supersede", "sugar")
    before = tree(project.folder), tree(other)
    with Mcp(PROGRAM, cwd=project.root) as server:
        server.start("claude-code")
        rows = server.call("recall_triggers")["structuredContent"]["topics"]
        for ref in "sugar", "kiln", str(other / "kiln.md"):
            assert server.call("recall_triggers", topics={ref: {"words": ["word"]}})["isError"]
    assert [row["path"] for row in rows] == [str(project.folder / "tea.md")]
    assert (tree(project.folder), tree(other)) == before


def test_a_long_list_comes_in_pages_and_a_long_preview_is_cut(project):
    write(
        project.folder,
        {f"n{n}.md": memory(f"n{n}", f"Fact {n}.\n", description="Long words " * 20) for n in range(150)},
    )
    paths, answers = [], []
    with Mcp(PROGRAM, cwd=project.root) as server:
        server.start()
        while not answers or answers[-1]["omitted"]:
            answers.append(server.call("recall_triggers", offset=len(paths))["structuredContent"])
            paths += [row["path"] for row in answers[-1]["topics"]]
        topics = {path: {"words": ["long words " * 18]} for path in paths}
        answers.append(server.call("recall_triggers", topics=topics, dry_run=True)["structuredContent"])
    assert len(set(paths)) == len(paths) == 152
    assert answers[-1]["omitted"]
    assert max(tokens(json.dumps(one)) for one in answers) <= 7000
